"""A node of the search for minimal hitting sets, restated over its own candidates alone.

Most nodes lie where few edges are unhit and few candidates are left. Numbered afresh, those fit
in one word, and their edges in a few planes (`runtime/planes.py`). Below such a node, only the
sets that are found have the width of the whole hypergraph. `last_levels.py` does the search.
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

#: Edges that are hit leave gaps in a plane, so planes pay only near the leaves.
_MOST_UNHIT, _MOST_PLANES = 2 * EDGES_IN_A_PLANE, 64
#: Each level hits an edge, and adds a list of up to two planes.
LEVELS = _MOST_UNHIT + 1
_PLANES_IN_A_NODE = _MOST_PLANES + 2 * LEVELS
_ONE_WORD = (0,)

# The rows of `Subproblem.planes`.
#: Two for the root's unhit edges. A vertex's bytes have those that it misses.
MISSES = 0
#: Two for the same edges. A vertex's bytes have those that it hits and its parent misses.
FIRST_HITS = 2
#: The rest are for the nodes' critical edges. A vertex's byte again has those that it misses.
_CRITICAL = 4


class Subproblem(NamedTuple):
    """Depths are those of the `Tree`. Only `chosen` and `originals` are in the old numbers."""

    width: Width
    chosen: SetRows
    #: Unlike in a `Tree`, these include the branches.
    candidates: SetRows
    branches: SetRows
    replayed: Pointer
    #: By depth: a bit for each of the root's unhit edges that is still unhit.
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


class SubproblemArrays(NamedTuple):
    """The memory of a `Subproblem`, as Python hands it to a kernel."""

    candidates: Words
    branches: Words
    unhit: Ints
    first_plane: Ints
    planes: Words
    goes_on: Ints
    edges: Words
    originals: Words
    offspring: Words

    @classmethod
    def of(cls, depths: int, words: int) -> "SubproblemArrays":
        planes = _CRITICAL + (LEVELS + 1) * _PLANES_IN_A_NODE
        return cls(
            candidates=np.empty((depths, 1), np.int64),
            branches=np.empty((depths, 1), np.int64),
            unhit=np.empty(depths, np.int64),
            first_plane=np.empty(depths + 1, np.int64),
            planes=bits.aligned_rows(planes, len(PLANE_WIDTH)),
            goes_on=np.empty(_PLANES_IN_A_NODE, np.int64),
            edges=np.empty((_MOST_UNHIT, 1), np.int64),
            originals=bits.aligned_rows(LANES + SPOILT_ROWS, words),
            offspring=np.empty((LEVELS * LANES, 1), np.int64),
        )


@helper
def subproblem_of(tree: Tree, given: SubproblemArrays) -> Subproblem:
    return Subproblem(
        _ONE_WORD,
        tree.chosen,
        set_rows(_ONE_WORD, given.candidates),
        set_rows(_ONE_WORD, given.branches),
        tree.replayed,
        pointer(given.unhit),
        pointer(given.first_plane),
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
    # A cap needs the vertices' attributes, and a fork their parents. A subproblem has neither.
    if shape.is_capped or shape.has_forks:
        return False
    planes: int = total_length(tree.lists, first, stop) // EDGES_IN_A_PLANE + stop - first
    return planes <= _MOST_PLANES


@helper
def renumber(sub: Subproblem, tree: Tree, shape: Shape, depth: int, candidates: VertexSet) -> int:
    """Make a node of the tree, with these candidates, the subproblem's root. Gives the work done.

    Planes are written in ascending order, since `write_misses` spoils the next row.
    """
    lists, unhit = tree.lists, tree.first_list[depth]
    write_each(sub.originals, 0, below(tree.width, 0), candidates)
    sub.candidates[depth] = below(_ONE_WORD, size(candidates))

    # With few edges the second plane is left as it is. Only the edges in `unhit` are ever read.
    sub.unhit[depth] = (1 << length(lists, unhit)) - 1
    write_misses(sub.planes, MISSES, lists, (unhit, 0), candidates)
    if length(lists, unhit) > EDGES_IN_A_PLANE:
        write_misses(sub.planes, MISSES + 1, lists, (unhit, EDGES_IN_A_PLANE), candidates)
    _derive_from_misses(sub, _first_in_their_chains(sub, shape, size(candidates)))

    end = sub.first_plane[depth] = _CRITICAL
    for critical in range(unhit + 1, tree.first_list[depth + 1]):
        for start in range(0, length(lists, critical), EDGES_IN_A_PLANE):
            write_misses(sub.planes, end, lists, (critical, start), candidates)
            sub.goes_on[end - _CRITICAL] = -1
            end += 1
        sub.goes_on[end - _CRITICAL - 1] = 0
    sub.first_plane[depth + 1] = end
    return end * NODE_WORK


@helper
def _derive_from_misses(sub: Subproblem, chain_starts: int) -> None:
    """The planes of `FIRST_HITS`, and the unhit edges as sets.

    A candidate's parent may have no lane. But of the vertices in a chain that hit more unhit edges
    than their parent, the search only ever rules out the tightest. So the parent hits the same
    unhit edges as the previous candidate in the chain or, if there is none, no unhit edge.
    """
    for half in range(2):
        misses = sub.planes[MISSES + half]
        parent_misses = moved_up(misses) | in_lanes(chain_starts, 255)
        sub.planes[FIRST_HITS + half] = parent_misses & ~misses
        for edge in range(EDGES_IN_A_PLANE):
            sub.edges[half * EDGES_IN_A_PLANE + edge] = ~nonzero(misses & of_byte(1 << edge))


@helper
def _first_in_their_chains(sub: Subproblem, shape: Shape, count: int) -> int:
    """A bit for each of the vertices that has no earlier one in its chain."""
    if not shape.has_chains:
        return -1
    previous, firsts = -1, 0
    for number in range(count):
        chain = shape.chain[lowest(sub.originals[number])]
        previous, firsts = chain, firsts | bit(number) * (chain != previous)
    return firsts
