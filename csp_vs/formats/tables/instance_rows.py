"""Which rows of a file are instances. Only a header shows that the rows above it are titles."""

from dataclasses import replace

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.tables import layout
from csp_vs.formats.tables.grid import Grid
from csp_vs.model.attribute import Attribute
from csp_vs.model.language import Language
from csp_vs.text.cells import fold
from csp_vs.text.messages import listing


def instance_rows(grid: Grid, language: Language) -> tuple[list[str], Grid]:
    """The names of the columns ("" where there is none), and the rows that get an answer."""
    if grid.names is not None:
        if not grid.names and len(grid):
            _refuse_names(grid.row(0), language)
        return layout.split_header(grid, bool(grid.names))
    header = _header_row(grid, language)
    first = _after_comments(grid) if header is None else header
    grid = _without_blank_lines(grid.select(slice(first, None)))
    if not len(grid):
        return [], grid
    return layout.split_header(_rectangular(grid, header is not None), header is not None)


def _refuse_names(first: list[str], language: Language) -> None:
    """Each row in memory gets an answer, so a header among them would shift all the answers."""
    names = set(map(fold, language.names)).intersection(map(fold, first))
    # One cell of several may be a new value that is spelt like a name.
    if sum(not _is_value(name, language) for name in names) >= min(2, len(language)) and names:
        raise InputError(
            f"row 1 ({listing(first, 4)}) looks like a header:"
            " leave it out, or give the rows as mappings or a DataFrame"
        )


def is_known(text: str, attribute: Attribute) -> bool:
    """Whether a cell is a value of the attribute, or could be ordered among its values."""
    if attribute.on_scale:
        return attribute.point(text) is not None
    return fold(text) in attribute.spellings


def _header_row(grid: Grid, language: Language) -> int | None:
    """The early row that names the most attributes, if all rows above it can be titles."""
    names = set(map(fold, language.names))
    rows = [grid.row(row) for row in range(min(len(grid), layout.MOST_TITLE_ROWS + 1))]
    named = [names.intersection(map(fold, row)) for row in rows]
    # A name that is also a value is no sign of a header, unless all the other names are there.
    values = {name for name in set().union(*named) if _is_value(name, language)}
    scores = [len(found if found == names else found - values) for found in named]
    if not any(scores):
        return None
    header = scores.index(max(scores))
    is_plain = named[header] == names and bool(names - values)
    for row in range(header):
        filled = [text for text in rows[row] if text]
        as_long = grid.lengths[row] >= grid.lengths[header]
        if as_long and _holds_values(rows[row], rows[header], language):
            if is_plain:
                raise InputError(f"line {grid.lines[row]} is an instance above the header")
            return None
        if not is_plain and len(filled) >= sum(map(bool, rows[header])):
            return None
    return header


def _is_value(folded: str, language: Language) -> bool:
    return any(not a.on_scale and folded in a.spellings for a in language)


def _holds_values(cells: list[str], header: list[str], language: Language) -> bool:
    by_name = {fold(attribute.name): attribute for attribute in language}
    pairs = zip(cells, map(fold, header))
    return any(name in by_name and is_known(cell, by_name[name]) for cell, name in pairs)


def _after_comments(grid: Grid) -> int:
    """The first row that is neither a blank line nor a `# comment` shorter than the table."""
    for row in range(len(grid)):
        if grid.width <= 1 or grid.lengths[row] == grid.width:
            return row
        if grid.lengths[row] and not grid.row(row)[0].startswith("# "):
            return row
    return len(grid)


def _without_blank_lines(grid: Grid) -> Grid:
    """`,,` is a row of missing cells. In a single column so is a blank line, except at the end."""
    if grid.lengths.max(initial=0) > 1:
        kept = (grid.lengths > 1) | grid.cells.any(axis=1)
        return grid if kept.all() else grid.select(np.flatnonzero(kept))
    end = np.flatnonzero(grid.lengths).max(initial=-1) + 1
    return replace(grid, lengths=np.ones_like(grid.lengths)).select(slice(end))


def _rectangular(grid: Grid, has_header: bool) -> Grid:
    """Cut to the width of the table, of which each row must have every column that is in use."""
    width = layout.usual_length(grid)
    if has_header:
        width = max(width, int(grid.lengths[0]))
    used = np.flatnonzero(grid.cells[:, :width].any(axis=0)).max(initial=-1) + 1
    ragged = (grid.lengths < used) | grid.cells[:, width:].any(axis=1)
    # A header may leave an id unnamed, which `split_header` checks.
    ragged[0] &= not has_header
    if ragged.any():
        raise layout.ragged_row(grid, int(ragged.argmax()), width)
    # With no header, an empty last column may be an attribute whose cells are all missing.
    width = int(used) if has_header else min(width, int(grid.lengths.min()))
    return replace(grid, cells=grid.cells[:, :width])
