"""Sets of vertices as values, with the operators `&`, `|` and `~`.

Interpreted, a set is a Python integer. Compiled, it is a vector, which for up to 512 vertices is
one register. Past 4,096 vertices it lies on the heap.
"""

import numpy as np

from csp_vs.runtime.bits import Words, elements

VertexSet = int
#: A tuple as long as a set has words, since the compiler sees a tuple's length, or their number.
Width = tuple[int, ...] | int

#: Longer vectors are slow to compile.
_MOST_VECTOR_WORDS = 64
#: Rows are written blindly, up to so many at a time, since a loop's end is hard to predict.
SPOILT_ROWS = 8


def width_of(words: int) -> Width:
    """For the number of words that `padded` gives."""
    return (0,) * words if words <= _MOST_VECTOR_WORDS else words


def padded(rows: Words) -> Words:
    """The same sets in a power of two of words, so that few versions of a kernel are compiled."""
    words = rows.shape[1]
    spare = (1 << (words - 1).bit_length()) - words if words <= _MOST_VECTOR_WORDS else 0
    if not spare:
        return np.ascontiguousarray(rows)
    wider = np.zeros((len(rows), words + spare), np.int64)
    wider[:, :words] = rows
    return wider


class SetRows:
    """The rows of an array, read and written as sets."""

    def __init__(self, array: Words) -> None:
        self._bytes, self._step = array.reshape(-1).view(np.uint8).data, 8 * array.shape[1]

    def __getitem__(self, row: int) -> VertexSet:
        return int.from_bytes(self._bytes[row * self._step : (row + 1) * self._step], "little")

    def __setitem__(self, row: int, vertices: VertexSet) -> None:
        content = (vertices & (1 << 8 * self._step) - 1).to_bytes(self._step, "little")
        self._bytes[row * self._step : (row + 1) * self._step] = content


def set_rows(width: Width, array: Words) -> SetRows:
    """The array is padded to the width."""
    return SetRows(array)


def unpadded_rows(width: Width, array: Words) -> SetRows:
    """An array that is only written, in order, need not be padded if it has a row to spare."""
    return SetRows(array)


def below(width: Width, vertex: int) -> VertexSet:
    return (1 << vertex) - 1


def only(width: Width, vertex: int) -> VertexSet:
    return 1 << vertex


def is_empty(vertices: VertexSet) -> bool:
    return not vertices


def meets(first: VertexSet, second: VertexSet) -> bool:
    return bool(first & second)


def size(vertices: VertexSet) -> int:
    return vertices.bit_count()


def lowest(vertices: VertexSet) -> int:
    return (vertices & -vertices).bit_length() - 1


def highest(vertices: VertexSet) -> int:
    return vertices.bit_length() - 1


def without_lowest(vertices: VertexSet) -> VertexSet:
    return vertices & vertices - 1


def write_each(rows: SetRows, start: int, shared: VertexSet, others: VertexSet) -> None:
    """A row for each of the others, with the shared vertices too. It may spoil some more rows."""
    for row, vertex in enumerate(elements(others), start):
        rows[row] = shared | 1 << vertex


def write_unions(
    rows: SetRows, start: int, shared: VertexSet, table: SetRows, numbers: VertexSet
) -> None:
    """As `write_each`, where the others are these rows of a table that has 64."""
    for row, number in enumerate(elements(numbers), start):
        rows[row] = shared | table[number]


def successors(vertices: VertexSet) -> VertexSet:
    """Each vertex plus one. The last of the width has no successor, so mask the result."""
    return vertices << 1
