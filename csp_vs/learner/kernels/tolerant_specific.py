"""S of a tolerant space: the maximal frequent sets that miss at most N negatives.

After LCM (Uno, Kiyomi and Arimura, 2004). A set is *frequent* if it misses at least P positives,
and *closed* if it has every vertex that all of those miss. A node's lists are the covered
positives and the covered negatives. The vertices come in ascending order of frequency.

Invariant: the chosen set is frequent and closed, and so is reached by one path only. The
results below a node are those that add candidates only. Nothing found is remembered.
"""

from typing import NamedTuple

from csp_vs.learner.kernels.shape import Output, ShapeArrays, output_to, report, shape_of
from csp_vs.learner.kernels.thresholds import frequent, needed_to_hit
from csp_vs.learner.kernels.tree import Tree, depth_first
from csp_vs.model.tolerance import Thresholds
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.edge_lists import count_missing, keep_missing, length
from csp_vs.runtime.instructions import Pointer, helper, pointer
from csp_vs.runtime.vertex_sets import (
    SetRows,
    VertexSet,
    below,
    highest,
    is_empty,
    meets,
    only,
    set_rows,
    size,
)


class State(NamedTuple):
    output: Output
    thresholds: Thresholds
    #: By depth: the frequent vertices that earlier branches have dealt with, and the candidates
    #: as they were before any branch was taken.
    excluded: SetRows
    at_first: SetRows
    spare: Pointer


@helper
def _begin(tree: Tree, given: tuple[ShapeArrays, Words, Words, Thresholds, Ints]) -> State:
    shape, out, spare_sets, thresholds, spare = given
    width = tree.width
    excluded, at_first = set_rows(width, spare_sets[0]), set_rows(width, spare_sets[1])
    everything = shape_of(width, shape).everything
    # The root is the closure of the empty set, and its lists follow the two that were given.
    rejecting_some = keep_missing(tree.lists, 0, 2, below(width, 0)).union
    tree.chosen[0] = everything & ~rejecting_some
    keep_missing(tree.lists, 1, 3, tree.chosen[0])
    tree.first_list[0], tree.first_list[1] = 2, 4
    tree.candidates[0] = frequent(tree, 0, thresholds, rejecting_some)
    excluded[0] = below(width, 0)
    return State(output_to(width, out), thresholds, excluded, at_first, pointer(spare))


@helper
def _visit(tree: Tree, state: State, depth: int, found: int) -> int:
    unhit, excused = tree.first_list[depth] + 1, state.thresholds.max_negatives
    candidates = state.at_first[depth] = tree.candidates[depth]

    # Any result but one maximal set has a candidate outside that set.
    pivot = _grown(tree, state, depth)
    branches = candidates & ~pivot
    is_result = not meets(pivot, state.excluded[depth])
    # While too many negatives are covered, any result also has a candidate that rejects one.
    if length(tree.lists, unhit) > excused:
        rejecting = needed_to_hit(tree, unhit, excused, candidates, state.spare)
        if size(rejecting) < size(branches):
            branches, is_result = rejecting, False
    if is_result and count_missing(tree.lists, unhit, pivot) <= excused:
        found = report(state.output, found, tree.chosen[depth] | pivot)
    tree.branches[depth], tree.candidates[depth] = branches, candidates & ~branches
    return found


@helper
def _grown(tree: Tree, state: State, depth: int) -> VertexSet:
    """Vertices that make the chosen set maximal. The most frequent go first, to make them many."""
    added, positives = below(tree.width, 0), tree.first_list[depth]
    untried = tree.candidates[depth] | state.excluded[depth]
    while not is_empty(untried):
        vertex = only(tree.width, highest(untried))
        untried = untried & ~vertex
        if count_missing(tree.lists, positives, added | vertex) >= state.thresholds.min_positives:
            added = added | vertex
    return added


@helper
def _descend(tree: Tree, state: State, depth: int, vertex: int) -> bool:
    lists, positives, child = tree.lists, tree.first_list[depth], tree.first_list[depth + 1]
    picked = only(tree.width, vertex)
    open_vertices = tree.candidates[depth] | tree.branches[depth] | picked
    excluded = state.excluded[depth] | state.at_first[depth] & ~open_vertices

    rejecting_some = keep_missing(lists, positives, child, picked).union
    if meets(excluded, ~rejecting_some):
        return False
    closure = open_vertices & ~rejecting_some
    still_frequent = frequent(tree, child, state.thresholds, rejecting_some)
    candidates = open_vertices & still_frequent
    if count_missing(lists, positives + 1, closure | candidates) > state.thresholds.max_negatives:
        return False
    keep_missing(lists, positives + 1, child + 1, closure)

    tree.chosen[depth + 1], tree.candidates[depth + 1] = tree.chosen[depth] | closure, candidates
    tree.first_list[depth + 2], state.excluded[depth + 1] = child + 2, excluded & still_frequent
    return True


MAXIMAL_FREQUENT_SETS = depth_first(_begin, _visit, _descend)
