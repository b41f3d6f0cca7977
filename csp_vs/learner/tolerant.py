"""The boundaries and the size of a tolerant version space.

It is every hypothesis that covers at least P positive rows and at most N negative ones (De Raedt
and Kramer, 2001). Only the *frequent* literals matter: those that accept P positives by themselves.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from csp_vs.learner.boundary import CappedBoundary, StreamedBoundary, sum_up_to
from csp_vs.learner.hypergraph import Hypergraph, rejecting
from csp_vs.learner.kernels.jobs import MaximalFrequentSets, MinimalFrequentSets, TolerantTally
from csp_vs.learner.kernels.search import Job, Result, Search
from csp_vs.learner.kernels.subsets import first_subset
from csp_vs.learner.vertices import Vertices
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.model.tolerance import Thresholds
from csp_vs.runtime import bits, limits
from csp_vs.runtime.bits import Ints, Words

#: Rows of S to find at a time where P is 1. Each may be compared with every other row.
_ROWS_IN_A_BLOCK = 1024


class Rows(NamedTuple):
    """The rows as edges, with thresholds to match, after dropping what cannot change a verdict."""

    #: Its edges are the negative rows.
    graph: Hypergraph
    positives: Words
    thresholds: Thresholds

    @classmethod
    def of(cls, problem: Problem, vertices: Vertices) -> "Rows":
        size = len(problem) * len(vertices.parent)
        limits.require_at_most(size, limits.MATRIX_BITS, "rows × literals")
        least, most = problem.thresholds
        positives = rejecting(vertices, problem.positives)
        # A positive row that no vertex rejects is always covered, and counts towards P.
        at_stake = positives.any(axis=1)
        least -= int((~at_stake).sum())
        if least > 0:
            positives = positives[at_stake]
        else:
            positives, least = np.zeros_like(positives[:1]), 1
        edges = rejecting(vertices, problem.negatives)
        graph = Hypergraph(problem.language, vertices, edges, np.arange(len(edges)))
        if most == 0:
            graph = graph.reduced()
        else:
            kept = _few_copies(edges, most + 1)
            graph = replace(graph, edges=edges[kept], origin=kept)
        return cls(graph, positives[_few_copies(positives, least)], Thresholds(least, most))

    @property
    def has_enough_positives(self) -> bool:
        return len(self.positives) >= self.thresholds.min_positives

    def search(self, job: Job[Result]) -> Search[Result]:
        return Search(job, len(self.graph), self.positives, self.graph.edges)


def _few_copies(edges: Words, copies: int) -> Ints:
    """The rows to keep, shortest first. More copies of one than a threshold asks change nothing."""
    order = np.lexsort((*edges.T, bits.sizes(edges)))
    is_spare = (edges[order[copies:]] == edges[order[: max(0, len(order) - copies)]]).all(axis=1)
    return np.delete(order, copies + np.flatnonzero(is_spare))


def _frequent(problem: Problem) -> tuple[Vertices, Ints]:
    """The frequent literals, and how many positive rows each accepts."""
    every = Vertices.of(problem.language, range(len(problem.language)))
    support = len(problem.positives) - every.rows_rejected(problem.language, problem.positives)
    is_frequent = support >= problem.thresholds.min_positives
    return every.select(is_frequent), support[is_frequent]


class TolerantG(CappedBoundary):
    """The members of which every generalisation covers more than N negatives."""

    def __init__(self, problem: Problem, covering: Ints | None = None) -> None:
        """With an instance, only the members that cover some filling of its missing cells."""
        self._problem, self._covering = problem, covering

    @cached_property
    def rows(self) -> Rows:
        """A literal is of no use unless it rejects some negative row that its parent accepts."""
        problem, (vertices, _) = self._problem, _frequent(self._problem)
        useful = vertices.first_to_reject(problem.language, problem.negatives)
        if self._covering is not None:
            is_missing = self._covering[vertices.attribute] == vertices.missing
            useful &= is_missing | ~vertices.reject(self._covering[None])[0]
        return Rows.of(problem, vertices.select(useful))

    @property
    def graph(self) -> Hypergraph:
        return self.rows.graph

    @property
    def _needs_search(self) -> bool:
        too_many = len(self.graph.edges) > self.rows.thresholds.max_negatives
        return too_many and self.rows.has_enough_positives

    def _job(self) -> MinimalFrequentSets:
        return MinimalFrequentSets(self.graph, self.rows.thresholds, self.max_literals)

    def blocks(self) -> Iterator[Packed]:
        if self._needs_search:
            graph = self.graph
            search = self._search(self._job(), len(graph), self.rows.positives, graph.edges)
            yield from map(graph.packed, filter(len, search))
        elif self.rows.has_enough_positives:
            yield self.graph.packed(bits.from_masks([0], len(self.graph)))

    def _count_up_to(self, limit: float) -> int:
        if self._needs_search:
            return sum_up_to(self.rows.search(self._job().counting()), limit)
        return int(self.rows.has_enough_positives)


class TolerantS(StreamedBoundary):
    """The members of which every specialisation covers fewer than P positives."""

    name = "S"

    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    @cached_property
    def _rows(self) -> Rows:
        """A literal is never the tightest if its child accepts all the same positive rows."""
        vertices, support = _frequent(self._problem)
        children = np.flatnonzero(vertices.parent >= 0)
        parents = vertices.parent[children]
        may_be_tightest = np.ones(len(support), np.bool_)
        may_be_tightest[parents[support[parents] == support[children]]] = False
        return Rows.of(self._problem, vertices.select(may_be_tightest))

    @property
    def graph(self) -> Hypergraph:
        return self._rows.graph

    def blocks(self) -> Iterator[Packed]:
        rows, graph = self._rows, self.graph
        if not rows.has_enough_positives:
            return
        found = self._single_rows() if rows.thresholds.min_positives == 1 else self._searched()
        for flags in filter(len, found):
            graph.drop_implied(flags)
            yield graph.packed(bits.pack(flags))

    def _searched(self) -> Iterator[bits.Bools]:
        rows, count = self._rows, len(self.graph)
        rarest_first = np.argsort(-bits.column_counts(rows.positives, count), kind="stable")
        lists = (bits.select_columns(x, rarest_first) for x in (rows.positives, self.graph.edges))
        for words in Search(MaximalFrequentSets(self.graph, rows.thresholds), count, *lists):
            yield bits.unpack(words, count)[:, np.argsort(rarest_first)]

    def _single_rows(self) -> Iterator[bits.Bools]:
        """With P = 1 a member is all that accepts some row, unless more accepts another.

        A search would wander through the intersections of the rows, which are far more.
        """
        positives, negatives = self._rows.positives, self.graph.edges
        sizes, negative_sizes = bits.sizes(positives), bits.sizes(negatives)
        for start in range(0, len(positives), _ROWS_IN_A_BLOCK):
            block = slice(start, start + _ROWS_IN_A_BLOCK)
            own, own_sizes = positives[block], sizes[block]
            is_maximal = first_subset(positives, own, np.searchsorted(sizes, own_sizes)) < 0
            short_enough = np.searchsorted(negative_sizes, own_sizes, "right")
            excused = self._rows.thresholds.max_negatives
            is_consistent = first_subset(negatives, own, short_enough, skipped=excused) < 0
            yield ~bits.unpack(own[is_maximal & is_consistent], len(self.graph))


def partial_counts(problem: Problem) -> Iterator[int]:
    """Numbers whose sum is the size of the space."""
    rows = Rows.of(problem, _frequent(problem)[0])
    if rows.has_enough_positives:
        yield from rows.search(TolerantTally(rows.graph, rows.thresholds))
