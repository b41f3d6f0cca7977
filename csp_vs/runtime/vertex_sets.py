"""Sets of vertices as values, with the operators `&`, `|` and `~`.

Interpreted, a set is a Python integer. Compiled, it is a vector register or a few, and past
1,024 vertices an array. `&=` and `|=` would change such an array in place, so kernels avoid them.
"""

from collections.abc import Sized

import numpy as np

from csp_vs.runtime.bits import Words

VertexSet = int
#: Something as long as a set has words. Its type tells the compiler which form of set to use.
Width = Sized

#: Longer vectors no longer fit the registers, and are slow to compile.
_MOST_VECTOR_WORDS = 16


def width_of(words: int) -> Width:
    """Rounded up to a power of two, so that few versions of a kernel are ever compiled."""
    if words > _MOST_VECTOR_WORDS:
        return np.empty(words, np.int8)
    return (0,) * (1 << (words - 1).bit_length())


def padded(rows: Words) -> Words:
    """The same sets, each with as many words as its width."""
    spare = len(width_of(rows.shape[1])) - rows.shape[1]
    return np.pad(rows, ((0, 0), (0, spare))) if spare else np.ascontiguousarray(rows)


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


def successors(vertices: VertexSet) -> VertexSet:
    """Each vertex plus one. The last of the width has no successor, so mask the result."""
    return vertices << 1
