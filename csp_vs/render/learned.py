"""S and G for people to read. The text is also a valid claim."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from csp_vs.errors import Undecided
from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.render.members import NAMED, VERTICES, Style, counted_text
from csp_vs.render.text import show_row
from csp_vs.runtime.progress import progress
from csp_vs.text.messages import counted, quote
from csp_vs.text.notation import WIDE


class Boundary(Protocol):
    def blocks(self) -> Iterator[Packed]: ...

    def is_only_empty(self) -> bool: ...

    def omits_members(self) -> bool: ...

    def exceeds(self, limit: int) -> bool: ...


class Learned(NamedTuple):
    problem: Problem
    status: str
    S: Sequence[Hypothesis]
    G: Boundary
    collapsed_at: int | None = None
    max_literals: int | None = None
    #: Rows, from 1, that a repair left out.
    dropped: Sequence[int] | None = None


class Step(NamedTuple):
    """The boundaries after one row, with G perhaps cut short."""

    row: int
    S: Sequence[Hypothesis]
    G: Sequence[Hypothesis]
    G_size: int


class LearnedDnf(NamedTuple):
    problem: Problem
    status: str
    terms: int | None
    hypothesis: Dnf | None
    S: Sequence[Dnf] | None = None
    G: Sequence[Dnf] | None = None
    size: int | None = None
    not_listed: str = ""


class Listing:
    """Up to `limit` members of G (0: all). Afterwards it says whether that was all of them."""

    def __init__(self, G: Boundary, limit: int) -> None:
        self._G, self._limit = G, limit
        self.listed, self.complete, self.only_empty = 0, False, False
        self.stop: Undecided | None = None

    def text(self, style: Style | None) -> Iterator[str]:
        """The members in a style or, with none, as the textbook writes them.

        The time can run out in the search, or while the kernel that spells members is compiled.
        Either way the text ends after a whole member, so that the caller can finish its output.
        """
        if style is None:
            runs: Iterable[tuple[int, str]] = ((len(b), _lines(b)) for b in self._blocks())
        else:
            runs = counted_text(self._blocks(), style)
        try:
            for members, text in runs:
                self.listed += members
                yield text
        except Undecided as stop:
            self.stop, self.complete = stop, False

    def _blocks(self) -> Iterator[Packed]:
        found = 0
        for block in self._G.blocks():
            if self._limit and found + len(block) > self._limit:
                yield block.select(slice(self._limit - found))
                return
            found += len(block)
            yield block
        self.only_empty = not found and self._G.is_only_empty()
        self.complete = True

    def omits_members(self) -> bool:
        """Whether a cap on constraints left members out, or there is no time left to tell."""
        try:
            return self._G.omits_members()
        except Undecided:
            return True

    def text_with_progress(self, style: Style) -> Iterator[str]:
        reported = 0
        with progress("listing G", "members") as advance:
            for text in self.text(style):
                yield text
                advance(self.listed - reported)
                reported = self.listed


def learned_text(learned: Learned, limit: int, size: int | None = None) -> Iterator[str]:
    """If the time runs out, this says so and then raises `Undecided`."""
    problem, language = learned.problem, learned.problem.language
    if learned.dropped is not None:
        rows = ", ".join(map(str, learned.dropped))
        heading = f"repair dropped {counted(len(learned.dropped), 'row')}"
        yield f"{heading}: {rows}\n" if rows else f"{heading}\n"
    sized = "" if not size else f", {counted(size, 'hypothesis', 'hypotheses')}"
    yield f"status: {learned.status}{sized}\n{problem.summary()}\n"
    if learned.collapsed_at is not None:
        yield (
            "no conjunction fits the rows: the space collapses at"
            f" {show_row(problem, learned.collapsed_at - 1)}\n"
            "`csp-vs explain` shows the conflict and the fewest rows to drop. A richer language\n"
            "may fit: try --kind set, --kind interval or --terms min.\n"
        )
        return
    narrow = len(language) <= WIDE
    if narrow:
        yield f"attributes: {', '.join(map(quote, language.names))}\n"
    if language.unnameable and not problem.labels.any():
        yield "with no positive row and no schema, G covers only the values seen\n"
    yield f"S:\n{_lines(learned.S)}"
    cap = learned.max_literals
    yield (
        "G:\n" if cap is None else f"G (only members with at most {counted(cap, 'constraint')}):\n"
    )
    listing = Listing(learned.G, limit)
    yield from listing.text(None if narrow else NAMED)
    if listing.only_empty:
        yield "  ∅\n"
    if listing.stop:
        yield f"  … incomplete: stopped after {counted(listing.listed, 'member')}\n"
        raise listing.stop
    if not listing.complete:
        yield "  … and more: --limit 0 lists all, and `csp-vs count` gives their number\n"


def hitting_sets_text(G: Boundary) -> Iterator[str]:
    """One member a line, as the names of its vertices."""
    listing = Listing(G, limit=0)
    yield from listing.text_with_progress(VERTICES)
    if listing.stop:
        raise listing.stop


def _lines(members: Iterable[Hypothesis | Dnf], named: bool = False) -> str:
    return "".join(f"  {member.show(named)}\n" for member in members)


def _cut(members: Sequence[Hypothesis | Dnf], size: int, named: bool = False) -> str:
    more = f"  … and {size - len(members):,} more\n" if size > len(members) else ""
    return (_lines(members, named) or "  none\n") + more


def trace_text(problem: Problem, steps: Iterable[Step]) -> Iterator[str]:
    """If the time runs out, this says so and then raises `Undecided`."""
    try:
        for index, step in enumerate(steps):
            yield f"{show_row(problem, index, step.row)}\n"
            yield f" S{step.row}:\n{_cut(step.S, len(step.S), named=True)}"
            yield f" G{step.row}:\n{_cut(step.G, step.G_size, named=True)}\n"
    except Undecided:
        yield "  … incomplete: stopped before the last row\n"
        raise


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
            yield f"fewest terms: {terms}" + (
                f" ({terms - 1} proved too few)\n" if terms > 1 else "\n"
            )
        yield "a consistent hypothesis, one term a line:\n"
        yield _lines(learned.hypothesis.terms or [problem.language.empty], named=True)
        if learned.S is None or learned.G is None:
            yield f"S and G were not listed ({learned.not_listed})\n"
            return
        for name, members in (("S", learned.S), ("G", learned.G)):
            yield f"{name}:\n{_cut(members[: limit or None], len(members), named=True)}"
