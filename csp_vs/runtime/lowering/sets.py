"""Machine code for `vertex_sets.py` where a set is a vector. LLVM fits it to the processor."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import make_attribute_wrapper, models, register_model

from csp_vs.runtime import vertex_sets
from csp_vs.runtime.lowering.words import (
    WORD,
    Code,
    emit_bit,
    emit_first_bit,
    emit_last_bit,
    instruction,
)

WORDS_IN_MEMORY = [("data", types.CPointer(types.int64)), ("words", types.int64)]


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"VertexSet{lanes}")


class VectorRows(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"SetRows{lanes}")


class WideRows(types.Type):  # type: ignore[misc]
    """Rows too long for vectors. `wide.py` reads and writes them."""

    def __init__(self) -> None:
        super().__init__("SetRows")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, own: Vector) -> None:
        super().__init__(manager, own, ir.VectorType(WORD, own.lanes))


@register_model(VectorRows)
@register_model(WideRows)
class _RowsModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, own: Any) -> None:
        super().__init__(manager, own, WORDS_IN_MEMORY)


for _rows in (VectorRows, WideRows):
    make_attribute_wrapper(_rows, "data", "data")
    make_attribute_wrapper(_rows, "words", "words")


def _rows_type(width: Any, _: Any) -> Any:
    return VectorRows(len(width)) if isinstance(width, types.BaseTuple) else WideRows()


def _of_width(width: Any, _: Any) -> Vector:
    return Vector(len(width))


def same_type(first: Any, *_: Any) -> Any:
    return first


@instruction(vertex_sets.unpadded_rows, _rows_type, types.Type, types.Array)
def _unpadded_rows(code: Code, width: Any, array: Any) -> Any:
    given = code.context.make_array(code.types[1])(code.context, code.builder, array)
    words = code.builder.extract_value(given.shape, 1)
    return cgutils.make_anonymous_struct(code.builder, [given.data, words])


@instruction(vertex_sets.set_rows, _rows_type, types.Type, types.Array)
def _set_rows(code: Code, width: Any, array: Any) -> Any:
    """A constant length of row saves a multiplication at each access."""
    rows = _unpadded_rows(code, width, array)
    if isinstance(code.result, VectorRows):
        return code.builder.insert_value(rows, WORD(code.result.lanes), 1)
    return rows


def row_address(code: Code, rows: Any, index: Any) -> Any:
    data, words = cgutils.unpack_tuple(code.builder, rows, 2)
    return code.builder.gep(data, [code.builder.mul(index, words)])


@instruction(operator.getitem, lambda rows, _: Vector(rows.lanes), VectorRows, types.Integer)
def _read_row(code: Code, rows: Any, index: Any) -> Any:
    return code.load(row_address(code, rows, index), code.result.lanes)


@instruction(operator.setitem, types.none, VectorRows, types.Integer, Vector)
def _write_row(code: Code, rows: Any, index: Any, vertices: Any) -> Any:
    code.store(vertices, row_address(code, rows, index))
    return code.context.get_dummy_value()


@instruction(operator.and_, same_type, Vector, Vector)
def _and(code: Code, first: Any, second: Any) -> Any:
    return code.builder.and_(first, second)


@instruction(operator.or_, same_type, Vector, Vector)
def _or(code: Code, first: Any, second: Any) -> Any:
    return code.builder.or_(first, second)


@instruction(operator.invert, same_type, Vector)
def _invert(code: Code, vertices: Any) -> Any:
    return code.builder.not_(vertices)


def _in_lane_of(code: Code, vertex: Any, comparison: str, word: Any) -> Any:
    """A word in each lane whose number compares so with that of the vertex's lane."""
    lanes, builder = code.result.lanes, code.builder
    own = code.splat(builder.lshr(vertex, WORD(6)), lanes)
    chosen = builder.icmp_signed(comparison, own.type(list(range(lanes))), own)
    return builder.select(chosen, code.splat(word, lanes), own.type(None))


@instruction(vertex_sets.only, _of_width, types.BaseTuple, types.Integer)
def _only(code: Code, width: Any, vertex: Any) -> Any:
    if code.result.lanes == 1:
        return code.splat(emit_bit(code, vertex), 1)
    return _in_lane_of(code, vertex, "==", emit_bit(code, vertex))


@instruction(vertex_sets.below, _of_width, types.BaseTuple, types.Integer)
def _below(code: Code, width: Any, vertex: Any) -> Any:
    part = _in_lane_of(code, vertex, "==", code.builder.sub(emit_bit(code, vertex), WORD(1)))
    return code.builder.or_(_in_lane_of(code, vertex, "<", WORD(-1)), part)


def _filled_lanes(code: Code, vertices: Any) -> Any:
    return code.bits_of(code.builder.icmp_unsigned("!=", vertices, vertices.type(None)))


@instruction(vertex_sets.is_empty, types.boolean, Vector)
def emit_is_empty(code: Code, vertices: Any) -> Any:
    return code.builder.icmp_unsigned("==", _filled_lanes(code, vertices), WORD(0))


@instruction(vertex_sets.meets, types.boolean, Vector, Vector)
def _meets(code: Code, first: Any, second: Any) -> Any:
    return code.builder.not_(emit_is_empty(code, code.builder.and_(first, second)))


@instruction(vertex_sets.size, types.int64, Vector)
def _size(code: Code, vertices: Any) -> Any:
    name = f"llvm.vector.reduce.add.v{vertices.type.count}i64"
    return code.call(name, WORD, code.popcounts(vertices))


def _end_vertex(code: Code, vertices: Any, end_bit: Any) -> Any:
    lane = WORD(0) if vertices.type.count == 1 else end_bit(code, _filled_lanes(code, vertices))
    within = end_bit(code, code.builder.extract_element(vertices, lane))
    return code.builder.add(code.builder.shl(lane, WORD(6)), within)


@instruction(vertex_sets.lowest, types.int64, Vector)
def _lowest(code: Code, vertices: Any) -> Any:
    return _end_vertex(code, vertices, emit_first_bit)


@instruction(vertex_sets.highest, types.int64, Vector)
def _highest(code: Code, vertices: Any) -> Any:
    return _end_vertex(code, vertices, emit_last_bit)


@instruction(vertex_sets.without_lowest, same_type, Vector)
def _without_lowest(code: Code, vertices: Any) -> Any:
    """Subtract one in the first lane that is not zero, and keep the bits that both have."""
    builder, lanes = code.builder, vertices.type.count
    ones = vertices.type([1] * lanes)
    if lanes > 1:
        filled = builder.trunc(_filled_lanes(code, vertices), ir.IntType(lanes))
        first = builder.and_(filled, builder.neg(filled))
        flags = builder.bitcast(first, ir.VectorType(ir.IntType(1), lanes))
        ones = builder.zext(flags, vertices.type)
    return builder.and_(vertices, builder.sub(vertices, ones))


@instruction(vertex_sets.successors, same_type, Vector)
def _successors(code: Code, vertices: Any) -> Any:
    builder, lanes = code.builder, vertices.type.count
    previous = code.shuffle(vertices, [lanes, *range(lanes - 1)])
    carried = builder.lshr(previous, code.splat(WORD(63), lanes))
    return builder.or_(builder.add(vertices, vertices), carried)


# Steps of the passes in `lists.py`. Whether an edge is kept cannot be predicted, so they work by
# masks and not by branches.


def intersected_if(kept: bool, common: Any, edge: Any) -> Any:
    return common & edge if kept else common


def united_if(kept: bool, union: Any, edge: Any) -> Any:
    return union | edge if kept else union


def with_word(vertices: Any, index: int, word: int) -> Any:
    """The set with one more word, where it had none of that word's vertices."""
    return vertices | (word & (1 << 64) - 1) << 64 * index


def word_at(vertices: Any, index: int) -> int:
    word: int = vertices >> 64 * index & (1 << 64) - 1
    return word


@instruction(word_at, types.int64, Vector, types.Integer)
def _word_at(code: Code, vertices: Any, index: Any) -> Any:
    return code.builder.extract_element(vertices, index)


def _mask(code: Code, kept: Any) -> Any:
    return code.splat(code.builder.sext(kept, WORD), code.result.lanes)


@instruction(intersected_if, lambda _, common, __: common, types.Boolean, Vector, Vector)
def _intersected_if(code: Code, kept: Any, common: Any, edge: Any) -> Any:
    return code.builder.and_(common, code.builder.or_(edge, _mask(code, code.builder.not_(kept))))


@instruction(united_if, lambda _, union, __: union, types.Boolean, Vector, Vector)
def _united_if(code: Code, kept: Any, union: Any, edge: Any) -> Any:
    return code.builder.or_(union, code.builder.and_(edge, _mask(code, kept)))


@instruction(with_word, same_type, Vector, types.Integer, types.Integer)
def _with_word(code: Code, vertices: Any, index: Any, word: Any) -> Any:
    placed = _in_lane_of(code, code.builder.shl(index, WORD(6)), "==", word)
    return code.builder.or_(vertices, placed)
