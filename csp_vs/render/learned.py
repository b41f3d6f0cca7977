"""S and G for people to read. The text is also a valid claim."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.model.vertex_language import VertexLanguage
from csp_vs.render.listing import Boundary, Listing, lines
from csp_vs.render.members import NAMED, Style, braced_sets, set_lines
from csp_vs.render.text import show_row
from csp_vs.text import advice
from csp_vs.text.messages import counted, quote
from csp_vs.text.notation import WIDE


class Learned(NamedTuple):
    problem: Problem
    status: str
    #: A tolerant space streams its S. Any other has one member at most.
    S: list[Hypothesis] | Boundary
    G: Boundary
    #: The members of G to show under a limit, and then another if there is one.
    first_of_G: Callable[[int], Iterable[Packed]]
    collapsed_at: int | None = None
    #: What Find-S gives, if the space has collapsed.
    find_s: Hypothesis | None = None
    max_literals: int | None = None
    #: Rows, from 1, that a repair left out.
    dropped: Sequence[int] | None = None


class LearnedDnf(NamedTuple):
    problem: Problem
    status: str
    terms: int | None
    hypothesis: Dnf | None
    S: Sequence[Dnf] | None = None
    G: Sequence[Dnf] | None = None
    size: int | None = None
    not_listed: str = ""


def learned_text(
    learned: Learned, limit: int, size: int | None = None, after_trace: bool = False
) -> Iterator[str]:
    """If the time runs out, this says so and then raises `Undecided`."""
    problem, language = learned.problem, learned.problem.language
    if learned.dropped is not None:
        rows = ", ".join(map(str, learned.dropped))
        heading = f"repair dropped {counted(len(learned.dropped), 'row')}"
        yield f"{heading}: {rows}\n" if rows else f"{heading}\n"
    sized = "" if not size else f", {counted(size, 'hypothesis', 'hypotheses')}"
    yield f"status: {learned.status}{sized}\n{problem.summary()}\n"
    if problem.is_tolerant:
        least, most = problem.thresholds
        positives, negatives = counted(least, "positive"), counted(most, "negative")
        yield f"thresholds: at least {positives}, at most {negatives}\n"
    if learned.find_s is not None:
        # A trace has listed the attributes, and its notation is kept.
        yield from _collapse_text(learned, learned.find_s, named=not after_trace)
        return
    style = _style(problem)
    if style is None:
        yield f"attributes: {', '.join(map(quote, language.names))}\n"
    if note := note_on_G(problem):
        yield f"{note}\n"
    yield "S:\n"
    if isinstance(learned.S, list):
        yield lines(learned.S)
    else:
        yield from _listed(Listing(learned.S, limit), style)
    cap = learned.max_literals
    only = "" if cap is None else f" (only members with at most {counted(cap, 'constraint')})"
    yield f"G{only}:\n"
    yield from _listed(Listing(learned.G, limit, learned.first_of_G(limit)), style)


def note_on_G(problem: Problem) -> str | None:
    if problem.language.unnameable and not problem.labels.any():
        return "with no positive row and no schema, G covers only the values seen"
    return None


def _style(problem: Problem) -> Style | None:
    """None is the textbook's, by position."""
    if has_sets(problem):
        return braced_sets(problem.language)
    return NAMED if len(problem.language) > WIDE else None


def has_sets(problem: Problem) -> bool:
    """Whether all members are sets of vertices, as they are while the positive row is there."""
    is_of_vertices = isinstance(problem.language, VertexLanguage)
    return is_of_vertices and bool((problem.positives == 1).all(axis=1).any())


def _collapse_text(learned: Learned, find_s: Hypothesis, named: bool) -> Iterator[str]:
    problem = learned.problem
    if has_sets(problem) and learned.collapsed_at is not None:
        yield f"no set hits {show_row(problem, learned.collapsed_at - 1)}\n"
        return
    if learned.collapsed_at is None:
        yield advice.LOOSEN
    else:
        yield (
            "no conjunction fits the rows: the space collapses at"
            f" {show_row(problem, learned.collapsed_at - 1, named=named)}\n"
        )
    wrong = counted(int(find_s.coverage(problem.negatives).sum()), "negative")
    yield f"Find-S covers every positive, and {wrong}, with {find_s.show(named)}\n"
    if learned.collapsed_at is not None:
        yield advice.EXCEPTIONS
    yield advice.RULES


def _listed(listing: Listing, style: Style | None) -> Iterator[str]:
    yield from listing.text(style)
    if listing.only_empty:
        yield "  ∅\n"
    if listing.stop:
        yield f"  … incomplete: stopped after {counted(listing.listed, 'member')}\n"
        raise listing.stop
    if not listing.complete:
        yield "  … and more: --limit 0 lists all, and `csp-vs count` gives their number\n"


def hitting_sets_text(G: Boundary, language: Language) -> Iterator[str]:
    """One member a line, as the names of its vertices."""
    listing = Listing(G, limit=0)
    yield from listing.text_with_progress(set_lines(language))
    if listing.stop:
        raise listing.stop


def _dnf_lines(members: Sequence[Dnf], limit: int) -> str:
    shown = members[: limit or None]
    more = f"  … and {len(members) - len(shown):,} more\n" if len(members) > len(shown) else ""
    return (lines(shown, named=True) or "  none\n") + more


def dnf_text(learned: LearnedDnf, limit: int) -> Iterator[str]:
    problem, terms = learned.problem, learned.terms
    sized = "" if not learned.size else f", {counted(learned.size, 'concept')}"
    yield f"status: {learned.status}{sized}\n{problem.summary()}\n"
    if terms is None:
        yield "no DNF of any size fits the rows: every term for some positive covers a negative\n"
    elif learned.hypothesis is None:
        yield f"no DNF of at most {counted(terms, 'term')} fits the rows: try --terms min\n"
    else:
        if problem.terms == "min":
            proof = f" ({terms - 1} proved too few)" if terms > 1 else ""
            yield f"fewest terms: {terms}{proof}\n"
        yield "a consistent hypothesis, one term a line:\n"
        yield lines(learned.hypothesis.terms or [problem.language.empty], named=True)
        if learned.S is None or learned.G is None:
            yield f"S and G were not listed ({learned.not_listed})\n"
            return
        for name, members in (("S", learned.S), ("G", learned.G)):
            yield f"{name}:\n{_dnf_lines(members, limit)}"
