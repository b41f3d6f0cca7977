"""Each search's arguments and results, on the Python side."""

from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels import tally
from csp_vs.learner.kernels.last_levels import MOST_IN_A_VISIT
from csp_vs.learner.kernels.mmcs import MINIMAL_HITTING_SETS
from csp_vs.learner.kernels.search import Call
from csp_vs.learner.kernels.shape import ShapeArrays
from csp_vs.learner.kernels.subproblem import SubproblemArrays
from csp_vs.learner.kernels.tolerant_general import MINIMAL_FREQUENT_SETS
from csp_vs.learner.kernels.tolerant_specific import MAXIMAL_FREQUENT_SETS
from csp_vs.learner.kernels.tolerant_tally import FREQUENT_HITTING_SETS
from csp_vs.learner.store import Store
from csp_vs.model.tolerance import Thresholds
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.vertex_sets import SPOILT_ROWS, padded

#: A block of results stays within the processor's last cache. With smaller blocks, a search whose
#: results come quickly spends more on handing them over than a second core saves.
_BLOCK_WORDS = 1 << 19
#: Rows that are written blindly, and for the words by which a set may overrun its unpadded row.
_SPARE_ROWS = SPOILT_ROWS + 2


class HittingSets:
    """Blocks of minimal hitting sets, for a hypergraph that has edges."""

    kernel = MINIMAL_HITTING_SETS

    def __init__(
        self, graph: Hypergraph, max_size: int | None = None, store: Store | None = None
    ) -> None:
        """A `store` is where the reader puts the blocks. Some are then written there at once."""
        self._store = store
        self._shape = ShapeArrays.of(graph, max_size)
        self._vertices, self._words = len(graph), graph.edges.shape[1]

    def _more(self, call: Call) -> tuple[Any, ...]:
        """The arguments that are this search's own, afresh for each call."""
        return (SubproblemArrays.of(*call.spare_sets.shape[1:]),)

    def run(self, call: Call) -> Words:
        most = min(call.work, _BLOCK_WORDS) // self._words
        # Between two chances to pause, a visit finds at most a set for each vertex, and the first
        # visit in a subproblem finds some more.
        rows = most + self._vertices + MOST_IN_A_VISIT + _SPARE_ROWS
        if self._store:
            out = self._store.rows_for_block(rows, call.is_next)
        else:
            out = np.empty((rows, self._words), np.int64)
        return out[: call((self._shape, out, call.spare_sets, *self._more(call)), most)]

    def count(self, call: Call) -> int:
        out = np.empty((0, self._words), np.int64)
        return call((self._shape, out, call.spare_sets, *self._more(call)), 1 << 62)

    def counting(self) -> "Counted":
        return Counted(self)


class Counted:
    """The sizes of the same blocks, without writing them."""

    def __init__(self, job: HittingSets) -> None:
        self.kernel = job.kernel
        self.run: Callable[[Call], int] = job.count


class Weighed:
    """A number for each block, worked out on the core that found it."""

    def __init__(self, job: HittingSets, weigh: Callable[[Words], int]) -> None:
        self.kernel = job.kernel
        self.run: Callable[[Call], int] = lambda call: weigh(job.run(call))


def _tolerant_arguments(graph: Hypergraph, thresholds: Thresholds) -> tuple[Thresholds, Ints]:
    """The thresholds, and the room that `needed_to_hit` counts in."""
    return thresholds, np.empty(len(graph) + 1, np.int64)


class MinimalFrequentSets(HittingSets):
    """Blocks of a tolerant G, for lists of enough positives and of too many negatives."""

    kernel = MINIMAL_FREQUENT_SETS

    def __init__(self, graph: Hypergraph, thresholds: Thresholds, cap: int | None = None) -> None:
        super().__init__(graph, cap)
        self._graph, self._thresholds = graph, thresholds

    def _more(self, call: Call) -> tuple[Any, ...]:
        return _tolerant_arguments(self._graph, self._thresholds)


class MaximalFrequentSets(MinimalFrequentSets):
    """Blocks of a tolerant S. This search ignores parents, so the vertices may be in any order."""

    kernel = MAXIMAL_FREQUENT_SETS


def closed_set_count(graph: Hypergraph) -> int:
    """How many hypotheses the graph's vertices make, whatever the edges."""
    return prod((_chain_lengths(graph) + 1).tolist())


def _chain_lengths(graph: Hypergraph) -> Ints:
    return np.diff(np.flatnonzero(graph.parent < 0), append=len(graph))


class Tally:
    """Partial counts of the hitting sets of a graph whose vertices form chains."""

    kernel = tally.ALL_HITTING_SETS

    def __init__(self, graph: Hypergraph, classes: dict[int, Words] | None = None) -> None:
        """`classes` gives, by their size, the vertices that stand for classes of twins."""
        self._shape, classes = ShapeArrays.of(graph), classes or {}
        rows = np.array(list(classes.values()), np.int64).reshape(-1, graph.edges.shape[1])
        self._classes, self._class_sizes = padded(rows), np.array(list(classes), np.int64)
        class_counts = bits.sizes(rows)
        lengths = _chain_lengths(graph)
        is_long = lengths > 1
        group = np.repeat(np.where(is_long, np.cumsum(is_long), 0), lengths)
        chains = bits.from_pairs(group, np.arange(len(graph)), is_long.sum() + 1, len(graph))
        self._chains = padded(chains)
        # A set takes a class as non-empty only to hit an edge, so it takes at most one for each.
        taken = np.repeat(self._class_sizes, class_counts)[-len(graph.edges) :]
        product_bits = prod((lengths[is_long] + 1).tolist()).bit_length() + int(taken.sum())
        powers = int((~is_long).sum() + class_counts @ (self._class_sizes - 1))
        self._table_shape = (powers + 1, product_bits // tally.LIMB_BITS + 1)
        self._more: Callable[[], tuple[Any, ...]] = tuple

    def dearest_node(self, edges: Words) -> int:
        """The most steps that inclusion-exclusion can take at one node."""
        longest, limbs = int(bits.sizes(edges).max()), self._table_shape[1]
        terms = min(1 << min(len(edges), tally.FEW_EDGES), 4 * longest * longest)
        return terms * (1 + (len(self._chains) - 1 + len(self._class_sizes)) * limbs)

    def run(self, call: Call) -> int:
        table = np.zeros(self._table_shape, np.int64)
        subsets = np.empty((tally.FEW_EDGES + 1, self._chains.shape[1]), np.int64)
        product, scale = np.empty((2, table.shape[1]), np.int64)
        sums = tally.Sums(
            table, product, scale, subsets, self._chains, self._classes, self._class_sizes
        )
        call((self._shape, sums, call.spare_sets, *self._more()), call.work // 4)
        powers, limbs = np.nonzero(table)
        shifts = (powers + tally.LIMB_BITS * limbs).tolist()
        return sum(part << shift for part, shift in zip(table[powers, limbs].tolist(), shifts))


class TolerantTally(Tally):
    """Partial counts of a tolerant space, for a list of enough positives."""

    kernel = FREQUENT_HITTING_SETS

    def __init__(self, graph: Hypergraph, thresholds: Thresholds) -> None:
        super().__init__(graph)
        self._more = partial(_tolerant_arguments, graph, thresholds)
