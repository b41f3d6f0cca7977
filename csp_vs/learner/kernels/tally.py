"""Counts all hitting sets, minimal or not, by branching on the shortest edge.

The sets counted are those that have each of their vertices' parents, and the vertices form
chains. A node's one list is its unhit edges, and its candidates are the vertices still free.
A vertex may stand for a class of n twins: free, it has 2^n ways, and chosen, 2^n - 1.

Invariant: a node stands for every way to settle its free vertices so as to hit its unhit edges.
Its branches divide these by the first chain in which they meet one edge.
"""

from typing import NamedTuple

from csp_vs.learner.kernels.shape import Shape, ShapeArrays, first_in_chains, shape_of
from csp_vs.learner.kernels.tree import Tree, depth_first
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.edge_lists import edge_at, keep_missing, length, shortest
from csp_vs.runtime.instructions import Pointer, first_bit, helper, pointer, popcount
from csp_vs.runtime.vertex_sets import (
    SetRows,
    VertexSet,
    below,
    highest,
    only,
    set_rows,
    size,
)

#: A count is kept in limbs this short, so that a word has room to add up many.
LIMB_BITS = 30
#: The ways to choose from a class of twins must fit in a limb.
LARGEST_CLASS = LIMB_BITS
#: Inclusion-exclusion takes 2^n steps for n edges. It always wins up to the first number, and is
#: never tried past the second.
_VERY_FEW_EDGES, FEW_EDGES = 3, 16


class Sums(NamedTuple):
    """The count so far is the sum of table[p, l] × 2^(p + l × LIMB_BITS)."""

    table: Ints
    #: Room for two numbers in limbs, and for FEW_EDGES + 1 sets.
    product: Ints
    scale: Ints
    subsets: Words
    #: The vertices that are chains by themselves, then each longer chain.
    chains: Words
    #: For each size of a class of twins, the vertices that stand for one.
    classes: Words
    class_sizes: Ints


class State(NamedTuple):
    shape: Shape
    table: Pointer
    product: Pointer
    #: The ways to choose from the classes that the node has chosen.
    scale: Pointer
    limbs: int
    subsets: SetRows
    chains: SetRows
    long_chains: int
    classes: SetRows
    class_sizes: Pointer
    distinct_sizes: int
    #: By depth: the edge that the node branches on.
    edge: SetRows


@helper
def open_sums(tree: Tree, given: tuple[ShapeArrays, Sums, Words]) -> State:
    shape, sums, spare_sets = given
    width = tree.width
    state = State(
        shape_of(width, shape),
        pointer(sums.table),
        pointer(sums.product),
        pointer(sums.scale),
        len(sums.product),
        set_rows(width, sums.subsets),
        set_rows(width, sums.chains),
        len(sums.chains) - 1,
        set_rows(width, sums.classes),
        pointer(sums.class_sizes),
        len(sums.class_sizes),
        set_rows(width, spare_sets[0]),
    )
    tree.candidates[0] = state.shape.everything
    _set_scale(state, below(width, 0))
    return state


@helper
def _visit(tree: Tree, state: State, depth: int, terms: int) -> int:
    """What it counts as found are the terms that it adds to the sums."""
    unhit, free = tree.first_list[depth], tree.candidates[depth]
    edges = length(tree.lists, unhit)
    if edges > _VERY_FEW_EDGES:
        edge = shortest(tree.lists, unhit, free, edges)
        # Branching twice costs about the square of the edge's size, in dearer steps.
        if edges > FEW_EDGES or 1 << edges > 4 * size(edge) * size(edge):
            tree.branches[depth] = first_in_chains(state.shape, edge)
            tree.candidates[depth], state.edge[depth] = free & ~edge, edge
            return terms

    # Inclusion-exclusion over the edges left unhit. Subsets come in an order in which the
    # latest of each size, in `subsets`, is the one to extend.
    tree.branches[depth], state.subsets[0] = below(tree.width, 0), free
    if state.distinct_sizes:
        _set_scale(state, tree.chosen[depth])
    add_ways(state, free, 1)
    for subset in range(1, 1 << edges):
        taken = popcount(subset)
        left = state.subsets[taken - 1] & ~edge_at(tree.lists, unhit, first_bit(subset))
        state.subsets[taken] = left
        add_ways(state, left, 1 - 2 * (taken & 1))
    return terms + ((1 + (state.long_chains + state.distinct_sizes) * state.limbs) << edges)


@helper
def _set_scale(state: State, chosen: VertexSet) -> None:
    for limb in range(state.limbs):
        state.scale[limb] = limb == 0
    for row in range(state.distinct_sizes):
        for _ in range(size(chosen & state.classes[row])):
            _multiply(state.scale, state.limbs, (1 << state.class_sizes[row]) - 1)


@helper
def _multiply(number: Pointer, limbs: int, factor: int) -> None:
    carry = 0
    for limb in range(limbs):
        carry += number[limb] * factor
        number[limb] = carry & (1 << LIMB_BITS) - 1
        carry >>= LIMB_BITS


@helper
def add_ways(state: State, free: VertexSet, sign: int) -> None:
    """Add or subtract the ways to settle these: 2 for a lone vertex, and n + 1 for n of a chain."""
    power, product = size(free & state.chains[0]), state.product
    if state.long_chains + state.distinct_sizes == 0:
        state.table[power] += sign
        return
    for row in range(state.distinct_sizes):
        power += (state.class_sizes[row] - 1) * size(free & state.classes[row])
    for limb in range(state.limbs):
        product[limb] = state.scale[limb]
    for chain in range(1, state.long_chains + 1):
        _multiply(product, state.limbs, 1 + size(free & state.chains[chain]))
    for limb in range(state.limbs):
        state.table[power * state.limbs + limb] += sign * product[limb]


@helper
def free_after(tree: Tree, state: State, depth: int, vertex: int) -> VertexSet:
    """The vertex and its ancestors are chosen, and the edge's earlier vertices are not."""
    up_to_it = below(tree.width, vertex + 1)
    free = tree.candidates[depth] | state.edge[depth] & ~up_to_it
    if state.shape.has_chains:
        root = highest(state.shape.roots & up_to_it)
        free = free & ~(up_to_it & ~below(tree.width, root))
    return free


@helper
def _descend(tree: Tree, state: State, depth: int, vertex: int) -> bool:
    child = tree.first_list[depth + 1]
    keep_missing(tree.lists, tree.first_list[depth], child, only(tree.width, vertex))
    tree.candidates[depth + 1] = free_after(tree, state, depth, vertex)
    tree.chosen[depth + 1] = tree.chosen[depth] | only(tree.width, vertex)
    tree.first_list[depth + 2] = child + 1
    return True


ALL_HITTING_SETS = depth_first(open_sums, _visit, _descend)
