"""Passes over lists of edges of one or two words, eight words at a time.

Each step tests a block of edges, and packs those that pass with one instruction. Without AVX-512
that packing is slower than a plain loop, so `lists.py` uses this file only where there is one.
A block may be read, and written, up to seven words past the end of its list.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from csp_vs.runtime.lowering.sets import Vector
from csp_vs.runtime.lowering.words import WORD, Code, instruction

_LANES = 8
_BLOCK = ir.VectorType(WORD, _LANES)
#: A list's memory, and the places in it, in edges, where the list starts and stops.
_LIST = (types.CPointer, types.Integer, types.Integer)


def keep(slots: Any, start: int, stop: int, target: int, test: Any) -> Any:
    """Gives the new list's end, `common` and `union`. For `test`, see `lists._keep`."""


def count_missing(slots: Any, start: int, stop: int, vertices: Any) -> Any: ...


def place_of_shortest(slots: Any, start: int, stop: int, within: Any) -> Any: ...


@contextmanager
def _blocks(code: Code, slots: Any, start: Any, stop: Any, words: int) -> Iterator[Any]:
    """A loop that gives each block, which of its lanes are in the list, and its first word's place.

    It runs at least once, which spares the short lists that are the most common a test.
    """
    builder = code.builder
    first, end = builder.mul(start, WORD(words)), builder.mul(stop, WORD(words))
    before, body, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(body)
    builder.position_at_end(body)
    at = builder.phi(WORD)
    at.add_incoming(first, before)
    left = code.splat(builder.sub(end, at), _LANES)
    live = builder.icmp_signed("<", _BLOCK(list(range(_LANES))), left)
    yield code.load(builder.gep(slots, [at]), _LANES), live, at
    following = builder.add(at, WORD(_LANES))
    at.add_incoming(following, builder.block)
    builder.cbranch(builder.icmp_signed("<", following, end), body, after)
    builder.position_at_end(after)


def _across_edges(code: Code, block: Any, words: int, combine: Any) -> Any:
    """Give both words of each edge what they come to together."""
    if words == 1:
        return block
    return combine(block, code.shuffle(block, [lane ^ 1 for lane in range(_LANES)]))


def _shared(code: Code, block: Any, vertices: Any) -> Any:
    repeated = code.shuffle(vertices, [lane % vertices.type.count for lane in range(_LANES)])
    return code.builder.and_(block, repeated)


def _compared(code: Code, block: Any, vertices: Any, comparison: str) -> Any:
    """For each lane, how the vertices that its edge shares with a set compare with none."""
    builder = code.builder
    shared = _across_edges(code, _shared(code, block, vertices), vertices.type.count, builder.or_)
    return builder.icmp_unsigned(comparison, shared, _BLOCK(None))


def _folded(code: Code, block: Any, words: int, combine: Any) -> Any:
    """Combine all the edges of a block into one."""
    while block.type.count > words:
        half = block.type.count // 2
        halves = (code.shuffle(block, list(range(at, at + half))) for at in (0, half))
        block = combine(*halves)
    return block


def _update(code: Code, variable: Any, combine: Any, value: Any) -> None:
    code.builder.store(combine(code.builder.load(variable), value), variable)


def _kept_type(*given: Any) -> Any:
    return types.Tuple([types.int64, given[-1].dtype, given[-1].dtype])


@instruction(keep, _kept_type, *_LIST, types.Integer, types.UniTuple)
def _keep(code: Code, slots: Any, start: Any, stop: Any, target: Any, test: Any) -> Any:
    builder = code.builder
    missing, *meeting = cgutils.unpack_tuple(builder, test)
    words, full, empty = missing.type.count, _BLOCK([-1] * _LANES), _BLOCK(None)
    end = cgutils.alloca_once_value(builder, builder.mul(target, WORD(words)))
    common, union = (cgutils.alloca_once_value(builder, value) for value in (full, empty))
    with _blocks(code, slots, start, stop, words) as (block, live, _):
        kept = builder.and_(live, _compared(code, block, missing, "=="))
        if meeting:
            kept = builder.and_(kept, _compared(code, block, meeting[0], "!="))
        packed = code.call("llvm.x86.avx512.mask.compress.v8i64", _BLOCK, block, block, kept)
        code.store(packed, builder.gep(slots, [builder.load(end)]))
        _update(code, end, builder.add, builder.ctpop(code.bits_of(kept)))
        _update(code, common, builder.and_, builder.select(kept, block, full))
        _update(code, union, builder.or_, builder.select(kept, block, empty))
    results = [
        builder.udiv(builder.load(end), WORD(words)),
        _folded(code, builder.load(common), words, builder.and_),
        _folded(code, builder.load(union), words, builder.or_),
    ]
    return code.context.make_tuple(builder, code.result, results)


@instruction(count_missing, types.int64, *_LIST, Vector)
def _count_missing(code: Code, slots: Any, start: Any, stop: Any, vertices: Any) -> Any:
    builder, words = code.builder, vertices.type.count
    lanes = cgutils.alloca_once_value(builder, WORD(0))
    with _blocks(code, slots, start, stop, words) as (block, live, _):
        missing = builder.and_(live, _compared(code, block, vertices, "=="))
        _update(code, lanes, builder.add, builder.ctpop(code.bits_of(missing)))
    return builder.udiv(builder.load(lanes), WORD(words))


@instruction(place_of_shortest, types.int64, *_LIST, Vector)
def _place_of_shortest(code: Code, slots: Any, start: Any, stop: Any, within: Any) -> Any:
    """An edge's size goes in the high bits of a key and its place in the low: the least wins."""
    builder, words, place_bits = code.builder, within.type.count, 48

    def smaller(first: Any, second: Any) -> Any:
        return builder.select(builder.icmp_unsigned("<", first, second), first, second)

    worst = _BLOCK([-1] * _LANES)
    best = cgutils.alloca_once_value(builder, worst)
    with _blocks(code, slots, start, stop, words) as (block, live, at):
        sizes = code.popcounts(_shared(code, block, within))
        sizes = _across_edges(code, sizes, words, builder.add)
        places = builder.add(code.splat(at, _LANES), _BLOCK(list(range(_LANES))))
        keys = builder.or_(builder.shl(sizes, _BLOCK([place_bits] * _LANES)), places)
        _update(code, best, smaller, builder.select(live, keys, worst))
    key = builder.extract_element(_folded(code, builder.load(best), 1, smaller), WORD(0))
    return builder.udiv(builder.and_(key, WORD((1 << place_bits) - 1)), WORD(words))
