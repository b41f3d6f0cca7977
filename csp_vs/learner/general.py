"""The general boundary G, produced on demand from S and the negative rows."""

from collections.abc import Iterator
from functools import cached_property
from math import prod

import numpy as np

from csp_vs.errors import InputError
from csp_vs.learner.counting import count_part
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.mmcs import HittingSets
from csp_vs.learner.kernels.search import Search
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.packed import Packed
from csp_vs.runtime import bits, limits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.budget import budget
from csp_vs.text.messages import mention

#: A larger array is refused, as it would exhaust an ordinary machine.
_ARRAY_BYTES = 8_000_000_000


def _needs_search(graph: Hypergraph) -> bool:
    """With no edge the answer is ⟨?⟩. With an empty edge, which sorts first, there is none."""
    return len(graph.edges) > 0 and bool(graph.edges[0].any())


class GeneralBoundary:
    """The most general consistent hypotheses, always in the same order. Nothing is stored.

    S must cover something. For S = ∅ there is `GeneralBoundaryAboveEmpty`.
    """

    def __init__(self, S: Hypothesis, negatives: Ints, max_literals: int | None = None) -> None:
        if max_literals is not None and max_literals < 0:
            raise InputError(f"max_literals cannot be {mention(max_literals)}")
        if S.is_empty and type(self) is GeneralBoundary:
            raise TypeError("for S = ∅, take `conjunctions_of(problem).G` from csp_vs.space.cases")
        self._S, self._negatives, self._max_literals = S, negatives, max_literals

    @cached_property
    def graph(self) -> Hypergraph:
        return Hypergraph.above(self._S, self._negatives)

    @property
    def literals(self) -> list[Hypothesis]:
        """What each bit of `to_array` means. A member is the conjunction of its bits."""
        return [Hypothesis(self._S.language, dict([atom])) for atom in self.graph.atoms]

    def at_most(self, constraints: int | None) -> "GeneralBoundary":
        """The members that constrain at most this many attributes. No others are produced."""
        caps = [cap for cap in (self._max_literals, constraints) if cap is not None]
        return type(self)(self._S, self._negatives, min(caps, default=None))

    def _uncapped(self) -> "GeneralBoundary":
        return self if self._max_literals is None else type(self)(self._S, self._negatives)

    def __iter__(self) -> Iterator[Hypothesis]:
        for block in self.blocks():
            yield from block
        if self.is_only_empty():
            yield self._S

    def blocks(self) -> Iterator[Packed]:
        """The members other than ∅, some thousands at a time."""
        return self._blocks(self.graph)

    def _blocks(self, graph: Hypergraph) -> Iterator[Packed]:
        if not len(graph.edges):
            yield graph.packed(bits.from_masks([0], len(graph)))
        elif _needs_search(graph):
            for words in Search(graph, HittingSets(graph, self._max_literals)):
                if len(words):
                    yield graph.packed(words)

    def _is_all_hitting_sets(self) -> bool:
        """If so, G can be split into parts, and counted without looking at its members."""
        return self._max_literals is None

    def is_only_empty(self) -> bool:
        """Whether G is {∅}, which it never is if there is a positive row."""
        return False

    def equals_S(self) -> bool:
        """Whether G is S, in a space that has not collapsed. An edge of one vertex forces it."""
        forced = bits.to_masks(self.graph.edges[bits.sizes(self.graph.edges) == 1])
        return self.graph.hypothesis(map(bits.lowest, forced)) == self._S

    def omits_members(self) -> bool:
        """Whether `at_most` has left some member out. It stops at the first that it meets."""
        cap = self._max_literals
        if cap is None or cap >= len(np.unique(self.graph.attribute)):
            return False
        blocks = self._uncapped().blocks()
        long = (block.select(bits.sizes(block.words) > cap) for block in blocks)
        return any(len(member.constraints) > cap for block in long for member in block)

    @cached_property
    def _parts(self) -> list[Hypergraph]:
        """G is the product of these parts' own boundaries."""
        graph = self.graph
        if self._is_all_hitting_sets() and _needs_search(graph):
            return graph.components()
        return [graph]

    def count(self, timeout: float | None = None, jobs: int | None = None) -> int:
        with budget(timeout, jobs):
            return prod(map(self._count, self._parts)) or int(self.is_only_empty())

    def _count(self, part: Hypergraph, stop_above: int | None = None) -> int:
        if self._is_all_hitting_sets() and _needs_search(part):
            return count_part(part, HittingSets(part).counting(), True, stop_above)
        total = 0
        for block in self._blocks(part):
            total += len(block)
            if stop_above is not None and total > stop_above:
                break
        return total

    def exceeds(self, limit: int) -> bool:
        """Whether there are more members than this, at no more cost than listing that many."""
        return prod(self._count(part, limit) for part in self._parts) > limit

    def factors(self) -> list[Packed]:
        """Lists over disjoint literals. A member is the conjunction of one from each list."""
        return [self._gathered(part) for part in self._parts]

    def packed(self) -> Packed:
        if len(self._parts) > 1 and self.exceeds(limits.LISTED_MEMBERS):
            raise limits.too_many("members of G to hold", limits.LISTED_MEMBERS)
        return self._gathered(self.graph)

    def to_array(self, timeout: float | None = None, jobs: int | None = None) -> Words:
        """All members, one a row of uint64 words. Bit j % 64 of word j // 64 is `literals[j]`."""
        with budget(timeout, jobs):
            if self.is_only_empty():
                raise InputError("G is {∅}, which is no conjunction of literals: iterate instead")
            return self.packed().words.view(np.uint64)

    def _gathered(self, graph: Hypergraph) -> Packed:
        width = graph.edges.shape[1]
        most = min(limits.LISTED_MEMBERS, _ARRAY_BYTES // (8 * width))
        words, size = np.empty((0, width), np.int64), 0
        for block in self._blocks(graph):
            start, size = size, size + len(block)
            limits.require_at_most(size, most, "members of G to hold")
            if size > len(words):
                # Memory that is never written is never used, so a generous guess is free.
                grown = np.empty((min(most, 16 * size), width), np.int64)
                grown[:start] = words[:start]
                words = grown
            words[start:size] = block.words
        words.resize((size, width), refcheck=False)
        return graph.packed(words)

    def __bool__(self) -> bool:
        return next(iter(self), None) is not None

    def __repr__(self) -> str:
        first = [member for _, member in zip(range(6), self)]
        return f"G[{', '.join(map(repr, first[:5]))}{', …' if first[5:] else ''}]"
