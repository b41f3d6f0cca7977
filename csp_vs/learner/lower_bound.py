"""A quick lower bound on the size of a wide G, whose members are slow to list or count.

Take some vertices U, and the edges that lie within U. A minimal hitting set T of those edges hits
all edges once the vertices outside U are added. Making that set minimal keeps all of T, since the
others hit no edge within U. So each T is the part in U of another member of G.
"""

from dataclasses import replace
from math import prod

from csp_vs.learner.counting import count_part
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.runtime import bits

#: The most vertices in U. Sets of two words are counted by the million in a second.
_VERTICES = 128
#: Only with this many times more vertices does the bound cost little beside a listing.
_WIDER = 8


def surely_exceeds(graph: Hypergraph, limit: int) -> bool:
    """True only if there are more minimal hitting sets than this. False says nothing."""
    if len(graph) < _WIDER * _VERTICES or graph.has_chains or not graph.edges.any(axis=1).all():
        return False
    counts = (
        len(part) if part.is_one_edge else count_part(part, minimal=True, stop_above=limit)
        for part in _narrow(graph).components()
    )
    return prod(counts) > limit


def _narrow(graph: Hypergraph) -> Hypergraph:
    """U takes in each edge that fits, so an edge that is passed over never lies within it."""
    chosen, rows = 0, []
    for row, edge in enumerate(bits.to_masks(graph.edges)):
        if (chosen | edge).bit_count() <= _VERTICES:
            chosen |= edge
            rows.append(row)
    within = replace(graph, edges=graph.edges[rows], origin=graph.origin[rows])
    return within.restricted(bits.to_flags(chosen, len(graph)))
