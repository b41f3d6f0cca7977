"""What the two thresholds of a tolerant space say about a node of a search."""

from csp_vs.learner.kernels.tree import Tree
from csp_vs.model.tolerance import Thresholds
from csp_vs.runtime.edge_lists import edge_at, in_at_most, length, shortest
from csp_vs.runtime.instructions import Pointer, helper
from csp_vs.runtime.vertex_sets import VertexSet, below, size


@helper
def frequent(tree: Tree, positives: int, thresholds: Thresholds, among: VertexSet) -> VertexSet:
    """The vertices that would leave enough of the listed positives, of which there are enough."""
    to_spare = length(tree.lists, positives) - thresholds.min_positives
    return in_at_most(tree.lists, positives, to_spare, among)


@helper
def needed_to_hit(
    tree: Tree, unhit: int, excused: int, candidates: VertexSet, edges_of_size: Pointer
) -> VertexSet:
    """Few candidates of which any result has one: those of the `excused + 1` shortest edges.

    The list has more than `excused` edges. `edges_of_size` is room for a count of each size.
    """
    if excused == 0:
        return shortest(tree.lists, unhit, candidates, length(tree.lists, unhit))
    for edge_size in range(size(candidates) + 1):
        edges_of_size[edge_size] = 0
    for index in range(length(tree.lists, unhit)):
        edges_of_size[size(edge_at(tree.lists, unhit, index) & candidates)] += 1
    longest, wanted = 0, excused + 1
    while edges_of_size[longest] < wanted:
        wanted -= edges_of_size[longest]
        longest += 1

    # All edges shorter than the longest, and as many of the longest as are still wanted.
    union = below(tree.width, 0)
    for index in range(length(tree.lists, unhit)):
        edge = edge_at(tree.lists, unhit, index) & candidates
        if size(edge) < longest or (size(edge) == longest and wanted > 0):
            union = union | edge
            wanted -= size(edge) == longest
    return union
