"""Machine code for `planes.py`, as vectors of 64 bytes. LLVM fits them to the processor."""

from typing import Any

from llvmlite import ir
from numba import types

from csp_vs.runtime import planes
from csp_vs.runtime.instructions import first_bit, popcount
from csp_vs.runtime.lowering.lists import row_of
from csp_vs.runtime.lowering.sets import Vector, VectorRows, row_address, word_at
from csp_vs.runtime.lowering.words import WORD, Code, compiled, has_feature, instruction
from csp_vs.runtime.planes import EDGES_IN_A_PLANE, LANES, in_lanes, lane_of, of_byte

_BYTE = ir.IntType(8)
_BYTES, _WORDS = ir.VectorType(_BYTE, LANES), ir.VectorType(WORD, 8)
_FLAGS = ir.VectorType(ir.IntType(1), LANES)
_PLANE, _SET = Vector(8), Vector(1)
#: Planes, a row of them and a lane. Lanes past the 64th are those of the rows that follow.
_LANE = (VectorRows, types.Integer, types.Integer)


def _bytes(code: Code, plane: Any) -> Any:
    return code.builder.bitcast(plane, _BYTES)


def _address(code: Code, rows: Any, row: Any, lane: Any) -> Any:
    start = code.builder.bitcast(row_address(code, rows, row), _BYTE.as_pointer())
    return code.builder.gep(start, [lane])


@instruction(planes.lane_of, types.int64, *_LANE)
def _lane_of(code: Code, rows: Any, row: Any, lane: Any) -> Any:
    return code.builder.zext(code.builder.load(_address(code, rows, row, lane)), WORD)


@instruction(planes.of_byte, _PLANE, types.Integer)
def _of_byte(code: Code, byte: Any) -> Any:
    return code.builder.bitcast(code.splat(code.builder.trunc(byte, _BYTE), LANES), _WORDS)


@instruction(planes.of_flag, _PLANE, types.Integer)
def _of_flag(code: Code, flag: Any) -> Any:
    """A word is spread as it is loaded, where a byte would take a shuffle."""
    return code.splat(flag, 8)


@instruction(planes.in_lanes, _PLANE, types.Integer, types.Integer)
def _in_lanes(code: Code, lanes: Any, byte: Any) -> Any:
    builder, everywhere = code.builder, _bytes(code, _of_byte(code, byte))
    chosen = builder.select(builder.bitcast(lanes, _FLAGS), everywhere, _BYTES(None))
    return builder.bitcast(chosen, _WORDS)


@instruction(planes.nonzero, _SET, Vector)
def _nonzero(code: Code, plane: Any) -> Any:
    flags = code.builder.icmp_unsigned("!=", _bytes(code, plane), _BYTES(None))
    return code.splat(code.builder.bitcast(flags, WORD), 1)


@instruction(planes.lesser, _PLANE, Vector, Vector)
def _lesser(code: Code, first: Any, second: Any) -> Any:
    least = code.call("llvm.umin.v64i8", _BYTES, _bytes(code, first), _bytes(code, second))
    return code.builder.bitcast(least, _WORDS)


@instruction(planes.moved_up, _PLANE, Vector)
def _moved_up(code: Code, plane: Any) -> Any:
    moved = code.shuffle(_bytes(code, plane), [LANES, *range(LANES - 1)])
    return code.builder.bitcast(moved, _WORDS)


@compiled(planes.write_misses)
def _write_misses(*_: Any) -> Any:
    def code(rows: Any, row: int, lists: Any, place: tuple[int, int], vertices: Any) -> None:
        """Each word of the edges makes a plane, of which the wanted lanes are kept."""
        start = lists.bounds[place[0]] + place[1]
        count = min(lists.bounds[place[0] + 1] - start, EDGES_IN_A_PLANE)
        lane, words = 0, lists.edges.words
        for index in range(words):
            wanted = word_at(vertices, index)
            if wanted:
                hits = of_byte(0)
                for edge in range(EDGES_IN_A_PLANE):
                    edge_row = row_of(lists, start + min(edge, count - 1))
                    hits = hits | in_lanes(lists.edges.data[edge_row * words + index], 1 << edge)
                _write_lanes(rows, row, lane, of_byte((1 << count) - 1) & ~hits, wanted)
                lane += popcount(wanted)

    return code


def _write_lanes(rows: Any, row: int, lane: int, plane: Any, wanted: int) -> None:
    """The wanted lanes of a plane, side by side from one lane of a row on."""


@compiled(_write_lanes)
def _compile_write_lanes(*_: Any) -> Any:
    def one_by_one(rows: Any, row: int, lane: int, plane: Any, wanted: int) -> None:
        rows[row + 1] = plane
        while wanted:
            _set_lane(rows, row, lane, lane_of(rows, row + 1, first_bit(wanted)))
            lane, wanted = lane + 1, wanted & wanted - 1

    def at_once(rows: Any, row: int, lane: int, plane: Any, wanted: int) -> None:
        _write_packed(rows, row, lane, plane, wanted)

    return at_once if has_feature("avx512vbmi2") else one_by_one


def _write_packed(rows: Any, row: int, lane: int, plane: Any, wanted: int) -> None: ...


@instruction(_write_packed, types.none, *_LANE, Vector, types.Integer)
def _emit_packed(code: Code, rows: Any, row: Any, lane: Any, plane: Any, wanted: Any) -> Any:
    lanes, flags = _bytes(code, plane), code.builder.bitcast(wanted, _FLAGS)
    packed = code.call("llvm.x86.avx512.mask.compress.v64i8", _BYTES, lanes, lanes, flags)
    target = code.builder.bitcast(_address(code, rows, row, lane), _BYTES.as_pointer())
    code.builder.store(packed, target, align=1)
    return code.context.get_dummy_value()


def _set_lane(rows: Any, row: int, lane: int, byte: int) -> None: ...


@instruction(_set_lane, types.none, *_LANE, types.Integer)
def _emit_set_lane(code: Code, rows: Any, row: Any, lane: Any, byte: Any) -> Any:
    code.builder.store(code.builder.trunc(byte, _BYTE), _address(code, rows, row, lane))
    return code.context.get_dummy_value()
