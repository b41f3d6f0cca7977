"""Planes: up to 8 edges held by vertex, as a byte for each of up to 64 vertices.

Interpreted, a plane is a Python integer. Compiled, it is a set of 8 words, which with AVX-512 is
one register. So it has the operators `&`, `|` and `~`, and lies in `set_rows` of `PLANE_WIDTH`.
Each function here is the meaning of an operation, and `lowering/planes.py` gives the machine code.
"""

from csp_vs.runtime.bits import elements
from csp_vs.runtime.edge_lists import EdgeLists
from csp_vs.runtime.vertex_sets import SetRows, VertexSet

Plane = int
EDGES_IN_A_PLANE, LANES = 8, 64
PLANE_WIDTH = (0,) * 8

_ALL = (1 << 8 * LANES) - 1
_ONES = _ALL // 255
_AS_DIGIT = b"0" + b"1" * 255


def _bytes(plane: Plane) -> bytes:
    return (plane & _ALL).to_bytes(LANES, "little")


def write_misses(
    planes: SetRows, row: int, lists: EdgeLists, place: tuple[int, int], vertices: VertexSet
) -> None:
    """A plane for the edges from an index on in a list. `place` is the list and the index.

    Bit i of byte j says that the i-th edge misses the j-th of the vertices. Bits past the last
    edge are 0. Bytes past the last vertex may hold anything, and so may the next row.
    """
    (number, start), chosen = place, list(elements(vertices))
    planes[row] = sum(
        int.from_bytes([~edge >> vertex & 1 for vertex in chosen], "little") << index
        for index, edge in enumerate(lists[number][start : start + EDGES_IN_A_PLANE])
    )


def lane_of(planes: SetRows, row: int, lane: int) -> int:
    return planes[row] >> 8 * lane & 255


def of_byte(byte: int) -> Plane:
    """The low byte of a number, in every lane."""
    return (byte & 255) * _ONES


def of_flag(flag: int) -> Plane:
    """All ones for -1, and none for 0."""
    return flag


def in_lanes(lanes: int, byte: int) -> Plane:
    """The byte in each lane whose bit is set in a word, and 0 in the others."""
    return sum(byte << 8 * lane for lane in range(LANES) if lanes >> lane & 1)


def nonzero(plane: Plane) -> VertexSet:
    """The set, in one word, of the lanes that are not 0."""
    return int(_bytes(plane).translate(_AS_DIGIT)[::-1], 2)


def lesser(first: Plane, second: Plane) -> Plane:
    """The lesser byte of each lane, which is 0 if either is."""
    return int.from_bytes(bytes(map(min, _bytes(first), _bytes(second))), "little")


def moved_up(plane: Plane) -> Plane:
    """Each byte in the next lane."""
    return plane << 8
