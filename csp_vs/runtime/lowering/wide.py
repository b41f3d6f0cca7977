"""Machine code for `vertex_sets.py` where a set is an array of words. numba has the operators."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from csp_vs.runtime import vertex_sets
from csp_vs.runtime.instructions import bit, first_bit, popcount
from csp_vs.runtime.lowering import sets
from csp_vs.runtime.lowering.words import INLINED, last_bit


def _for(function: Any, deciding: Any, position: int = 0) -> Callable[[Any], Any]:
    """Use the decorated code for calls of `function` whose argument has the deciding type."""

    def register(code: Any) -> Any:
        def choose(*given: Any) -> Any:
            return code if isinstance(given[position], deciding) else None

        overload(function, jit_options=INLINED, strict=False)(choose)
        return code

    return register


@_for(operator.getitem, sets.ArrayRows)
def _read_row(rows: Any, index: int) -> Any:
    vertices = np.empty(rows.words, np.int64)
    for w in range(rows.words):
        vertices[w] = rows.data[index * rows.words + w]
    return vertices


@_for(operator.setitem, sets.ArrayRows)
def _write_row(rows: Any, index: int, vertices: Any) -> None:
    for w in range(rows.words):
        rows.data[index * rows.words + w] = vertices[w]


@_for(vertex_sets.below, types.Array)
def _below(width: Any, vertex: int) -> Any:
    vertices = np.empty(len(width), np.int64)
    for w in range(len(width)):
        vertices[w] = -1 if w < vertex >> 6 else 0
    if vertex >> 6 < len(width):
        vertices[vertex >> 6] = bit(vertex) - 1
    return vertices


@_for(vertex_sets.only, types.Array)
def _only(width: Any, vertex: int) -> Any:
    vertices = vertex_sets.below(width, 0)
    return sets.with_word(vertices, vertex >> 6, bit(vertex))


@_for(vertex_sets.is_empty, types.Array)
def _is_empty(vertices: Any) -> bool:
    return not vertex_sets.meets(vertices, vertices)


@_for(vertex_sets.meets, types.Array)
def _meets(first: Any, second: Any) -> bool:
    shared = 0
    for w in range(len(first)):
        shared |= first[w] & second[w]
    return shared != 0


@_for(vertex_sets.size, types.Array)
def _size(vertices: Any) -> int:
    total = 0
    for w in range(len(vertices)):
        total += popcount(vertices[w])
    return total


@_for(vertex_sets.lowest, types.Array)
def _lowest(vertices: Any) -> int:
    w = 0
    while vertices[w] == 0:
        w += 1
    return 64 * w + first_bit(vertices[w])


@_for(vertex_sets.highest, types.Array)
def _highest(vertices: Any) -> int:
    w = len(vertices) - 1
    while vertices[w] == 0:
        w -= 1
    return 64 * w + last_bit(vertices[w])


@_for(vertex_sets.without_lowest, types.Array)
def _without_lowest(vertices: Any) -> Any:
    rest, vertex = vertices.copy(), vertex_sets.lowest(vertices)
    rest[vertex >> 6] &= ~bit(vertex)
    return rest


@_for(vertex_sets.successors, types.Array)
def _successors(vertices: Any) -> Any:
    shifted, carried = np.empty(len(vertices), np.int64), 0
    for w in range(len(vertices)):
        shifted[w], carried = vertices[w] << 1 | carried, int(vertices[w] < 0)
    return shifted


# These three work in place, since each is given a set that its pass has just made.


@_for(sets.intersected_if, types.Array, position=1)
def _intersected_if(kept: bool, common: Any, edge: Any) -> Any:
    if kept:
        for w in range(len(edge)):
            common[w] &= edge[w]
    return common


@_for(sets.united_if, types.Array, position=1)
def _united_if(kept: bool, union: Any, edge: Any) -> Any:
    if kept:
        for w in range(len(edge)):
            union[w] |= edge[w]
    return union


@_for(sets.with_word, types.Array)
def _with_word(vertices: Any, index: int, word: int) -> Any:
    vertices[index] = word
    return vertices
