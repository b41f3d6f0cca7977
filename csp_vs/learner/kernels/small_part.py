"""The last levels of the search for minimal hitting sets, by vertex and not by edge.

Most nodes lie where few edges are unhit and few candidates are left. From such a node on, the
candidates are numbered afresh, so they fit in one word however wide the hypergraph is, and the
edges are held in planes (`runtime/planes.py`). A vertex's byte then says which edges it misses.
To keep those is one AND, and the vertices common to a list are the bytes that are 0.

The invariant is that of `mmcs.py`. A visit works out all the node's children without building
their lists, and reports their last vertices. Only a child that has children itself is a branch.
"""

from typing import NamedTuple

import numpy as np

from csp_vs.learner.kernels.shape import Output, Shape
from csp_vs.learner.kernels.tree import NODE_WORK, Tree, walk_of
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.edge_lists import length, total_length
from csp_vs.runtime.instructions import (
    Pointer,
    bit,
    first_bit,
    helper,
    invariant,
    not_unrolled,
    pointer,
)
from csp_vs.runtime.planes import (
    EDGES_IN_A_PLANE,
    LANES,
    PLANE_WIDTH,
    Plane,
    in_lanes,
    lane_of,
    lesser,
    moved_up,
    nonzero,
    of_byte,
    of_flag,
    write_misses,
)
from csp_vs.runtime.vertex_sets import (
    SPOILT_ROWS,
    SetRows,
    VertexSet,
    Width,
    below,
    is_empty,
    lowest,
    set_rows,
    size,
    without_lowest,
    write_each,
    write_unions,
)

#: Planes are not packed as their edges thin out, so they pay only for the last few levels.
_MOST_UNHIT, _MOST_PLANES = 2 * EDGES_IN_A_PLANE, 64
#: Each level hits an edge, and adds a list of up to two planes.
_LEVELS = _MOST_UNHIT + 1
_PLANES_IN_A_NODE = _MOST_PLANES + 2 * _LEVELS
#: The most sets that one visit reports.
MOST_IN_A_VISIT = LANES * LANES
_ONE_WORD = (0,)
#: The rows of `Part.planes`. Two hold the root's unhit edges as any plane does. In the next two,
#: a vertex's byte has those of them that it hits and its parent does not. The nodes' rows follow.
_MISSES, _FIRST_HITS, _NODES = 0, 2, 4


class PartArrays(NamedTuple):
    """The memory of a `Part`, as Python hands it to a kernel."""

    planes: Words
    goes_on: Ints
    edges: Words
    originals: Words
    offspring: Words
    sets: Words
    numbers: Ints

    @classmethod
    def of(cls, depths: int, words: int) -> "PartArrays":
        return cls(
            bits.aligned_rows(_NODES + (_LEVELS + 1) * _PLANES_IN_A_NODE, len(PLANE_WIDTH)),
            np.empty(_PLANES_IN_A_NODE, np.int64),
            np.empty((_MOST_UNHIT, 1), np.int64),
            bits.aligned_rows(LANES + SPOILT_ROWS, words),
            np.empty((depths * LANES, 1), np.int64),
            np.empty((2, depths, 1), np.int64),
            np.empty((2, depths + 1), np.int64),
        )


class Part(NamedTuple):
    """As a `Tree`, with its depths. Only `chosen` and `originals` are in the old numbers."""

    width: Width
    chosen: SetRows
    candidates: SetRows
    branches: SetRows
    replayed: Pointer
    #: By depth: a bit for each of the root's unhit edges that still is.
    unhit: Pointer
    #: A node's critical edges are the planes from its own `first_plane` up to its child's.
    first_plane: Pointer
    planes: SetRows
    #: For each place among a node's planes: -1 if that plane's list goes on in the next, or 0.
    goes_on: Pointer
    #: The root's unhit edges as sets.
    edges: SetRows
    #: For each vertex, the set of the vertex that it stands for.
    originals: SetRows
    #: For each depth and branch, the child's candidates.
    offspring: SetRows


@helper
def part_of(tree: Tree, given: PartArrays) -> Part:
    return Part(
        _ONE_WORD,
        tree.chosen,
        set_rows(_ONE_WORD, given.sets[0]),
        set_rows(_ONE_WORD, given.sets[1]),
        tree.replayed,
        pointer(given.numbers[0]),
        pointer(given.numbers[1]),
        set_rows(PLANE_WIDTH, given.planes),
        pointer(given.goes_on),
        set_rows(_ONE_WORD, given.edges),
        set_rows(tree.width, given.originals),
        set_rows(_ONE_WORD, given.offspring),
    )


@helper
def is_small(tree: Tree, shape: Shape, depth: int, candidates: VertexSet) -> bool:
    first, stop = tree.first_list[depth], tree.first_list[depth + 1]
    if length(tree.lists, first) > _MOST_UNHIT or size(candidates) > LANES:
        return False
    planes: int = total_length(tree.lists, first, stop) // EDGES_IN_A_PLANE + stop - first
    return planes <= _MOST_PLANES and not (shape.is_capped or shape.has_forks)


@helper
def plant(part: Part, tree: Tree, shape: Shape, depth: int, candidates: VertexSet) -> None:
    """Make a node of the tree, which has these candidates in all, the root of the part."""
    lists, unhit, planes = tree.lists, tree.first_list[depth], part.planes
    write_each(part.originals, 0, below(tree.width, 0), candidates)
    part.candidates[depth] = below(_ONE_WORD, size(candidates))
    part.unhit[depth] = (1 << length(lists, unhit)) - 1
    write_misses(planes, _MISSES, lists, (unhit, 0), candidates)
    if length(lists, unhit) > EDGES_IN_A_PLANE:
        write_misses(planes, _MISSES + 1, lists, (unhit, EDGES_IN_A_PLANE), candidates)

    # In each chain the candidates are the loosest of the vertices that hit more unhit edges than
    # their parent. So the candidate before one hits the same unhit edges as its parent does.
    roots = in_lanes(_first_in_their_chains(part, shape, size(candidates)), 255)
    for half in range(2):
        misses = planes[_MISSES + half]
        planes[_FIRST_HITS + half] = ~misses & (moved_up(misses) | roots)
        for edge in range(EDGES_IN_A_PLANE):
            part.edges[half * EDGES_IN_A_PLANE + edge] = ~nonzero(misses & of_byte(1 << edge))

    end = part.first_plane[depth] = _NODES
    for critical in range(unhit + 1, tree.first_list[depth + 1]):
        for start in range(0, length(lists, critical), EDGES_IN_A_PLANE):
            write_misses(planes, end, lists, (critical, start), candidates)
            part.goes_on[end - _NODES] = -1
            end += 1
        part.goes_on[end - _NODES - 1] = 0
    part.first_plane[depth + 1] = end


@helper
def _first_in_their_chains(part: Part, shape: Shape, count: int) -> int:
    """A bit for each of the vertices that has no earlier one in its chain."""
    if not shape.has_chains:
        return -1
    previous, firsts = -1, 0
    for number in range(count):
        chain = shape.chain[lowest(part.originals[number])]
        previous, firsts = chain, firsts | bit(number) * (chain != previous)
    return firsts


@invariant
def _assert_invariant(part: Part, depth: int) -> None:
    start, in_list = part.first_plane[depth], 0
    for row in range(start, part.first_plane[depth + 1]):
        in_list |= part.planes[row]
        if not part.goes_on[row - start]:
            assert not part.candidates[depth] & ~nonzero(in_list)
            in_list = 0


@helper
def _visit(part: Part, output: Output, depth: int, found: int) -> int:
    _assert_invariant(part, depth)
    planes, unhit, candidates = part.planes, part.unhit[depth], part.candidates[depth]
    low, high = of_byte(unhit), of_byte(unhit >> EDGES_IN_A_PLANE)
    misses = planes[_MISSES] & low, planes[_MISSES + 1] & high
    first_hits = planes[_FIRST_HITS] & low, planes[_FIRST_HITS + 1] & high

    children, branches = _shortest(part, unhit, candidates), below(_ONE_WORD, 0)
    while not is_empty(children):
        vertex = lowest(children)
        picked, children = children & ~without_lowest(children), without_lowest(children)
        candidates = candidates & ~picked

        own = _among_edges_of(planes, _FIRST_HITS, vertex, misses)
        kept = candidates & nonzero(_missed_in_each_list(part, depth, vertex, own))
        kept = kept & nonzero(_among_edges_of(planes, _MISSES, vertex, first_hits))
        unfinished = nonzero(_among_edges_of(planes, _MISSES, vertex, misses))
        last, kept = kept & ~unfinished, kept & unfinished
        if output.is_written:
            chosen = part.chosen[depth] | part.originals[vertex]
            write_unions(output.rows, found, chosen, part.originals, last)
        found += size(last)

        # Any other set needs two more vertices.
        part.offspring[depth * LANES + vertex] = kept
        branches = branches | (picked if size(kept) >= 2 else below(_ONE_WORD, 0))
    part.branches[depth] = branches
    return found


@helper
def _shortest(part: Part, unhit: int, candidates: VertexSet) -> VertexSet:
    """An edge's size goes in the high bits of a key and its number in the low: the least wins."""
    best = 1 << 62
    while unhit:
        edge = first_bit(unhit)
        best, unhit = min(best, size(part.edges[edge] & candidates) << 8 | edge), unhit & unhit - 1
    return part.edges[best & 255] & candidates


@helper
def _among_edges_of(planes: SetRows, row: int, vertex: int, halves: tuple[Plane, Plane]) -> Plane:
    """The two halves, cut down to the edges that a vertex has in two rows, as one plane."""
    low, high = of_byte(lane_of(planes, row, vertex)), of_byte(lane_of(planes, row + 1, vertex))
    return halves[0] & low | halves[1] & high


@helper
def _missed_in_each_list(part: Part, depth: int, vertex: int, in_each: Plane) -> Plane:
    """Clear each lane that, with the vertex, would hit all the critical edges of a chosen one.

    There is one loop over all the planes, since where each list ends is hard to predict.
    """
    start, in_list, goes_on = part.first_plane[depth], of_flag(0), of_flag(0)
    for row in range(start, part.first_plane[depth + 1]):
        not_unrolled()
        in_list = in_list & goes_on | _kept(part.planes, row, vertex)
        goes_on = of_flag(part.goes_on[row - start])
        in_each = lesser(in_each, in_list | goes_on)
    return in_each


@helper
def _kept(planes: SetRows, row: int, vertex: int) -> Plane:
    """The edges of a plane that miss the vertex."""
    return planes[row] & of_byte(lane_of(planes, row, vertex))


@helper
def _descend(part: Part, output: Output, depth: int, vertex: int) -> bool:
    planes, unhit = part.planes, part.unhit[depth]
    child = end = part.first_plane[depth + 1]
    for row in range(part.first_plane[depth], child):
        not_unrolled()
        planes[end], end = _kept(planes, row, vertex), end + 1

    # The vertex's own list comes last, so the others keep their places. Empty planes are left out.
    own = unhit & _edges_of(planes, _FIRST_HITS, vertex)
    low, high = own & 255, own >> EDGES_IN_A_PLANE
    planes[end], part.goes_on[end - child] = planes[_MISSES] & of_byte(low), -int(high != 0)
    end += low != 0
    planes[end], part.goes_on[end - child] = planes[_MISSES + 1] & of_byte(high), 0
    part.first_plane[depth + 2] = end + (high != 0)

    part.unhit[depth + 1] = unhit & _edges_of(planes, _MISSES, vertex)
    part.chosen[depth + 1] = part.chosen[depth] | part.originals[vertex]
    part.candidates[depth + 1] = part.offspring[depth * LANES + vertex]
    return True


@helper
def _edges_of(planes: SetRows, row: int, vertex: int) -> int:
    return lane_of(planes, row, vertex) | lane_of(planes, row + 1, vertex) << EDGES_IN_A_PLANE


@helper
def _cost(part: Part, depth: int) -> int:
    planes: int = part.first_plane[depth + 1] - part.first_plane[depth]
    return 2 * (planes + NODE_WORK)


search_part = walk_of(_visit, _descend, _cost)
