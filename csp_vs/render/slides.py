"""One step of a trace as a 16:9 slide for Graphviz: S and G before the row, and after it."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.origin import origin_of
from csp_vs.model.problem import Problem
from csp_vs.model.step import Step
from csp_vs.render.dot import COLOURS
from csp_vs.render.slide_layout import (
    ACROSS,
    GREEN,
    GREY,
    RED,
    Part,
    across,
    coloured,
    page,
    row,
    wrapped,
)
from csp_vs.render.text import is_by_position, row_heading, row_vertices, shown_cells
from csp_vs.text.messages import counted, quote
from csp_vs.text.notation import show_named
from csp_vs.text.set_notation import SetNotation

_LINES_OF_A_MEMBER, _LINES_OF_THE_ROW = 3, 2


class _Line(NamedTuple):
    """What became of a member. One side is None if it was removed, or at the start."""

    old: Hypothesis | None
    verb: str
    new: Hypothesis | None


def slide(problem: Problem, before: Step[Hypothesis], step: Step[Hypothesis], limit: int) -> str:
    """At most `limit` lines of G. For the start, `before` is the step itself."""
    S, G = _lines_of_S(step), _lines_of_G(step, limit)
    rows = [across(_title(problem, step.row, [*S, *G]))]
    if is_by_position(problem):
        names = [Part(quote(name)) for name in problem.language.names]
        rows.append(across(coloured(wrapped(names, "⟨⟩", ACROSS), GREY)))

    rows.append(_heading("G", before.G.total, step.G.total, step.row))
    rows += _member_rows(problem, G)
    old_left = before.G.total - len({line.old for line in G} - {None}) if step.row else 0
    new_left = step.G.total - len({line.new for line in G} - {None})
    if old_left or new_left:
        more = [coloured(f"… and {n:,} more", GREY) if n else "" for n in (old_left, new_left)]
        rows.append(row(more[0], "", more[1]))

    rows.append(_heading("S", len(before.S), len(step.S), step.row))
    rows += _member_rows(problem, S)
    if not step.S:
        rows.append(across(coloured("The space has collapsed: no hypothesis fits.", RED)))
    return page(rows)


def _lines_of_G(step: Step[Hypothesis], limit: int) -> list[_Line]:
    """When there is no room for all, each kind of line gets its turn."""
    made = {new for _, new in step.specialised.first}
    kinds = [
        [_unchanged(g, step) for g in step.G.first if g not in made],
        [_Line(old, "specialised", new) for old, new in step.specialised.first],
        [_Line(g, "removed", None) for g in step.removed_from_G.first],
    ]
    in_turn = filter(None, chain.from_iterable(zip_longest(*reversed(kinds))))
    chosen = set(islice(in_turn, limit))
    return [line for kind in kinds for line in kind if line in chosen]


def _lines_of_S(step: Step[Hypothesis]) -> list[_Line]:
    changed = [_Line(old, "generalised", new) for old, new in step.generalised]
    changed += [_Line(s, "removed", None) for s in step.removed_from_S]
    return changed or [_unchanged(s, step) for s in step.S]


def _unchanged(member: Hypothesis, step: Step[Hypothesis]) -> _Line:
    return _Line(member, "kept", member) if step.row else _Line(None, "", member)


def _differences(old: Hypothesis | None, new: Hypothesis | None) -> set[int]:
    """The attributes on which two members differ. ∅ differs on all, which would say nothing."""
    if old is None or new is None or old.is_empty or new.is_empty:
        return set()
    return {at for at, _ in old.constraints.items() ^ new.constraints.items()}


def _title(problem: Problem, number: int, lines: Sequence[_Line]) -> str:
    """The row, with the cells marked that caused the changes on these lines."""
    if not number:
        return "<B>Before any row</B>"
    index, heading = number - 1, row_heading(problem, number - 1).capitalize()
    if origin_of(problem).is_hypergraph:
        heading += ", the set" if problem.labels[index] else ", the edge"
        parts, brackets = list(map(Part, row_vertices(problem, index))), "{}"
    else:
        cells = list(shown_cells(problem, index))
        if not is_by_position(problem):
            cells = [f"{quote(name)}={cell}" for name, cell in zip(problem.language.names, cells)]
        causes = {at for line in lines for at in _differences(line.old, line.new)}
        parts, brackets = [Part(cell, at in causes) for at, cell in enumerate(cells)], "⟨⟩"
    most = None if is_by_position(problem) else _LINES_OF_THE_ROW
    return f"<B>{heading}:&#160;</B>{wrapped(parts, brackets, ACROSS, most, indent=len(heading))}"


def _heading(name: str, old_size: int, new_size: int, number: int) -> str:
    def label(step: int, size: int) -> str:
        return f"<B>{name}{step}</B>: {counted(size, 'member')}"

    old = label(number - 1, old_size) if number else ""
    return row(old, "", label(number, new_size), f' BGCOLOR="{COLOURS[name]}"')


def _member_rows(problem: Problem, lines: Sequence[_Line]) -> Iterator[str]:
    for previous, (old, verb, new) in zip([None, *lines], lines):
        # A member with several specialisations is written once, and marked for none of them.
        is_repeat = previous is not None and previous.old == old
        against = new if verb == "generalised" else None
        left = "" if old is None or is_repeat else _member(problem, old, against)
        right = "" if new is None else _member(problem, new, old)
        if verb == "removed":
            yield row(coloured(left, RED), coloured("removed", RED), "")
        elif old is None or verb == "kept":
            yield row(left, coloured(verb, GREY), right)
        else:
            yield row(left, coloured(f"{verb} →", GREEN), right)


def _member(problem: Problem, member: Hypothesis, other: Hypothesis | None) -> str:
    """In the notation of the text, with the constraints marked that differ from the other's."""
    if member.is_empty:
        return "∅"
    attributes, constraints = problem.attributes, member.constraints
    changed = _differences(member, other)
    if is_by_position(problem):
        shown = {at: attributes[at].show(c) for at, c in constraints.items()}
        parts = [Part(shown.get(at, "?"), at in changed) for at in range(len(attributes))]
        return wrapped(parts, "⟨⟩")
    if member.show().startswith("{"):
        word = SetNotation(attributes, problem.language.spelling).word
        parts = [Part(word(attributes[at].name), at in changed) for at in constraints]
        return wrapped(parts, "{}", most=_LINES_OF_A_MEMBER)
    parts = [Part(show_named(attributes[at], c), at in changed) for at, c in constraints.items()]
    return wrapped(parts or [Part("?")], "⟨⟩", most=_LINES_OF_A_MEMBER)
