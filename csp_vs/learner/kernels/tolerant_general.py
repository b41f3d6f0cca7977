"""G of a tolerant space: the minimal sets that miss at most N negatives and at least P positives.

This is `mmcs.py` with one more list. A positive row is an edge too, of the vertices that reject
it, so the rows that a set covers are the edges that it misses. A node's lists are the covered
positives, the covered (unhit) negatives, and the critical negatives of each chosen vertex.

Invariant: more than N negatives are unhit, every chosen vertex has a critical edge, and choosing
any single candidate would leave it one, and would leave at least P positives.
"""

from typing import NamedTuple

from csp_vs.learner.kernels.chains import first_to_hit
from csp_vs.learner.kernels.shape import (
    Output,
    Shape,
    ShapeArrays,
    loosest,
    output_to,
    parent_of,
    report_each,
    shape_of,
)
from csp_vs.learner.kernels.size_cap import within_cap
from csp_vs.learner.kernels.thresholds import frequent, needed_to_hit
from csp_vs.learner.kernels.tree import Tree, depth_first
from csp_vs.model.tolerance import Thresholds
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.edge_lists import count_missing, in_at_most, keep_meeting, keep_missing, length
from csp_vs.runtime.instructions import Pointer, helper, pointer
from csp_vs.runtime.vertex_sets import (
    SetRows,
    VertexSet,
    is_empty,
    only,
    set_rows,
    without_lowest,
)


class State(NamedTuple):
    shape: Shape
    output: Output
    thresholds: Thresholds
    #: By depth: the vertices that would leave at most N negatives unhit.
    sufficient: SetRows
    spare: Pointer


@helper
def _begin(tree: Tree, given: tuple[ShapeArrays, Words, Words, Thresholds, Ints]) -> State:
    shape, out, spare_sets, thresholds, spare = given
    width = tree.width
    state = State(
        shape_of(width, shape),
        output_to(width, out),
        thresholds,
        set_rows(width, spare_sets[0]),
        pointer(spare),
    )
    tree.candidates[0] = frequent(tree, 0, thresholds, state.shape.everything)
    state.sufficient[0] = _sufficient(tree, state, 1)
    return state


@helper
def _sufficient(tree: Tree, state: State, unhit: int) -> VertexSet:
    too_few = length(tree.lists, unhit) - state.thresholds.max_negatives - 1
    everything = state.shape.everything
    return everything & ~in_at_most(tree.lists, unhit, too_few, everything)


@helper
def _visit(tree: Tree, state: State, depth: int, found: int) -> int:
    shape, unhit = state.shape, tree.first_list[depth] + 1
    excused = state.thresholds.max_negatives
    candidates, sufficient = tree.candidates[depth], state.sufficient[depth]
    if shape.is_capped:
        candidates = within_cap(tree, shape, depth, unhit, excused, sufficient)

    last = candidates & loosest(tree.width, shape, sufficient)
    if excused:
        last = _leaving_all_needed(tree, depth, last, excused)
    found = report_each(state.output, found, tree.chosen[depth], last)

    candidates = candidates & ~sufficient
    branches = candidates
    if not is_empty(candidates):
        branches = needed_to_hit(tree, unhit, excused, candidates, state.spare)
    tree.branches[depth], tree.candidates[depth] = branches, candidates & ~branches
    return found


@helper
def _leaving_all_needed(tree: Tree, depth: int, last: VertexSet, excused: int) -> VertexSet:
    """The last vertices with which loosening any chosen vertex would let in too many negatives."""
    unhit, kept = tree.first_list[depth] + 1, last
    while not is_empty(last):
        vertex = last & ~without_lowest(last)
        still_excused = excused - count_missing(tree.lists, unhit, vertex)
        for critical in range(unhit + 1, tree.first_list[depth + 1]):
            if count_missing(tree.lists, critical, vertex) <= still_excused:
                kept = kept & ~vertex
                break
        last = last & ~vertex
    return kept


@helper
def _descend(tree: Tree, state: State, depth: int, vertex: int) -> bool:
    lists, shape, excused = tree.lists, state.shape, state.thresholds.max_negatives
    positives, child = tree.first_list[depth], tree.first_list[depth + 1]
    unhit, picked = positives + 1, only(tree.width, vertex)

    # Most nodes end here, so the positives come first.
    keep_missing(lists, positives, child, picked)
    candidates = tree.candidates[depth] | tree.branches[depth]
    candidates = frequent(tree, child, state.thresholds, candidates)
    if is_empty(candidates):
        return False

    rest = keep_missing(lists, unhit, child + 1, picked)
    candidates = candidates & rest.union
    if count_missing(lists, child + 1, candidates) > excused:
        return False
    if shape.has_chains:
        candidates = candidates & first_to_hit(tree, shape, child + 1)

    critical = keep_meeting(lists, unhit, child + 2, picked, parent_of(tree.width, shape, vertex))
    candidates, target = candidates & ~critical.common, child + 3
    for source in range(unhit + 1, child):
        if is_empty(candidates):
            return False
        # A vertex with more than N critical edges that no candidate hits is needed for good.
        if count_missing(lists, source, picked | candidates) <= excused:
            critical = keep_missing(lists, source, target, picked)
            candidates, target = candidates & ~critical.common, target + 1
    if is_empty(candidates):
        return False

    tree.chosen[depth + 1], tree.candidates[depth + 1] = tree.chosen[depth] | picked, candidates
    tree.first_list[depth + 2] = target
    state.sufficient[depth + 1] = _sufficient(tree, state, child + 1) if excused else rest.common
    return True


MINIMAL_FREQUENT_SETS = depth_first(_begin, _visit, _descend)
