"""Rows and instances for the terminal."""

from collections.abc import Iterator, Mapping, Sequence

from csp_vs.model.origin import origin_of
from csp_vs.model.problem import Problem
from csp_vs.text.messages import printable, quote
from csp_vs.text.notation import WIDE
from csp_vs.text.set_notation import SetNotation

_MOST_CELLS = 60


def show_instance(cells: Mapping[str, str]) -> str:
    return ", ".join(f"{quote(name)}={quote(cell)}" for name, cell in cells.items())


def row_heading(problem: Problem, index: int, number: int | None = None) -> str:
    """The class of the row at an index from 0, under its number from 1."""
    return f"row {number or index + 1} ({'positive' if problem.labels[index] else 'negative'})"


def shown_cells(problem: Problem, index: int) -> Iterator[str]:
    cells = problem.row(index)
    for attribute, point in zip(problem.attributes, problem.points[index]):
        yield "?" if point == attribute.size else quote(cells[attribute.name])


def is_by_position(problem: Problem) -> bool:
    """Whether hypotheses are written as in the textbook, with no names."""
    return len(problem.language) <= WIDE and not origin_of(problem).is_hypergraph


def row_vertices(problem: Problem, index: int) -> list[str]:
    """In a hypergraph, a negative row is the edge of its zeros, and a positive a set of ones."""
    word = SetNotation(problem.attributes, problem.language.spelling).word
    wanted = "1" if problem.labels[index] else "0"
    return [word(name) for name, cell in problem.row(index).items() if cell == wanted]


def show_row(problem: Problem, index: int, number: int | None = None, named: bool = True) -> str:
    """With the attributes' names or else in the notation of the problem's hypotheses."""
    head, names = row_heading(problem, index, number), problem.language.names
    if origin_of(problem).is_hypergraph and not (named and problem.labels[index]):
        noun = "set" if problem.labels[index] else "edge"
        return f"{head}: the {noun} {{{', '.join(row_vertices(problem, index))}}}"
    if is_by_position(problem) and not named:
        return f"{head}: ⟨{', '.join(shown_cells(problem, index))}⟩"
    pairs = zip(names[:_MOST_CELLS], shown_cells(problem, index))
    shown = [f"{quote(name)}={cell}" for name, cell in pairs]
    more = f" and {len(names) - _MOST_CELLS:,} more cells" if len(names) > _MOST_CELLS else ""
    return f"{head}: {', '.join(shown)}{more}"


def columns(rows: Sequence[Sequence[str]]) -> str:
    """A table in plain text, with the first column set left and the others right."""
    cells = [list(map(printable, row)) for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells))
    lines = ([row[0].ljust(first), *map(str.rjust, row[1:], widths)] for row in cells)
    return "\n".join("  ".join(line).rstrip() for line in lines)
