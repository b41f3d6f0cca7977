"""Pruning a search to the sets that constrain at most so many attributes."""

from csp_vs.learner.kernels.shape import Shape, attribute_of
from csp_vs.learner.kernels.tree import Tree
from csp_vs.runtime.edge_lists import edge_at, length
from csp_vs.runtime.instructions import helper
from csp_vs.runtime.vertex_sets import VertexSet, below, is_empty, lowest, meets, size


@helper
def within_cap(
    tree: Tree, shape: Shape, depth: int, unhit: int, excused: int, sufficient: VertexSet
) -> VertexSet:
    """The node's candidates that can keep to the cap. `excused` edges of the list may stay unhit,
    and each `sufficient` vertex would see to the rest by itself.

    Edges that share no attribute each need one of their own. Picking such edges greedily gives
    a bound that can rule out the whole node.
    """
    candidates = tree.candidates[depth]
    constrained, attributes = _attributes_of(tree, shape, tree.chosen[depth])
    if attributes >= shape.cap:
        return candidates & constrained
    if attributes + 1 == shape.cap and not shape.shares_attributes:
        return candidates & sufficient
    fresh, needed = candidates & ~constrained, 0
    for index in range(length(tree.lists, unhit)):
        edge = edge_at(tree.lists, unhit, index) & candidates
        if not meets(edge, ~fresh):
            needed += 1
            if attributes + needed - excused > shape.cap:
                return below(tree.width, 0)
            fresh = fresh & ~_attributes_of(tree, shape, edge)[0]
    return candidates


@helper
def _attributes_of(tree: Tree, shape: Shape, vertices: VertexSet) -> tuple[VertexSet, int]:
    """All the vertices of the attributes that these belong to, and how many attributes that is."""
    if not shape.shares_attributes:
        return vertices, size(vertices)
    whole, count = below(tree.width, 0), 0
    while not is_empty(vertices & ~whole):
        whole = whole | attribute_of(tree.width, shape, lowest(vertices & ~whole))
        count += 1
    return whole, count
