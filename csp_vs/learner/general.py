"""The general boundary G, produced on demand from S and the negative rows."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import prod

import numpy as np

from csp_vs.learner.blocks import most_held
from csp_vs.learner.boundary import CappedBoundary, sum_up_to
from csp_vs.learner.breakdown import Factor, has_one_vertex_per_attribute
from csp_vs.learner.counting import count_part
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.jobs import HittingSets
from csp_vs.learner.kernels.zdd import sets_of
from csp_vs.learner.lone_edges import lone_edges
from csp_vs.learner.lower_bound import surely_exceeds
from csp_vs.learner.store import Store
from csp_vs.learner.twins import Twins
from csp_vs.learner.zdd_dual import diagram_of_G
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.packed import Packed
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words


def _has_empty_edge(graph: Hypergraph) -> bool:
    """An empty edge sorts first."""
    return len(graph.edges) > 0 and not graph.edges[0].any()


def _needs_search(graph: Hypergraph) -> bool:
    """With no edge the only member is ⟨?⟩, and with an empty edge there is none."""
    return len(graph.edges) > 0 and not _has_empty_edge(graph)


class GeneralBoundary(CappedBoundary):
    """The most general consistent hypotheses.

    S must cover something. For S = ∅ there is `GeneralBoundaryAboveEmpty`.
    """

    def __init__(self, S: Hypothesis, negatives: Ints) -> None:
        if S.is_empty and type(self) is GeneralBoundary:
            raise TypeError("for S = ∅, take `conjunctions_of(problem).G` from csp_vs.space.cases")
        self._S, self._negatives = S, negatives

    @cached_property
    def graph(self) -> Hypergraph:
        return Hypergraph.above(self._S, self._negatives)

    def blocks(self) -> Iterator[Packed]:
        return self._blocks(self.graph)

    def _blocks_for(self, store: Store) -> Iterator[Packed]:
        return self._blocks(self.graph, store)

    def _blocks(self, graph: Hypergraph, store: Store | None = None) -> Iterator[Packed]:
        if not _has_empty_edge(graph):
            yield from map(graph.packed, filter(len, self._hitting_sets(graph, store)))

    def _hitting_sets(self, graph: Hypergraph, store: Store | None) -> Iterable[Words]:
        cap = self.max_literals
        # A cap counts attributes. A lone edge is sure to add one only if no two vertices share one.
        lone = lone_edges(graph) if cap is None or has_one_vertex_per_attribute(graph) else None
        if lone is None:
            return self._searched(graph, cap, store)
        if cap is not None:
            cap -= len(lone.choices)
            if cap < 0:
                return []
        return lone.combined(self._searched(lone.rest, cap))

    def _searched(
        self, graph: Hypergraph, cap: int | None, store: Store | None = None
    ) -> Iterable[Words]:
        if not len(graph.edges):
            return [bits.from_masks([0], len(graph))]
        if graph.is_one_edge and cap is None:
            return [bits.pack(np.eye(len(graph), dtype=np.bool_))]
        if cap is None and (diagram := diagram_of_G(graph)) is not None:
            return sets_of(diagram, len(graph))
        twins = Twins.of(graph, capped=cap is not None)
        merged = twins.graph
        # Only blocks that reach the store as they are can be written there.
        job = HittingSets(merged, cap, None if twins.are_merged else store)
        return twins.expanded(self._search(job, len(merged), merged.edges))

    def _is_all_hitting_sets(self) -> bool:
        """If so, G can be split into parts, and counted without looking at its members."""
        return self.max_literals is None

    def equals_S(self) -> bool:
        """Whether G is S, in a space that has not collapsed. An edge of one vertex forces it."""
        forced = bits.to_masks(self.graph.edges[bits.sizes(self.graph.edges) == 1])
        return self.graph.hypothesis(map(bits.lowest, forced)) == self._S

    @cached_property
    def _components(self) -> list[Hypergraph]:
        return self.graph.components()

    def parts(self) -> list[Hypergraph]:
        """G is the product of these parts' own boundaries."""
        if self._is_all_hitting_sets() and _needs_search(self.graph):
            return self._components
        return [self.graph]

    def _count_up_to(self, limit: float) -> int:
        return prod(self._count_part(part, limit) for part in self.parts())

    def _count_part(self, part: Hypergraph, limit: float) -> int:
        if self._is_all_hitting_sets() and _needs_search(part) and not part.is_one_edge:
            return count_part(part, minimal=True, stop_above=limit)
        return sum_up_to(map(len, self._blocks(part)), limit)

    def _factor_exceeds(self, graph: Hypergraph, limit: int) -> bool:
        if graph is self.graph:
            return self.exceeds(limit)
        return self._count_part(graph, limit) > limit

    def _streamed_factors(self) -> list[Factor]:
        return [Factor(part, self._blocks(part)) for part in self.parts()]

    def _is_quick_to_count(self) -> bool:
        return len(self.parts()) > 1 or super()._is_quick_to_count()

    def _refuse_if_surely_too_many(self, graph: Hypergraph) -> None:
        """A wide G is slow even to count, so a lower bound is tried before any member is listed."""
        if self._is_all_hitting_sets() and surely_exceeds(graph, most_held(graph)):
            raise self._too_many(graph)

    def factors(self) -> list[Packed]:
        for part in self.parts():
            self._refuse_if_surely_too_many(part)
        return super().factors()

    def packed(self, count_early: bool = False) -> Packed:
        self._refuse_if_surely_too_many(self.graph)
        return super().packed(count_early)
