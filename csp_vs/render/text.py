"""Rows and instances for the terminal."""

from collections.abc import Mapping, Sequence

from csp_vs.model.origin import origin_of
from csp_vs.model.problem import Problem
from csp_vs.text.messages import printable, quote
from csp_vs.text.set_notation import SetNotation

_MOST_CELLS = 60


def show_instance(cells: Mapping[str, str]) -> str:
    return ", ".join(f"{quote(name)}={quote(cell)}" for name, cell in cells.items())


def show_row(problem: Problem, index: int, number: int | None = None) -> str:
    """The row at an index from 0, under its number from 1."""
    label = "positive" if problem.labels[index] else "negative"
    head, cells = f"row {number or index + 1} ({label})", problem.row(index)
    if origin_of(problem).is_hypergraph and not problem.labels[index]:
        word = SetNotation(problem.attributes, problem.language.spelling).word
        edge = ", ".join(word(name) for name in cells if cells[name] == "0")
        return f"{head}: the edge {{{edge}}}"
    shown = [
        f"{quote(a.name)}={'?' if point == a.size else quote(cells[a.name])}"
        for a, point in zip(problem.attributes[:_MOST_CELLS], problem.points[index])
    ]
    more = f" and {len(cells) - _MOST_CELLS:,} more cells" if len(cells) > _MOST_CELLS else ""
    return f"{head}: {', '.join(shown)}{more}"


def columns(rows: Sequence[Sequence[str]]) -> str:
    """A table in plain text, with the first column set left and the others right."""
    cells = [list(map(printable, row)) for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells))
    lines = ([row[0].ljust(first), *map(str.rjust, row[1:], widths)] for row in cells)
    return "\n".join("  ".join(line).rstrip() for line in lines)
