"""Which vertices of long chains, such as the bounds of an interval, still matter at a node."""

from csp_vs.learner.kernels.shape import Shape, first_in_chains
from csp_vs.learner.kernels.tree import Tree
from csp_vs.runtime.edge_lists import drop_supersets, edge_at, length
from csp_vs.runtime.instructions import helper, not_unrolled
from csp_vs.runtime.planes import LANES
from csp_vs.runtime.vertex_sets import VertexSet, below, size

#: Comparing each pair of edges takes too long past this many.
_MOST_COMPARED = 256


@helper
def first_to_hit(tree: Tree, shape: Shape, unhit: int) -> VertexSet:
    """The vertices that hit some edge which their parent does not. No other can be critical."""
    useful = below(tree.width, 0)
    for index in range(length(tree.lists, unhit)):
        not_unrolled()
        useful = useful | first_in_chains(shape, edge_at(tree.lists, unhit, index))
    return useful


@helper
def has_many_bounds(tree: Tree, shape: Shape, unhit: int, candidates: VertexSet) -> bool:
    """Whether `without_redundant_bounds` is sound here, and might make the node a subproblem."""
    is_short = length(tree.lists, unhit) <= _MOST_COMPARED
    return size(candidates) > LANES and is_short and not shape.has_forks


@helper
def without_redundant_bounds(
    tree: Tree, shape: Shape, unhit: int, candidates: VertexSet
) -> VertexSet:
    """Drop each unhit edge that has all the candidates of another, and give those still of use.

    A set that hits the other edge hits this one too. And if this one is critical for a vertex, so
    is the other. Once a few bounds are chosen, that is true of most rows inside them, and each row
    that goes takes its bounds with it. As any writing does, this discards the later lists.
    """
    drop_supersets(tree.lists, unhit, candidates)
    return candidates & first_to_hit(tree, shape, unhit)
