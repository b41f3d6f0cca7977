"""Minimal hitting sets, after the MMCS algorithm.

Murakami and Uno, "Efficient algorithms for dualizing large-scale hypergraphs" (2014).

A node's first list is the edges that no chosen vertex hits: the paper's `uncov`. Each later
list is the edges that are *critical* for one chosen vertex: no other chosen vertex hits them,
and that vertex's parent would not.

Invariant: every chosen vertex has a critical edge, and would keep one if any single candidate
were chosen too. So, unlike in the paper, no set is ever tested for minimality.

The last levels, where most nodes are, are handed over to `last_levels.py`.
"""

from functools import reduce
from operator import and_
from typing import NamedTuple

from csp_vs.learner.kernels.chains import first_to_hit, has_many_bounds, without_redundant_bounds
from csp_vs.learner.kernels.last_levels import search_last_levels
from csp_vs.learner.kernels.shape import (
    Output,
    Shape,
    ShapeArrays,
    loosest,
    output_to,
    parent_of,
    report,
    report_each,
    shape_of,
)
from csp_vs.learner.kernels.size_cap import within_cap
from csp_vs.learner.kernels.subproblem import (
    Subproblem,
    SubproblemArrays,
    is_small,
    renumber,
    subproblem_of,
)
from csp_vs.learner.kernels.tree import Place, Tree, WalkState, depth_first
from csp_vs.runtime.bits import Words
from csp_vs.runtime.edge_lists import (
    count_missing,
    edge_at,
    keep_meeting,
    keep_missing,
    length,
    shortest,
)
from csp_vs.runtime.instructions import helper, invariant
from csp_vs.runtime.vertex_sets import (
    SetRows,
    VertexSet,
    below,
    is_empty,
    lowest,
    meets,
    only,
    set_rows,
    size,
)

#: With fewer unhit edges than this, looking for more forced vertices costs more than it saves.
_FORCING_EDGES = 24
#: Any edge will do to branch on. If a list starts with a pair, only this many are looked at.
_LEADING_EDGES = 1024


class State(NamedTuple):
    shape: Shape
    output: Output
    #: By depth: the vertices in every unhit edge, and those that must be chosen together.
    in_all_unhit: SetRows
    forced: SetRows
    sub: Subproblem


@invariant
def _assert_invariant(tree: Tree, depth: int) -> None:
    unhit, chosen, candidates = tree.first_list[depth], tree.chosen[depth], tree.candidates[depth]
    assert not chosen & candidates
    assert not any(edge & chosen for edge in tree.lists[unhit])
    for number in range(unhit + 1, tree.first_list[depth + 1]):
        critical = tree.lists[number]
        assert critical and all((edge & chosen).bit_count() == 1 for edge in critical)
        assert not reduce(and_, critical) & candidates


@helper
def _begin(tree: Tree, given: tuple[ShapeArrays, Words, Words, SubproblemArrays]) -> State:
    shape, out, spare_sets, sub = given
    width = tree.width
    state = State(
        shape_of(width, shape),
        output_to(width, out),
        set_rows(width, spare_sets[0]),
        set_rows(width, spare_sets[1]),
        subproblem_of(tree, sub),
    )
    tree.candidates[0] = state.shape.everything
    state.in_all_unhit[0] = keep_missing(tree.lists, 0, 1, below(width, 0)).common
    return state


@helper
def _visit(tree: Tree, state: State, depth: int, found: int) -> int:
    shape, unhit, nothing = state.shape, tree.first_list[depth], below(tree.width, 0)
    _assert_invariant(tree, depth)
    tree.branches[depth] = state.forced[depth] = nothing
    if length(tree.lists, unhit) == 0:
        return report(state.output, found, tree.chosen[depth])
    candidates, in_all = tree.candidates[depth], state.in_all_unhit[depth]
    if shape.is_capped:
        candidates = within_cap(tree, shape, depth, unhit, 0, in_all)

    # A candidate in every unhit edge completes a set, unless its parent would do as well.
    last = candidates & loosest(tree.width, shape, in_all & shape.everything)
    found = report_each(state.output, found, tree.chosen[depth], last)
    candidates = candidates & ~in_all
    if size(candidates) < 2:
        return found

    # Any other set needs two more vertices, and hits the edge that has the fewest candidates.
    branches = shortest(tree.lists, unhit, candidates, _worth_a_look(tree, unhit, candidates))
    if length(tree.lists, unhit) > _FORCING_EDGES and size(branches) == 1 and not shape.is_capped:
        forced = _sole_candidates(tree, unhit, candidates) & shape.roots
        if not is_empty(forced):
            state.forced[depth], branches = forced, only(tree.width, lowest(forced))
    tree.branches[depth], tree.candidates[depth] = branches, candidates & ~branches
    return found


@helper
def _worth_a_look(tree: Tree, unhit: int, candidates: VertexSet) -> int:
    """Among how many edges to seek the shortest."""
    edges = length(tree.lists, unhit)
    if edges > _LEADING_EDGES and size(edge_at(tree.lists, unhit, 0) & candidates) <= 2:
        return _LEADING_EDGES
    return edges


@helper
def _sole_candidates(tree: Tree, unhit: int, candidates: VertexSet) -> VertexSet:
    """On sparse problems hundreds are forced at once, and a level for each would cost a pass."""
    forced = below(tree.width, 0)
    for index in range(length(tree.lists, unhit)):
        edge = edge_at(tree.lists, unhit, index) & candidates
        if size(edge) == 1:
            forced = forced | edge
    return forced


@helper
def _descend(tree: Tree, state: State, depth: int, vertex: int) -> bool:
    lists, shape = tree.lists, state.shape
    unhit, child = tree.first_list[depth], tree.first_list[depth + 1]
    picked = only(tree.width, vertex) | state.forced[depth]
    # Later branches stay candidates and earlier ones do not, so no set is found twice.
    candidates = (tree.candidates[depth] | tree.branches[depth]) & ~picked

    rest = keep_missing(lists, unhit, child, picked)
    candidates = candidates & rest.union
    parent, target = parent_of(tree.width, shape, vertex), child + 1
    if shape.has_chains:
        candidates = candidates & first_to_hit(tree, shape, child)
        if is_empty(state.forced[depth]) and has_many_bounds(tree, shape, child, candidates):
            # The fewer the candidates, the more edges can go. This list is written again below.
            candidates = candidates & ~keep_meeting(lists, unhit, target, picked, parent).common
            candidates = without_redundant_bounds(tree, shape, child, candidates)

    # A forced vertex needs no list: the edge that forced it is critical for good.
    if is_empty(state.forced[depth]):
        critical = keep_meeting(lists, unhit, target, picked, parent)
        if critical.length == 0:
            return False
        candidates, target = candidates & ~critical.common, target + 1

    # Earlier vertices lose the critical edges that the new one hits.
    for source in range(unhit + 1, child):
        # An edge with no candidate is critical for good, so its list can go. Among long edges
        # that is too rare to be worth the look.
        if shape.is_sparse and _has_missing(tree, source, picked | candidates):
            continue
        critical = keep_missing(lists, source, target, picked)
        if critical.length == 0:
            return False
        candidates, target = candidates & ~critical.common, target + 1
    if is_empty(candidates) and rest.length > 0:
        return False

    tree.chosen[depth + 1], tree.candidates[depth + 1] = tree.chosen[depth] | picked, candidates
    tree.first_list[depth + 2], state.in_all_unhit[depth + 1] = target, rest.common
    return True


@helper
def _has_missing(tree: Tree, number: int, vertices: VertexSet) -> bool:
    """The shortest edges come first, so the first often spares a pass over a long list."""
    if not meets(edge_at(tree.lists, number, 0), vertices):
        return True
    return count_missing(tree.lists, number, vertices) > 0


@helper
def _hand_over(tree: Tree, state: State, place: Place, depth: int, so_far: WalkState) -> WalkState:
    """The node's last vertices are reported and no longer candidates, so none is found twice."""
    branches = tree.branches[depth]
    candidates = tree.candidates[depth] | branches
    if is_empty(branches) or not is_small(tree, state.shape, depth, candidates):
        return so_far
    tree.branches[depth] = below(tree.width, 0)
    work = so_far.work + renumber(state.sub, tree, state.shape, depth, candidates)
    so_far = WalkState(so_far.status, so_far.found, work)
    return search_last_levels(state.sub, state.output, place, depth, so_far)


MINIMAL_HITTING_SETS = depth_first(_begin, _visit, _descend, _hand_over)
