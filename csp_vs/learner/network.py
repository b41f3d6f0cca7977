"""A count of hitting sets as a sum of products: a tensor network, with a table for each edge.

Each chain of vertices is a variable. Its values say how far down the chain a set goes. Each value
gives some *hits* to each edge, and an edge's table is 1 where its hits add up to enough.

Minimality is not a matter of single edges, so it comes by inclusion-exclusion. Each vertex gets a
second value, of weight -1, that stands for "chosen, but with no critical edge". That value gives
only half of enough to the edges that could be critical for it, so another vertex must hit them
too. The sets that have a needless vertex then cancel out.
"""

from functools import cache, reduce
from math import log2, prod
from typing import NamedTuple

import numpy as np

from csp_vs.learner.elimination import Scope, breadth_first, neighbours_in
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.tables import Cells
from csp_vs.learner.twins import Twins
from csp_vs.runtime import bits
from csp_vs.runtime.budget import timed

#: For each value of a variable, the hits that it gives to one edge.
Hits = tuple[int, ...]

#: An edge that would need a larger table is *long*, and is cut into a table for each variable.
_EDGE_CELLS = 1 << 13
#: A hypergraph is not narrow if its variables are in more edges, or long edges, on average.
_MOST_EDGES, _MOST_LONG_EDGES = 16, 4


class Network(NamedTuple):
    """The count is the sum, over all values of all variables, of the product of the tables."""

    #: How many values each variable has.
    sizes: list[int]
    #: The variable of each axis of each table.
    scopes: list[Scope]
    tables: list[Cells]
    #: A guess at how many bits each variable adds to the count.
    growth: list[float]


def network_of(twins: Twins, minimal: bool) -> Network | None:
    """None if the hypergraph is plainly too dense, or if its chains fork."""
    graph, enough = twins.graph, 1 + minimal
    is_root = graph.parent < 0
    roots = np.flatnonzero(is_root)
    follows = graph.parent == np.arange(len(graph)) - 1
    if not (is_root | follows).all() or _is_dense(graph):
        return None
    lengths = np.diff(roots, append=len(graph)).tolist()
    weights = [_weights(n, size, minimal) for n, size in zip(lengths, twins.sizes[roots].tolist())]
    sizes = list(map(len, weights))

    chain, starts = (np.cumsum(is_root) - 1).tolist(), roots.tolist()
    followers, hits = bits.from_flags(~is_root), cache(_hits)
    short: list[dict[int, Hits]] = []
    long: list[dict[int, Hits]] = []
    for mask in timed(bits.to_masks(graph.edges)):
        loosest = ((chain[v], v) for v in bits.elements(mask & ~(mask << 1 & followers)))
        edge = {at: hits(lengths[at], v - starts[at], minimal) for at, v in loosest}
        (short if prod(map(len, edge.values())) <= _EDGE_CELLS else long).append(edge)
    if sum(map(len, long)) > _MOST_LONG_EDGES * len(roots):
        return None

    # The minimal sets are far fewer than all sets: on a path, their number has half the digits.
    growth = [log2(sum(w for w in own if w > 0)) / enough for own in weights]
    network, table = Network(sizes, [], [], growth), cache(_edge_table)
    for edge in short:
        _add(network, tuple(edge), table(tuple(edge.values()), enough))
    if long:
        # Following the short edges keeps a long one from tying distant variables together.
        order = breadth_first(neighbours_in(network.scopes, len(sizes)))
        place = {variable: at for at, variable in enumerate(order)}
        for edge in long:
            _add_long_edge(
                network, {v: edge[v] for v in sorted(edge, key=place.__getitem__)}, enough
            )
    _add_weights(network, weights)
    return network


def _is_dense(graph: Hypergraph) -> bool:
    """A quick test, before any table is made. An edge that meets a chain has its last vertex."""
    is_last = np.append(graph.parent[1:] < 0, True)
    chains = int(is_last.sum())
    if len(graph.edges) > _MOST_EDGES * chains:
        return True
    met = bits.sizes(graph.edges & bits.pack(is_last[None]))
    surely_long = met[met > log2(_EDGE_CELLS)]
    return bool(met.sum() > _MOST_EDGES * chains or surely_long.sum() > _MOST_LONG_EDGES * chains)


def _weights(length: int, twins: int, minimal: bool) -> list[int]:
    """The values are: no vertex; each vertex; and, for minimal sets, each vertex as needless."""
    if minimal:
        return [1] + [twins] * length + [-twins] * length
    return [1] + [(1 << twins) - 1] * length


def _hits(length: int, first: int, minimal: bool) -> Hits:
    """For an edge that has the chain's vertices from `first` on."""
    if minimal:
        before, after = (0,) * first, (2,) * (length - first - 1)
        return (0, *before, 2, *after, *before, 1, *after)
    return (0,) * (1 + first) + (1,) * (length - first)


def _total(axes: tuple[Hits, ...]) -> Cells:
    return reduce(np.add.outer, axes, np.zeros((), np.int64))


def _edge_table(axes: tuple[Hits, ...], enough: int) -> Cells:
    return (_total(axes) >= enough).astype(np.int64)


def _add_long_edge(network: Network, edge: dict[int, Hits], enough: int) -> None:
    """New variables carry the hits so far from each of the edge's variables to the next."""
    amounts = tuple(range(enough + 1))
    scope: Scope = ()
    axes: tuple[Hits, ...] = ()
    for variable, hits in edge.items():
        carried = len(network.sizes)
        network.sizes.append(len(amounts))
        network.growth.append(0)
        table = np.equal.outer(np.minimum(_total((*axes, hits)), enough), amounts)
        _add(network, (*scope, variable, carried), table.astype(np.int64))
        scope, axes = (carried,), (amounts,)
    _add(network, scope, _edge_table(axes, enough))


def _add_weights(network: Network, weights: list[list[int]]) -> None:
    """A variable is summed out when two of its tables meet, so it must end up in two.

    If it is already, signs go into one of them, which spares a table and so a product.
    """
    numbers: list[list[int]] = [[] for _ in network.sizes]
    for number, scope in enumerate(network.scopes):
        for variable in scope:
            numbers[variable].append(number)
    for variable, own in enumerate(weights):
        cells = np.array(own, np.int64 if max(own) < 1 << 63 else object)
        if max(own) > 1 or len(numbers[variable]) < 2:
            _add(network, (variable,), cells)
        elif min(own) < 0:
            number = numbers[variable][0]
            shape = [-1 if other == variable else 1 for other in network.scopes[number]]
            network.tables[number] = network.tables[number] * cells.reshape(shape)


def _add(network: Network, scope: Scope, table: Cells) -> None:
    network.scopes.append(scope)
    network.tables.append(table)
