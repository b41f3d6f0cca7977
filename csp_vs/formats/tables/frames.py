"""Tables that are already in memory: pandas and polars frames, arrays and lists of rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.tables.grid import Grid, require_size
from csp_vs.model.attribute import Attribute
from csp_vs.model.kinds import plain_attribute
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.text.cells import cell_text, plain_cell_text
from csp_vs.text.messages import mention

#: Cells between two looks at the clock.
_CHUNK_CELLS = 1 << 16


def grid_of(table: Any) -> Grid:
    if isinstance(table, Grid):
        return table
    names, columns = _columns(table)
    rows = len(columns[0]) if columns else 0
    require_size(rows, len(columns))
    numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    cells = np.empty((rows, len(columns)), np.uint32, order="F")
    for at, column in enumerate(columns):
        values, which = _factorised(column)
        try:
            ids = [numbers[text] for text in _texts(values)]
        except InputError as error:
            raise InputError(f"column {mention(names[at] if names else at + 1)}: {error}") from None
        # A null cell has the index -1, and so takes the last id: that of the empty text.
        cells[:, at] = np.array([*ids, 0], np.uint32)[which]
    lengths, lines = np.full(rows, len(columns)), np.zeros(rows, np.int64)
    return Grid(list(numbers), cells, lengths, lines, names, _ordered(names, columns))


def _texts(values: Sequence[object]) -> Iterator[str]:
    for start in range(0, len(values), _CHUNK_CELLS):
        check_time()
        yield from map(plain_cell_text, values[start : start + _CHUNK_CELLS])


def _ordered(names: list[str], columns: list[Any]) -> dict[str, Attribute]:
    """The ordered categoricals of pandas and the enums of polars, as yet plain attributes."""
    attributes: dict[str, Attribute] = {}
    for name, column in zip(names, columns):
        dtype: Any = getattr(column, "dtype", None)
        if getattr(dtype, "ordered", False) or type(dtype).__name__ == "Enum":
            attributes[name] = attribute = plain_attribute(name)
            attribute.order = tuple(filter(None, map(cell_text, dtype.categories)))
    return attributes


def _columns(table: Any) -> tuple[list[str], list[Any]]:
    if hasattr(table, "collect_schema") and not hasattr(table, "get_columns"):
        raise InputError("a LazyFrame holds no rows yet: collect() it first")
    if hasattr(table, "get_columns"):
        return list(map(cell_text, table.columns)), table.get_columns()
    if hasattr(table, "columns") and hasattr(table, "items"):
        return list(map(cell_text, table.columns)), [column for _, column in table.items()]
    if isinstance(table, np.ndarray) and table.dtype.names and table.ndim == 1:
        return list(table.dtype.names), [table[name] for name in table.dtype.names]
    if type(table) is np.ndarray and table.ndim == 2:
        return [], list(table.T)
    if not isinstance(table, Iterable) or isinstance(table, Mapping | bytes):
        raise InputError(f"{mention(table)} is not a path, a DataFrame or a list of rows")
    rows = table.tolist() if isinstance(table, np.ndarray) else list(table)
    keys = list(rows[0]) if rows and isinstance(rows[0], Mapping) else []
    for number, row in enumerate(rows, 1):
        if keys:
            shaped = isinstance(row, Mapping) and row.keys() == set(keys)
        else:
            shaped = isinstance(row, list | tuple | np.ndarray) and len(row) == len(rows[0])
        if not shaped:
            raise InputError(f"row {number} is not a list of cells like the others: {mention(row)}")
    if keys:
        return list(map(cell_text, keys)), [[row[key] for row in rows] for key in keys]
    return [], list(zip(*rows))


def _factorised(column: Any) -> tuple[Sequence[object], Ints]:
    """Values, and for each cell which it is, or -1 if it is null.

    Equal cells share a value only if they are of one type, for Python holds that True is 1.
    """
    if hasattr(column, "factorize") and column.dtype.name != "object":
        try:
            which, values = column.factorize()
            return list(values), which
        except (TypeError, NotImplementedError):
            pass  # The cells are nested, which `plain_cell_text` will report.
    if isinstance(column, np.ndarray) and column.dtype.kind in "biufmMU":
        values, which = np.unique(column, return_inverse=True)
        # `tolist` would turn nanoseconds into plain integers.
        return list(values) if column.dtype.kind in "mM" else values.tolist(), which
    cells = _cells(column)
    types = set(map(type, cells)) - {type(None)}
    if not any(types <= {str, other} for other in (int, float, bool)):
        return cells, np.arange(len(cells))
    numbers: dict[object, int] = defaultdict(count().__next__)
    which = np.fromiter(map(numbers.__getitem__, cells), np.int64, len(cells))
    return list(numbers), which


def _cells(column: Any) -> Sequence[object]:
    cells: list[object] = column.to_list() if hasattr(column, "to_list") else list(column)
    dtype = getattr(column, "dtype", None)
    if type(dtype).__name__ == "Datetime" and getattr(dtype, "time_unit", None) == "ns":
        # polars rounds to the microseconds that `datetime` can hold.
        texts = column.dt.to_string()
        for row in (column.dt.nanosecond() % 1000 != 0).arg_true():
            cells[row] = texts[row]
    return cells
