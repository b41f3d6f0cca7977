"""A node of the search for minimal hitting sets, restated over its own candidates alone.

Most nodes lie where few edges are unhit and few candidates are left. Numbered afresh, those fit
in one word, and their edges in a few planes (`runtime/planes.py`). So the nodes below cost the
same however wide the hypergraph is. `small_search.py` searches them.
"""

from typing import NamedTuple

import numpy as np

from csp_vs.learner.kernels.shape import Shape
from csp_vs.learner.kernels.tree import NODE_WORK, Tree
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.edge_lists import length, total_length
from csp_vs.runtime.instructions import (
    Pointer,
    bit,
    helper,
    pointer,
)
from csp_vs.runtime.planes import (
    EDGES_IN_A_PLANE,
    LANES,
    PLANE_WIDTH,
    in_lanes,
    moved_up,
    nonzero,
    of_byte,
    write_misses,
)
from csp_vs.runtime.vertex_sets import (
    SPOILT_ROWS,
    SetRows,
    VertexSet,
    Width,
    below,
    lowest,
    set_rows,
    size,
    write_each,
)

#: Planes are not packed as their edges thin out, so they pay only for the last few levels.
_MOST_UNHIT, _MOST_PLANES = 2 * EDGES_IN_A_PLANE, 64
#: Each level hits an edge, and adds a list of up to two planes.
LEVELS = _MOST_UNHIT + 1
_PLANES_IN_A_NODE = _MOST_PLANES + 2 * LEVELS
_ONE_WORD = (0,)
#: The rows of `Part.planes`. Two hold the root's unhit edges as any plane does. In the next two,
#: a vertex's byte has those of them that it hits and its parent does not. The nodes' rows follow.
MISSES, FIRST_HITS, _NODES = 0, 2, 4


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
            bits.aligned_rows(_NODES + (LEVELS + 1) * _PLANES_IN_A_NODE, len(PLANE_WIDTH)),
            np.empty(_PLANES_IN_A_NODE, np.int64),
            np.empty((_MOST_UNHIT, 1), np.int64),
            bits.aligned_rows(LANES + SPOILT_ROWS, words),
            np.empty((LEVELS * LANES, 1), np.int64),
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
    #: For each level and branch, the child's candidates.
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
def plant(part: Part, tree: Tree, shape: Shape, depth: int, candidates: VertexSet) -> int:
    """Make a node of the tree, with these candidates, the root of the part. Gives the work done."""
    lists, unhit, planes = tree.lists, tree.first_list[depth], part.planes
    write_each(part.originals, 0, below(tree.width, 0), candidates)
    part.candidates[depth] = below(_ONE_WORD, size(candidates))
    part.unhit[depth] = (1 << length(lists, unhit)) - 1
    write_misses(planes, MISSES, lists, (unhit, 0), candidates)
    if length(lists, unhit) > EDGES_IN_A_PLANE:
        write_misses(planes, MISSES + 1, lists, (unhit, EDGES_IN_A_PLANE), candidates)

    # In each chain the candidates are the loosest of the vertices that hit more unhit edges than
    # their parent. So the candidate before one hits the same unhit edges as its parent does.
    roots = in_lanes(_first_in_their_chains(part, shape, size(candidates)), 255)
    for half in range(2):
        misses = planes[MISSES + half]
        planes[FIRST_HITS + half] = ~misses & (moved_up(misses) | roots)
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
    return end * NODE_WORK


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
