"""Machine code for `edge_lists.in_at_most`: a counter for each bit of a word, side by side."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from csp_vs.runtime import edge_lists
from csp_vs.runtime.lowering.lists import in_slots
from csp_vs.runtime.lowering.sets import row_address, with_word
from csp_vs.runtime.lowering.words import WORD, Code, compiled, instruction
from csp_vs.runtime.vertex_sets import below

_FLAGS = ir.VectorType(ir.IntType(1), 64)
#: Counters of one byte fill one register, and so are four times as fast as long ones.
_SHORT_LIST = 256


def _word_in_at_most(lists: Any, number: int, most: int, index: int) -> Any:
    """One word of the answer."""


@instruction(_word_in_at_most, types.int64, types.BaseTuple, *[types.Integer] * 3)
def _emit(code: Code, lists: Any, number: Any, most: Any, index: Any) -> Any:
    builder = code.builder
    _, slots, bounds, rows = cgutils.unpack_tuple(builder, lists)
    start, stop = (
        builder.load(builder.gep(bounds, [builder.add(number, WORD(i))])) for i in (0, 1)
    )
    answer = cgutils.alloca_once(builder, WORD)

    def count_in(counter: Any) -> None:
        counters = ir.VectorType(counter, 64)
        counts = cgutils.alloca_once_value(builder, counters(None))
        with cgutils.for_range(builder, stop, start) as loop:
            row = loop.index
            if not in_slots(code.types[0][0]):
                row = builder.load(builder.gep(slots, [row]))
            word = builder.load(builder.gep(row_address(code, rows, row), [index]))
            ones = builder.zext(builder.bitcast(word, _FLAGS), counters)
            builder.store(builder.add(builder.load(counts), ones), counts)
        limit = code.splat(builder.trunc(most, counter), 64)
        builder.store(
            code.bits_of(builder.icmp_unsigned("<=", builder.load(counts), limit)), answer
        )

    is_short = builder.icmp_signed("<", builder.sub(stop, start), WORD(_SHORT_LIST))
    with builder.if_else(is_short) as (short, long):
        with short:
            count_in(ir.IntType(8))
        with long:
            count_in(ir.IntType(32))
    return builder.load(answer)


@compiled(edge_lists.in_at_most)
def _in_at_most(lists: Any, number: Any, most: Any, among: Any) -> Any:
    def code(lists: Any, number: int, most: int, among: Any) -> Any:
        most = min(most, edge_lists.length(lists, number))
        found = below(lists.width, 0)
        for index in range(lists.edges.words):
            found = with_word(found, index, _word_in_at_most(lists, number, most, index))
        return found & among

    return code
