"""The minimal hitting sets of a hypergraph whose many edges follow a pattern.

Such edges have a small zero-suppressed decision diagram, and often so have their minimal hitting
sets. Knuth's recursion (The Art of Computer Programming 7.1.4, exercise 237) then works on shared
nodes, where a search would pass over the same edges again and again.

Whether this is tried, and whether it gives up, depends on the input alone. So the members
always come in the same order.
"""

from typing import TYPE_CHECKING

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.appearance import by_appearance
from csp_vs.learner.kernels.zdd import EMPTY_SET, NO_SETS, VERTEX, diagram_of
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.budget import check_time, timed
from csp_vs.runtime.threads import aside

if TYPE_CHECKING:
    from oxidd.zbdd import ZBDDFunction as Family

#: A search over fewer edges is quick, whatever their pattern.
_MANY_EDGES = 2048
#: The most nodes in the edges' diagram, and steps in the recursion. They keep the cost of giving up
#: to about that of reading the edges.
_NODES_PER_EDGE, _STEPS_PER_EDGE = 1 / 8, 1 / 4
#: A step's union and difference may make any number of nodes. This is the most on average.
_NODES_PER_STEP = 16


def diagram_of_G(graph: Hypergraph) -> Ints | None:
    """G as a diagram in the form of `kernels/zdd.py`, or None to leave it to a search.

    No edge may be empty.
    """
    if len(graph.edges) < _MANY_EDGES or graph.has_chains:
        return None
    if (G := _in_given_order(graph.edges, len(graph))) is not None:
        return G
    # A diagram is small only in a good order. Vertices may be numbered anyhow, but whatever wrote
    # the edges mostly went through the pattern in turn.
    edges, old_number = by_appearance(graph.edges[np.argsort(graph.origin)])
    if (G := _in_given_order(edges, len(old_number))) is not None:
        G[:, VERTEX] = old_number[G[:, VERTEX]]
    return G


def _in_given_order(edges: Words, vertices: int) -> Ints | None:
    diagram = diagram_of(edges, int(len(edges) * _NODES_PER_EDGE))
    if diagram is None:
        return None
    return _dualised(diagram, vertices, int(len(edges) * _STEPS_PER_EDGE))


@aside
def _dualised(edges: Ints, vertices: int, most_steps: int) -> Ints | None:
    from oxidd.util import DDMemoryError
    from oxidd.zbdd import ZBDDManager

    from csp_vs.learner.diagram import MAX_VARIABLES

    if vertices > MAX_VARIABLES:
        return None
    # No node becomes garbage, so running out of room does not depend on when OxiDD collects.
    room = _NODES_PER_STEP * most_steps + len(edges) + 2 * vertices
    manager = ZBDDManager(room, room, 1)
    manager.add_vars(vertices)
    singletons = [manager.singleton(vertex) for vertex in range(vertices)]
    families = [manager.empty(), manager.base()]
    try:
        for vertex, lacking, having in timed(edges[EMPTY_SET + 1 :].tolist()):
            families.append(singletons[vertex].make_node(families[having], families[lacking]))
        G = _minimal_hitting_sets(families, singletons, most_steps)
    except DDMemoryError:
        return None
    return None if G is None else _as_array(G, families[NO_SETS], families[EMPTY_SET])


def _minimal_hitting_sets(
    families: list["Family"], singletons: list["Family"], most_steps: int
) -> "Family | None":
    """Those of the last of the families, or None after too many steps.

    Let v be the lowest vertex, E₀ the edges that lack it, and E₁ those that have it, without it.
    Then Tr(E) = Tr(E₀ ∪ E₁) ∪ {T ∪ {v} : T ∈ Tr(E₀) − Tr(E₀ ∪ E₁)}. The recursion is as deep as
    the vertices are many, so it keeps a stack of its own.
    """
    no_sets, empty_set = families[NO_SETS], families[EMPTY_SET]
    known, pending = {no_sets: empty_set, empty_set: no_sets}, [families[-1]]
    while pending:
        check_time()
        edges = pending[-1]
        vertex, having, lacking = _cofactors(edges)
        remainders = having | lacking
        if unknown := [family for family in (remainders, lacking) if family not in known]:
            pending.append(unknown[0])
            continue
        without = known[remainders]
        with_it = without.imp_strict(known[lacking])  # This is the second less the first.
        known[pending.pop()] = singletons[vertex].make_node(with_it, without)
        if len(known) + len(pending) > most_steps:
            return None
    return known[families[-1]]


def _as_array(family: "Family", no_sets: "Family", empty_set: "Family") -> Ints:
    numbers, pending = {no_sets: NO_SETS, empty_set: EMPTY_SET}, [family]
    rows = [(0, 0, 0)] * len(numbers)
    while pending:
        check_time()
        vertex, having, lacking = _cofactors(pending[-1])
        if unknown := [child for child in (having, lacking) if child not in numbers]:
            pending.append(unknown[0])
        else:
            numbers[pending.pop()] = len(rows)
            rows.append((vertex, numbers[lacking], numbers[having]))
    return np.array(rows, np.int64)


def _cofactors(family: "Family") -> tuple[int, "Family", "Family"]:
    """The lowest vertex, the sets that have it, without it, and the sets that lack it."""
    vertex, cofactors = family.node_var(), family.cofactors()
    assert vertex is not None and cofactors is not None
    return vertex, *cofactors
