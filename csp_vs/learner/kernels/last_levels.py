"""The last levels of the search for minimal hitting sets, below a node of `subproblem.py`.

The invariant is that of `mmcs.py`, but edges are held by vertex. To keep those that a vertex misses
is to AND a plane with that vertex's byte. A lane that is then 0 is a vertex in all that are kept.

A visit works out all the node's children without building their lists, and reports their last
vertices. Most children end there. Only one that may have children itself becomes a branch.
"""

from csp_vs.learner.kernels.shape import Output, report_unions
from csp_vs.learner.kernels.subproblem import FIRST_HITS, LEVELS, MISSES, Subproblem
from csp_vs.learner.kernels.tree import NODE_WORK, walk_of
from csp_vs.runtime.instructions import (
    first_bit,
    helper,
    invariant,
    not_unrolled,
)
from csp_vs.runtime.planes import (
    EDGES_IN_A_PLANE,
    LANES,
    Plane,
    lane_of,
    lesser,
    nonzero,
    of_byte,
    of_flag,
)
from csp_vs.runtime.vertex_sets import (
    SetRows,
    VertexSet,
    below,
    is_empty,
    lowest,
    size,
    without_lowest,
)

#: The most sets that one visit reports.
MOST_IN_A_VISIT = LANES * LANES


@invariant
def _assert_invariant(sub: Subproblem, depth: int) -> None:
    start, in_list = sub.first_plane[depth], 0
    for row in range(start, sub.first_plane[depth + 1]):
        in_list |= sub.planes[row]
        if not sub.goes_on[row - start]:
            assert not sub.candidates[depth] & ~nonzero(in_list)
            in_list = 0


@helper
def _visit(sub: Subproblem, output: Output, depth: int, found: int) -> int:
    _assert_invariant(sub, depth)
    planes, unhit, candidates = sub.planes, sub.unhit[depth], sub.candidates[depth]
    misses, first_hits = _among(planes, MISSES, unhit), _among(planes, FIRST_HITS, unhit)
    nothing = below(sub.width, 0)
    children, branches = _shortest(sub, unhit, candidates), nothing
    while not is_empty(children):
        vertex = lowest(children)
        picked, children = children & ~without_lowest(children), without_lowest(children)
        candidates = candidates & ~picked

        # A candidate must miss a critical edge of this vertex, and of each chosen before it.
        critical_for_vertex = _shared_with(misses, planes, FIRST_HITS, vertex)
        kept = candidates & nonzero(_missed_in_each_list(sub, depth, vertex, critical_for_vertex))
        # A candidate needs a critical edge of its own, among those that this vertex leaves unhit.
        critical_for_candidate = _shared_with(first_hits, planes, MISSES, vertex)
        kept = kept & nonzero(critical_for_candidate)
        # A candidate that leaves no edge unhit completes a set.
        leaving_some = nonzero(_shared_with(misses, planes, MISSES, vertex))
        last, kept = kept & ~leaving_some, kept & leaving_some
        chosen = sub.chosen[depth] | sub.originals[vertex]
        found = report_unions(output, found, chosen, sub.originals, last)

        # Any other set needs two more vertices.
        sub.offspring[_place_of_child(depth, vertex)] = kept
        branches = branches | (picked if size(kept) >= 2 else nothing)
    sub.branches[depth] = branches
    return found


@helper
def _among(planes: SetRows, row: int, edges: int) -> tuple[Plane, Plane]:
    """Two planes of the root's unhit edges, with only those edges that have a bit in a number."""
    return planes[row] & of_byte(edges), planes[row + 1] & of_byte(edges >> EDGES_IN_A_PLANE)


@helper
def _shared_with(halves: tuple[Plane, Plane], planes: SetRows, row: int, vertex: int) -> Plane:
    """For each lane, the edges that it has in the halves and that a vertex has in two rows.

    The halves are ORed together, since all that matters is whether a lane is 0.
    """
    low, high = of_byte(lane_of(planes, row, vertex)), of_byte(lane_of(planes, row + 1, vertex))
    return halves[0] & low | halves[1] & high


@helper
def _place_of_child(depth: int, vertex: int) -> int:
    """Depths count from the root of the tree, but a subproblem spans at most `LEVELS` of them."""
    return depth % LEVELS * LANES + vertex


@helper
def _shortest(sub: Subproblem, unhit: int, candidates: VertexSet) -> VertexSet:
    """The candidates in the unhit edge that has fewest."""
    # An edge's size goes in the high bits of a key and its number in the low: the least wins.
    best = 1 << 62
    while unhit:
        edge = first_bit(unhit)
        best, unhit = min(best, size(sub.edges[edge] & candidates) << 8 | edge), unhit & unhit - 1
    return sub.edges[best & 255] & candidates


@helper
def _missed_in_each_list(sub: Subproblem, depth: int, vertex: int, in_each: Plane) -> Plane:
    """Clear each lane that, with the vertex, would hit all the critical edges of a chosen one.

    There is one loop over all the planes, since where each list ends is hard to predict.
    """
    start, in_list, goes_on = sub.first_plane[depth], of_flag(0), of_flag(0)
    for row in range(start, sub.first_plane[depth + 1]):
        not_unrolled()
        in_list = in_list & goes_on | _kept(sub.planes, row, vertex)
        goes_on = of_flag(sub.goes_on[row - start])
        in_each = lesser(in_each, in_list | goes_on)
    return in_each


@helper
def _kept(planes: SetRows, row: int, vertex: int) -> Plane:
    """The edges of a plane that miss the vertex."""
    return planes[row] & of_byte(lane_of(planes, row, vertex))


@helper
def _descend(sub: Subproblem, output: Output, depth: int, vertex: int) -> bool:
    planes, unhit = sub.planes, sub.unhit[depth]
    child = end = sub.first_plane[depth + 1]
    for row in range(sub.first_plane[depth], child):
        not_unrolled()
        planes[end], end = _kept(planes, row, vertex), end + 1

    # The vertex's own list comes last, so the others keep their places in `goes_on`. To spare a
    # branch both of its planes are written, and one that is empty is then overwritten.
    own = unhit & _edges_of(planes, FIRST_HITS, vertex)
    low, high = _among(planes, MISSES, own)
    has_low, has_high = int(own & 255 != 0), int(own >> EDGES_IN_A_PLANE != 0)
    planes[end], sub.goes_on[end - child] = low, -has_high
    end += has_low
    planes[end], sub.goes_on[end - child] = high, 0
    sub.first_plane[depth + 2] = end + has_high

    sub.unhit[depth + 1] = unhit & _edges_of(planes, MISSES, vertex)
    sub.chosen[depth + 1] = sub.chosen[depth] | sub.originals[vertex]
    sub.candidates[depth + 1] = sub.offspring[_place_of_child(depth, vertex)]
    return True


@helper
def _edges_of(planes: SetRows, row: int, vertex: int) -> int:
    """A vertex's bytes in two rows, as one number."""
    return lane_of(planes, row, vertex) | lane_of(planes, row + 1, vertex) << EDGES_IN_A_PLANE


@helper
def _cost(sub: Subproblem, depth: int) -> int:
    """A branch is built, and then works out about two children."""
    planes: int = sub.first_plane[depth + 1] - sub.first_plane[depth]
    return 2 * (planes + NODE_WORK)


search_last_levels = walk_of(_visit, _descend, _cost)
