"""Finding the table in a grid: titles, empty rows and columns, and ragged rows."""

from dataclasses import replace

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.tables.grid import Grid
from csp_vs.formats.tables.labels import PAIRED_LABELS
from csp_vs.text.cells import fold
from csp_vs.text.messages import counted, mention
from csp_vs.text.numbers import parse_number

#: A header is looked for only this far down, so that a long file is not searched in vain.
MOST_TITLE_ROWS = 50


def trimmed(grid: Grid) -> Grid:
    """Without titles and empty rows, and checked to be rectangular below its first row.

    A row is a title only if it could not be data: it is far shorter than the table, and none
    of its cells stands in its column below.
    """
    if grid.names is not None:
        return grid
    filled = grid.cells.any(axis=1)
    if not filled.all():
        grid = grid.select(np.flatnonzero(filled))
    if not len(grid):
        return grid
    length = usual_length(grid)
    usual = grid.cells[grid.lengths == length, :length]
    width = int(np.flatnonzero(usual.any(axis=0))[-1]) + 1

    titles = 0
    while titles < min(MOST_TITLE_ROWS, len(grid) - 1) and _is_title(grid, titles, width):
        titles += 1
    if titles:
        note = f"{counted(titles, 'title row')} skipped"
        grid = replace(grid.select(slice(titles, None)), notes=(*grid.notes, note))

    ragged = (grid.lengths < width) | grid.cells[:, width:].any(axis=1)
    if ragged[1:].any():
        raise ragged_row(grid, int(ragged[1:].argmax()) + 1, width)
    if grid.cells[0, width:].any():
        raise InputError(
            f"line {grid.lines[0]} has {grid.lengths[0]} cells, but the rows below have {width}"
        )
    return replace(grid, cells=grid.cells[:, :width])


def usual_length(grid: Grid) -> int:
    """The commonest number of cells in a row. The longer wins a tie, since titles are short."""
    frequency = np.bincount(grid.lengths)
    return int(np.flatnonzero(frequency == frequency.max())[-1])


def ragged_row(grid: Grid, row: int, width: int) -> InputError:
    return InputError(
        f"line {grid.lines[row]} is not a row of the table: it has"
        f" {counted(int(grid.lengths[row]), 'cell')}, not {width} ({mention(grid.row(row)[0])})"
    )


def _is_title(grid: Grid, row: int, width: int) -> bool:
    length, filled = grid.lengths[row], np.flatnonzero(grid.cells[row])
    if width > 1 and grid.texts[grid.cells[row, filled[0]]].startswith("# "):
        return filled[-1] != width - 1 or _is_full_width_comment(grid, row, width)
    is_mostly_empty = 2 * len(filled) <= width and filled[-1] < width - 1
    if length < width - 1 or is_mostly_empty:
        return not _holds_data(grid, row, width)
    # This could also be a header that leaves an id unnamed, or a row that lacks a cell.
    if length == width - 1:
        return _header_follows(grid, row, width) and not _holds_data(grid, row, width)
    return False


def _is_full_width_comment(grid: Grid, row: int, width: int) -> bool:
    """A line that starts with `# ` and has the table's width may be the header, or a row."""
    if any(grid.texts[cell].startswith("#") for cell in grid.cells[-2:, 0]):
        return False
    return _header_follows(grid, row, width)


def _header_follows(grid: Grid, row: int, width: int) -> bool:
    """Whether the next full row, past any further titles, is mostly new words."""
    ahead = grid.cells[row + 1 : row + 1 + MOST_TITLE_ROWS, :width]
    is_full = (2 * np.count_nonzero(ahead, axis=1) > width) & (ahead[:, -1] > 0)
    following = row + 1 + int(is_full.argmax())
    cells, texts = grid.cells[following, :width], grid.row(following)[:width]
    if not is_full.any() or following + 1 == len(grid):
        return False
    recurs = ((grid.cells[following + 1 :, :width] == cells) & (cells > 0)).any(axis=0)
    # A header may end in `Y` above the labels Y and N.
    ends_in_label = fold(texts[-1]) != "y" and (recurs[-1] or fold(texts[-1]) in PAIRED_LABELS)
    is_mostly_new = 2 * recurs[:-1].sum() < width - 1
    return bool(is_mostly_new) and not ends_in_label and parse_number(texts[0]) is None


def _holds_data(grid: Grid, row: int, width: int) -> bool:
    """Whether a short row has a cell that belongs to the table."""
    cells, texts = grid.cells[row], grid.row(row)
    filled = np.flatnonzero(cells)
    if parse_number(texts[filled[0]]) is not None and width > 2 and grid.lengths[row] > 1:
        return True
    if len(filled) > 1 and _is_label_below(grid, row, filled[-1], width):
        return True
    # The last row of a title may stand above a header that repeats it, so that proves nothing.
    start = row + 2 if _header_follows(grid, row, width) else row + 1
    return any((grid.cells[start:, at] == cells[at]).any() for at in filled)


def _is_label_below(grid: Grid, row: int, at: int, width: int) -> bool:
    """Whether a cell is a well-known label, or stands in the last column further down."""
    cell = grid.cells[row, at]
    recurs = (grid.cells[row + 2 :, width - 1] == cell).any()
    return bool(recurs) or fold(grid.texts[cell]) in PAIRED_LABELS


def split_header(grid: Grid, has_header: bool) -> tuple[list[str], Grid]:
    """One name per column ("" where there is none), and the data rows."""
    if grid.names is not None:
        return grid.names or [""] * grid.width, grid
    if not has_header:
        if len(grid) and grid.lengths[0] < grid.width:
            raise ragged_row(grid, 0, grid.width)
        return [""] * grid.width, grid
    names, body = header_names(grid), grid.select(slice(1, None))
    if grid.lengths[0] < grid.width:
        _require_unnamed_id(grid, body)
    repeats = (body.cells == grid.cells[0]).all(axis=1)
    if repeats.any():
        row = int(repeats.argmax())
        place = f"line {body.lines[row]}" if body.lines[row] else body.place(row)
        raise InputError(
            f"{place} repeats the header: remove it or, if both are data, use --no-header"
        )
    return names, body


def _require_unnamed_id(grid: Grid, body: Grid) -> None:
    """A header may be one name short if the first column is an id, as R writes it."""
    is_one_short = grid.lengths[0] == grid.width - 1
    if is_one_short and (grid.has_id or counts_up(body, 0)):
        return
    could_be_id = is_one_short and len(body.column(0)[0]) == len(body)
    raise InputError(
        f"line {grid.lines[0]}: the header has {grid.lengths[0]} names,"
        f" but the rows have {grid.width} cells"
        + (" (if the first is an id, use --id-column)" if could_be_id else "")
    )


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


def looks_like_id(body: Grid, column: int) -> bool:
    """Whether the cells alone suggest an id.

    Two numbers in a row prove little, so with two rows the other attributes must be words.
    """
    if not counts_up(body, column):
        return False
    others = body.row(0)[column + 1 : -1]
    return len(body) > 2 or (len(body) == 2 and all(parse_number(x) is None for x in others))
