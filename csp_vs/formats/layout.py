"""Finding the table in a grid: titles, empty rows and columns, ragged rows and ids."""

from collections.abc import Container
from dataclasses import replace

import numpy as np

from csp_vs.formats.grid import Grid
from csp_vs.model.errors import InputError
from csp_vs.model.text import counted, fold, mention, parse_number

_ID_NAMES = {"", "id", "no", "no.", "nr", "#", "index", "row", "example", "sl.no", "编号"}
_MOST_TITLE_ROWS = 50


def trimmed(grid: Grid, values: Container[str] = ()) -> Grid:
    """Without titles and empty rows, and checked to be rectangular below its first row.

    A row is a title only if it could not be data: it is far shorter than the table, and none
    of its cells stands in its column below or among the known `values`.
    """
    if grid.names is not None:
        return grid
    filled = grid.cells.any(axis=1)
    if not filled.all():
        grid = grid.select(np.flatnonzero(filled))
    if not len(grid):
        return grid
    frequency = np.bincount(grid.lengths)
    length = int(np.flatnonzero(frequency == frequency.max())[-1])
    usual = grid.cells[grid.lengths == length, :length]
    width = int(np.flatnonzero(usual.any(axis=0))[-1]) + 1

    titles = 0
    while titles < min(_MOST_TITLE_ROWS, len(grid) - 1) and _is_title(grid, titles, width, values):
        titles += 1
    if titles:
        note = f"{counted(titles, 'title row')} skipped"
        grid = replace(grid.select(slice(titles, None)), notes=(*grid.notes, note))

    ragged = (grid.lengths < width) | grid.cells[:, width:].any(axis=1)
    for row in np.flatnonzero(ragged[1:])[:1] + 1:
        raise ragged_row(grid, row, width)
    if grid.cells[0, width:].any():
        raise InputError(
            f"line {grid.lines[0]} has {grid.lengths[0]} cells, but the rows below have {width}"
        )
    return replace(grid, cells=grid.cells[:, :width])


def ragged_row(grid: Grid, row: int, width: int) -> InputError:
    return InputError(
        f"line {grid.lines[row]} is not a row of the table: it has"
        f" {counted(int(grid.lengths[row]), 'cell')}, not {width} ({mention(grid.row(row)[0])})"
    )


def _is_title(grid: Grid, row: int, width: int, values: Container[str]) -> bool:
    cells = grid.cells[row]
    filled = np.flatnonzero(cells)
    if width > 1 and grid.texts[cells[filled[0]]].startswith("# "):
        return True
    short = grid.lengths[row] < width - 1 or (2 * len(filled) <= width and filled[-1] < width - 1)
    # One cell short is a header that leaves an id unnamed, unless a header follows.
    if grid.lengths[row] == width - 1 and row + 2 < len(grid):
        following = grid.cells[row + 1, :width]
        is_fresh = not (grid.cells[row + 2 :, :width] == following).any()
        short = short or (is_fresh and parse_number(grid.texts[following[0]]) is None)
    return bool(short) and not any(
        grid.texts[cells[at]] in values
        or (
            at == filled[0]
            and parse_number(grid.texts[cells[at]]) is not None
            and width > 2
            and grid.lengths[row] > 1
        )
        or (grid.cells[row + 1 :, at] == cells[at]).any()
        for at in filled
    )


def split_header(grid: Grid, has_header: bool) -> tuple[list[str], Grid]:
    """One name per column ("" where there is none), and the data rows."""
    if grid.names is not None:
        return grid.names or [""] * grid.width, grid
    if not has_header:
        if len(grid) and grid.lengths[0] < grid.width:
            raise ragged_row(grid, 0, grid.width)
        return [""] * grid.width, grid
    names, body = header_names(grid), grid.select(slice(1, None))
    if grid.lengths[0] < grid.width and not (
        grid.lengths[0] == grid.width - 1 and counts_up(body, 0)
    ):
        raise InputError(
            f"line {grid.lines[0]}: the header has {grid.lengths[0]} names,"
            f" but the rows have {grid.width} cells"
        )
    for row in np.flatnonzero((body.cells == grid.cells[0]).all(axis=1))[:1]:
        raise InputError(f"line {body.lines[row]} repeats the header")
    return names, body


def header_names(grid: Grid) -> list[str]:
    """The first row read as names. If it is short, the names belong to the last columns."""
    length = min(int(grid.lengths[0]), grid.width)
    return [""] * (grid.width - length) + grid.row(0)[:length]


def used_columns(names: list[str], body: Grid) -> list[int]:
    filled = body.cells.max(axis=0, initial=0).tolist()
    return [at for at, name in enumerate(names) if name or filled[at]]


def counts_up(body: Grid, column: int) -> bool:
    """Whether a column holds running numbers."""
    expected = None
    for cell in body.cells[:, column]:
        number = parse_number(body.texts[cell])
        if not isinstance(number, int) or expected not in (None, number):
            return False
        expected = number + 1
    return expected is not None


def looks_like_id(body: Grid, column: int, name: str | None) -> bool:
    """Two numbers in a row prove little, so a short table needs a telling name as well.

    Without a header the name is None, and it is telling that the other attributes are words.
    """
    if not counts_up(body, column):
        return False
    if len(body) > 2 or (name is not None and fold(name) in _ID_NAMES):
        return True
    others = body.row(0)[column + 1 : -1]
    return len(body) == 2 and all(parse_number(text) is None for text in others)
