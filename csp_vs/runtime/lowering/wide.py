"""Machine code for `vertex_sets.py` where a set is too long for a vector, and lies on the heap.

numba's own arrays would do, but a kernel full of their expressions takes five times as long to
compile. The width of such a set is its number of words.
"""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import make_attribute_wrapper, models, overload, register_model

from csp_vs.runtime import vertex_sets
from csp_vs.runtime.instructions import bit, first_bit, popcount
from csp_vs.runtime.lowering import sets
from csp_vs.runtime.lowering.words import INLINED, WORD, Code, instruction, last_bit


class Wide(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("WideVertexSet")


@register_model(Wide)
class _WideModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, own: Wide) -> None:
        owner = ("owner", types.MemInfoPointer(types.int64))
        super().__init__(manager, own, [owner, *sets.WORDS_IN_MEMORY])


make_attribute_wrapper(Wide, "data", "data")
make_attribute_wrapper(Wide, "words", "words")


def _new(words: int) -> Any:
    """A set whose words are yet to be written."""


def borrowed(rows: Any, index: int) -> Any:
    """A row as a set, without copying it."""


@instruction(_new, Wide(), types.Integer)
def _emit_new(code: Code, words: Any) -> Any:
    builder, heap = code.builder, code.context.nrt
    owner = heap.meminfo_alloc(builder, builder.mul(words, WORD(8)))
    data = builder.bitcast(heap.meminfo_data(builder, owner), WORD.as_pointer())
    return cgutils.make_anonymous_struct(builder, [owner, data, words])


@instruction(borrowed, Wide(), sets.WideRows, types.Integer)
def _emit_borrowed(code: Code, rows: Any, index: Any) -> Any:
    data, words = sets.row_address(code, rows, index), code.builder.extract_value(rows, 1)
    return cgutils.make_anonymous_struct(code.builder, [cgutils.voidptr_t(None), data, words])


def _for(function: Any, deciding: Any = Wide, position: int = 0) -> Callable[[Any], Any]:
    """Use the decorated code for calls of `function` whose argument has the deciding type."""

    def register(code: Any) -> Any:
        def choose(*given: Any) -> Any:
            return code if isinstance(given[position], deciding) else None

        # A call costs little beside a pass over so many words, and is quicker to compile.
        overload(function, jit_options=INLINED | {"forceinline": False}, strict=False)(choose)
        return code

    return register


@_for(operator.and_)
def _and(first: Any, second: Any) -> Any:
    result = _new(first.words)
    for w in range(first.words):
        result.data[w] = first.data[w] & second.data[w]
    return result


@_for(operator.or_)
def _or(first: Any, second: Any) -> Any:
    result = _new(first.words)
    for w in range(first.words):
        result.data[w] = first.data[w] | second.data[w]
    return result


@_for(operator.invert)
def _invert(vertices: Any) -> Any:
    result = _new(vertices.words)
    for w in range(vertices.words):
        result.data[w] = ~vertices.data[w]
    return result


@_for(operator.getitem, sets.WideRows)
def _read_row(rows: Any, index: int) -> Any:
    """A copy, since the row may be written again while the set is in use."""
    row = borrowed(rows, index)
    return row & row


@_for(operator.setitem, sets.WideRows)
def _write_row(rows: Any, index: int, vertices: Any) -> None:
    row = borrowed(rows, index)
    for w in range(row.words):
        row.data[w] = vertices.data[w]


@_for(vertex_sets.below, types.Integer)
def _below(width: int, vertex: int) -> Any:
    result = _new(width)
    for w in range(width):
        result.data[w] = -1 if w < vertex >> 6 else 0
    if vertex >> 6 < width:
        result.data[vertex >> 6] = bit(vertex) - 1
    return result


@_for(vertex_sets.only, types.Integer)
def _only(width: int, vertex: int) -> Any:
    return sets.with_word(vertex_sets.below(width, 0), vertex >> 6, bit(vertex))


@_for(vertex_sets.is_empty)
def _is_empty(vertices: Any) -> bool:
    return not vertex_sets.meets(vertices, vertices)


@_for(vertex_sets.meets)
def _meets(first: Any, second: Any) -> bool:
    shared = 0
    for w in range(first.words):
        shared |= first.data[w] & second.data[w]
    return shared != 0


@_for(vertex_sets.size)
def _size(vertices: Any) -> int:
    total = 0
    for w in range(vertices.words):
        total += popcount(vertices.data[w])
    return total


@_for(vertex_sets.lowest)
def _lowest(vertices: Any) -> int:
    w = 0
    while vertices.data[w] == 0:
        w += 1
    return 64 * w + first_bit(vertices.data[w])


@_for(vertex_sets.highest)
def _highest(vertices: Any) -> int:
    w: int = vertices.words - 1
    while vertices.data[w] == 0:
        w -= 1
    return 64 * w + last_bit(vertices.data[w])


@_for(vertex_sets.without_lowest)
def _without_lowest(vertices: Any) -> Any:
    result = vertices & vertices
    if not vertex_sets.is_empty(vertices):
        vertex = vertex_sets.lowest(vertices)
        result.data[vertex >> 6] &= ~bit(vertex)
    return result


@_for(vertex_sets.successors)
def _successors(vertices: Any) -> Any:
    result, carried = _new(vertices.words), 0
    for w in range(vertices.words):
        result.data[w], carried = vertices.data[w] << 1 | carried, int(vertices.data[w] < 0)
    return result


@_for(sets.word_at)
def _word_at(vertices: Any, index: int) -> Any:
    return vertices.data[index]


# These three work in place, since each is given a set that its pass has just made.


@_for(sets.intersected_if, position=1)
def _intersected_if(kept: bool, common: Any, edge: Any) -> Any:
    for w in range(edge.words if kept else 0):
        common.data[w] &= edge.data[w]
    return common


@_for(sets.united_if, position=1)
def _united_if(kept: bool, union: Any, edge: Any) -> Any:
    for w in range(edge.words if kept else 0):
        union.data[w] |= edge.data[w]
    return union


@_for(sets.with_word)
def _with_word(vertices: Any, index: int, word: int) -> Any:
    vertices.data[index] = word
    return vertices
