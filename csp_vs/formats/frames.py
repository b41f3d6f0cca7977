"""Tables that are already in memory: pandas and polars frames, arrays and lists of rows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

import numpy as np

from csp_vs.formats.grid import Grid, require_size
from csp_vs.model.bits import Ints
from csp_vs.model.errors import InputError
from csp_vs.model.text import cell_text, mention


def grid_of(table: Any) -> Grid:
    names, columns = _columns(table)
    rows = len(columns[0]) if columns else 0
    require_size(rows, len(columns))
    numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    cells = np.empty((rows, len(columns)), np.uint32, order="F")
    for at, column in enumerate(columns):
        values, which = _factorised(column)
        cells[:, at] = np.array([*(numbers[cell_text(v)] for v in values), 0], np.uint32)[which]
    return Grid(list(numbers), cells, np.full(rows, len(columns)), np.zeros(rows, np.int64), names)


def _columns(table: Any) -> tuple[list[str], list[Any]]:
    if hasattr(table, "get_columns"):
        return list(map(cell_text, table.columns)), table.get_columns()
    if hasattr(table, "columns"):
        return list(map(cell_text, table.columns)), [column for _, column in table.items()]
    if not isinstance(table, Iterable) or isinstance(table, Mapping | bytes):
        raise InputError(f"{mention(table)} is not a path, a DataFrame or a list of rows")
    rows = table.tolist() if isinstance(table, np.ndarray) else list(table)
    keys = list(rows[0]) if rows and isinstance(rows[0], Mapping) else []
    for number, row in enumerate(rows, 1):
        shaped = (
            isinstance(row, Mapping) and row.keys() == set(keys)
            if keys
            else (isinstance(row, list | tuple | np.ndarray) and len(row) == len(rows[0]))
        )
        if not shaped:
            raise InputError(f"row {number} is not a list of cells like the others: {mention(row)}")
    if keys:
        return list(map(cell_text, keys)), [[row[key] for row in rows] for key in keys]
    return [], list(zip(*rows))


def _factorised(column: Any) -> tuple[list[object], Ints]:
    """The distinct values, and for each cell which it is, or -1 if it is null."""
    numbers: dict[object, int] = defaultdict(count().__next__)
    try:
        if hasattr(column, "factorize"):
            which, values = column.factorize()
            return list(values), which
        cells = column.to_list() if hasattr(column, "to_list") else column
        which = np.fromiter(map(numbers.__getitem__, cells), np.int64, len(cells))
    except TypeError as error:
        raise InputError(f"a cell must be a plain value: {error}") from None
    return list(numbers), which
