"""The last levels of the search for minimal hitting sets, in a small part (`small_part.py`).

The invariant is that of `mmcs.py`, but edges are held by vertex. To keep those that a vertex misses
is to AND a plane with that vertex's byte. A lane that is then 0 is a vertex in all that are kept.

A visit works out all the node's children without building their lists, and reports their last
vertices. Most children end there. Only one that may have children itself becomes a branch.
"""

from csp_vs.learner.kernels.shape import Output
from csp_vs.learner.kernels.small_part import FIRST_HITS, LEVELS, MISSES, Part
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
    write_unions,
)

#: The most sets that one visit reports.
MOST_IN_A_VISIT = LANES * LANES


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
    misses, first_hits = _among(planes, MISSES, unhit), _among(planes, FIRST_HITS, unhit)
    nothing = below(part.width, 0)
    children, branches = _shortest(part, unhit, candidates), nothing
    while not is_empty(children):
        vertex = lowest(children)
        picked, children = children & ~without_lowest(children), without_lowest(children)
        candidates = candidates & ~picked

        # A candidate must leave a critical edge to this vertex, and to each chosen before it.
        own_critical = _cut_down(misses, planes, FIRST_HITS, vertex)
        kept = candidates & nonzero(_missed_in_each_list(part, depth, vertex, own_critical))
        # It needs one for itself too, among the edges that this vertex leaves unhit.
        kept = kept & nonzero(_cut_down(first_hits, planes, MISSES, vertex))
        # If it misses none of those, it completes a set.
        missing_some = nonzero(_cut_down(misses, planes, MISSES, vertex))
        last, kept = kept & ~missing_some, kept & missing_some
        if output.is_written:
            chosen = part.chosen[depth] | part.originals[vertex]
            write_unions(output.rows, found, chosen, part.originals, last)
        found += size(last)

        # Any other set needs two more vertices.
        part.offspring[_place_of_child(depth, vertex)] = kept
        branches = branches | (picked if size(kept) >= 2 else nothing)
    part.branches[depth] = branches
    return found


@helper
def _among(planes: SetRows, row: int, edges: int) -> tuple[Plane, Plane]:
    """Two planes of the root's unhit edges, with only those edges that have a bit in a number."""
    return planes[row] & of_byte(edges), planes[row + 1] & of_byte(edges >> EDGES_IN_A_PLANE)


@helper
def _cut_down(halves: tuple[Plane, Plane], planes: SetRows, row: int, vertex: int) -> Plane:
    """Two planes with only the edges that a vertex has in two rows, laid over each other."""
    low, high = of_byte(lane_of(planes, row, vertex)), of_byte(lane_of(planes, row + 1, vertex))
    return halves[0] & low | halves[1] & high


@helper
def _place_of_child(depth: int, vertex: int) -> int:
    return depth % LEVELS * LANES + vertex


@helper
def _shortest(part: Part, unhit: int, candidates: VertexSet) -> VertexSet:
    """An edge's size goes in the high bits of a key and its number in the low: the least wins."""
    best = 1 << 62
    while unhit:
        edge = first_bit(unhit)
        best, unhit = min(best, size(part.edges[edge] & candidates) << 8 | edge), unhit & unhit - 1
    return part.edges[best & 255] & candidates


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
    own = unhit & _edges_of(planes, FIRST_HITS, vertex)
    low, high = _among(planes, MISSES, own)
    has_low, has_high = int(own & 255 != 0), int(own >> EDGES_IN_A_PLANE != 0)
    planes[end], part.goes_on[end - child] = low, -has_high
    end += has_low
    planes[end], part.goes_on[end - child] = high, 0
    part.first_plane[depth + 2] = end + has_high

    part.unhit[depth + 1] = unhit & _edges_of(planes, MISSES, vertex)
    part.chosen[depth + 1] = part.chosen[depth] | part.originals[vertex]
    part.candidates[depth + 1] = part.offspring[_place_of_child(depth, vertex)]
    return True


@helper
def _edges_of(planes: SetRows, row: int, vertex: int) -> int:
    """A vertex's bytes in two rows, as one number."""
    return lane_of(planes, row, vertex) | lane_of(planes, row + 1, vertex) << EDGES_IN_A_PLANE


@helper
def _cost(part: Part, depth: int) -> int:
    """A branch is built, and then works out about two children."""
    planes: int = part.first_plane[depth + 1] - part.first_plane[depth]
    return 2 * (planes + NODE_WORK)


search_part = walk_of(_visit, _descend, _cost)
