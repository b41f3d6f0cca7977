"""Counts the sets that miss at least P positives and at most N negatives.

This is `tally.py` with one more list: a node has its covered positives, then its covered
negatives. A node stands for every way to settle its candidates, each of which is frequent.
"""

from typing import NamedTuple

from csp_vs.learner.kernels import tally
from csp_vs.learner.kernels.shape import ShapeArrays, loosest
from csp_vs.learner.kernels.tally import Sums, add_ways, free_after, open_sums
from csp_vs.learner.kernels.thresholds import frequent, needed_to_hit
from csp_vs.learner.kernels.tree import Tree, depth_first, is_replayed
from csp_vs.model.tolerance import Thresholds
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.edge_lists import count_missing, keep_missing, length
from csp_vs.runtime.instructions import Pointer, helper, pointer
from csp_vs.runtime.vertex_sets import SetRows, below, only, set_rows


class State(NamedTuple):
    sums: tally.State
    thresholds: Thresholds
    #: By depth: the vertices that reject some covered positive.
    costly: SetRows
    spare: Pointer


@helper
def _begin(tree: Tree, given: tuple[ShapeArrays, Sums, Words, Thresholds, Ints]) -> State:
    shape, sums, spare_sets, thresholds, spare = given
    summing = open_sums(tree, (shape, sums, spare_sets))
    state = State(summing, thresholds, set_rows(tree.width, spare_sets[1]), pointer(spare))
    tree.candidates[0] = frequent(tree, 0, thresholds, summing.shape.everything)
    state.costly[0] = keep_missing(tree.lists, 0, 2, below(tree.width, 0)).union
    return state


@helper
def _visit(tree: Tree, state: State, depth: int, terms: int) -> int:
    unhit, free = tree.first_list[depth] + 1, tree.candidates[depth]
    excused = state.thresholds.max_negatives
    if length(tree.lists, unhit) > excused:
        edge = needed_to_hit(tree, unhit, excused, free, state.spare)
    else:
        # What costs no positive is free to choose. Every other set has a costly vertex.
        edge = free & state.costly[depth]
        if not is_replayed(tree, depth):
            add_ways(state.sums, free & ~edge, 1)
        terms += 1 + state.sums.long_chains * state.sums.limbs
    tree.branches[depth] = loosest(tree.width, state.sums.shape, edge)
    tree.candidates[depth], state.sums.edge[depth] = free & ~edge, edge
    return terms


@helper
def _descend(tree: Tree, state: State, depth: int, vertex: int) -> bool:
    lists, positives, child = tree.lists, tree.first_list[depth], tree.first_list[depth + 1]
    picked = only(tree.width, vertex)
    state.costly[depth + 1] = keep_missing(lists, positives, child, picked).union
    free = frequent(tree, child, state.thresholds, free_after(tree, state.sums, depth, vertex))
    keep_missing(lists, positives + 1, child + 1, picked)
    tree.candidates[depth + 1], tree.first_list[depth + 2] = free, child + 2
    return count_missing(lists, child + 1, free) <= state.thresholds.max_negatives


FREQUENT_HITTING_SETS = depth_first(_begin, _visit, _descend)
