"""A trace of candidate elimination as text and as JSON. Both are valid claims."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from csp_vs.errors import Undecided
from csp_vs.model.problem import Problem
from csp_vs.model.step import Some, Step
from csp_vs.render.text import is_by_position, show_row
from csp_vs.text.messages import quote


def trace_text(
    problem: Problem, steps: Iterable[Step[str]], numbers: Sequence[int]
) -> Iterator[str]:
    """`numbers` are the user's for each step. If the time runs out, this says so and raises."""
    if is_by_position(problem):
        yield f"attributes: {', '.join(map(quote, problem.language.names))}\n"
    try:
        for step in steps:
            number = numbers[step.row]
            if step.row:
                yield show_row(problem, step.row - 1, number, named=False) + "\n"
                yield "".join(f" {line}\n" for line in _changes(step)) or " S and G do not change\n"
            yield f" S{number}:\n{_members(Some(step.S, len(step.S)))}"
            yield f" G{number}:\n{_members(step.G)}\n"
    except Undecided:
        yield "  … incomplete: stopped before the last row\n"
        raise


def _changes(step: Step[str]) -> Iterator[str]:
    """`formats/claims/statements.py` knows these lines, so that they are not taken for members."""
    yield from (f"removed from S: {s}" for s in step.removed_from_S)
    yield from (f"generalised in S: {old} → {new}" for old, new in step.generalised)
    yield from (f"removed from G: {g}" for g in step.removed_from_G.first)
    if step.removed_from_G.left_out:
        yield f"removed from G: … and {step.removed_from_G.left_out:,} more"
    yield from (f"specialised in G: {old} → {new}" for old, new in step.specialised.first)
    if step.specialised.left_out:
        yield f"specialised in G: … and {step.specialised.left_out:,} more"


def _members(members: Some[str]) -> str:
    listed = "".join(f"  {member}\n" for member in members.first) or "  none\n"
    return listed + (f"  … and {members.left_out:,} more\n" if members.left_out else "")


def trace_json(steps: Iterable[Step[Any]], numbers: Sequence[int]) -> dict[str, Any]:
    """The start has a key of its own, so that `trace` has one entry for each row."""
    start, *rest = steps
    return {
        "trace_start": _boundaries(start),
        "trace": [
            {"row": numbers[step.row], **_boundaries(step), "changes": _changes_json(step)}
            for step in rest
        ],
    }


def _boundaries(step: Step[Any]) -> dict[str, Any]:
    return {"S": step.S, "G": step.G.first, "G_complete": not step.G.left_out}


def _changes_json(step: Step[Any]) -> dict[str, Any]:
    return {
        "removed_from_S": step.removed_from_S,
        "generalised": [{"from": old, "to": new} for old, new in step.generalised],
        "removed_from_G": step.removed_from_G.first,
        "removed_from_G_count": step.removed_from_G.total,
        "specialised": [{"from": old, "to": new} for old, new in step.specialised.first],
        "specialised_count": step.specialised.total,
    }
