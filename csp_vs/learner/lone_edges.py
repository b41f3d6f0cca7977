"""Edges that share no vertex with another. Each member of G has any one vertex of each.

A search would spend a level on each of them, and pass over all the other edges at every level.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Words
from csp_vs.runtime.budget import check_time

#: With fewer, the search is as quick as anything.
_WORTH_SETTING_ASIDE = 64
#: The words in one block of members.
_BLOCK_WORDS = 1 << 16


class LoneEdges(NamedTuple):
    #: The vertices of each lone edge.
    choices: list[list[int]]
    #: The other edges, over the same vertices.
    rest: Hypergraph

    def combined(self, blocks: Iterable[Words]) -> Iterator[Words]:
        """Each set of the blocks, with each choice of one vertex from every lone edge."""
        table, others = self._table()
        step = max(1, _BLOCK_WORDS // table.size)
        for block in blocks:
            for chosen in product(*others):
                choices = table | self._words([sum(1 << vertex for vertex in chosen)])
                for start in range(0, len(block), step):
                    check_time()
                    pairs = block[start : start + step, None] | choices
                    yield pairs.reshape(-1, table.shape[1])

    def _table(self) -> tuple[Words, list[list[int]]]:
        """Every choice from as many edges as fit in a block, and the edges that are left."""
        forced = sum(1 << vertices[0] for vertices in self.choices if len(vertices) == 1)
        table = self._words([forced])
        others = [vertices for vertices in self.choices if len(vertices) > 1]
        while others and table.size * len(others[-1]) <= _BLOCK_WORDS:
            each = self._words([1 << vertex for vertex in others.pop()])
            table = (each[:, None] | table).reshape(-1, table.shape[1])
        return table, others

    def _words(self, masks: list[int]) -> Words:
        return bits.from_masks(masks, len(self.rest))


def lone_edges(graph: Hypergraph) -> LoneEdges | None:
    """None if there are too few to matter. No edge may be empty."""
    if len(graph.edges) < _WORTH_SETTING_ASIDE or graph.has_chains:
        return None
    edges, origin = graph.edges, graph.origin
    # Any other edge through a vertex that is an edge by itself is hit anyway. Those come first.
    if bits.total_size(edges[0]) == 1:
        is_single = bits.sizes(edges) == 1
        forced = np.bitwise_or.reduce(edges[is_single])
        is_open = is_single | ~(edges & forced).any(axis=1)
        edges, origin = edges[is_open], origin[is_open]
    seen_before = np.bitwise_or.accumulate(edges)[:-1]
    shared = np.bitwise_or.reduce(edges[1:] & seen_before)
    if len(graph) - bits.total_size(shared) < _WORTH_SETTING_ASIDE:
        return None
    is_lone = ~(edges & shared).any(axis=1)
    if is_lone.sum() < _WORTH_SETTING_ASIDE:
        return None
    choices = [list(bits.elements(edge)) for edge in bits.to_masks(edges[is_lone])]
    return LoneEdges(choices, replace(graph, edges=edges[~is_lone], origin=origin[~is_lone]))
