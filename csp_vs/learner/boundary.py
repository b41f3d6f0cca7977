"""A boundary that is produced on demand, in packed blocks, and always in the same order."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import islice
from numbers import Integral
from typing import ClassVar, Self

import numpy as np

from csp_vs.errors import InputError
from csp_vs.learner import breakdown
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.search import Search
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.packed import Packed
from csp_vs.runtime import bits, limits
from csp_vs.runtime.bits import Words
from csp_vs.runtime.budget import budget
from csp_vs.text.messages import mention

#: A larger array is refused, as it would exhaust an ordinary machine.
_ARRAY_BYTES = 8_000_000_000
#: Before an array grows past this, its members are counted, which takes no memory.
_UNCOUNTED_BYTES = 1 << 27
#: Counting members of a few words takes about as long as listing them, so `to_array` waits longer.
_FEW_WORDS, _UNCOUNTED_BYTES_IN_HASTE = 8, 1 << 31
#: An array starts with room for this many words, and grows by this factor. Memory that is never
#: written is never used, so a generous guess is free, and a small one costs copies.
_FIRST_WORDS, _GROWTH = 1 << 18, 256
_SHOWN_MEMBERS = 5


class StreamedBoundary(ABC):
    #: "S" or "G".
    name: ClassVar[str]

    @property
    @abstractmethod
    def graph(self) -> Hypergraph:
        """Its vertices are the bits of the blocks."""

    @abstractmethod
    def blocks(self) -> Iterator[Packed]:
        """The members other than ∅, some thousands at a time. No block is empty."""

    def _count_up_to(self, limit: float) -> int:
        """The number of members or, if that is over the limit, any number that is."""
        return sum_up_to(map(len, self.blocks()), limit)

    def is_only_empty(self) -> bool:
        """Whether the boundary is {∅}, which it never is if there is a positive row."""
        return False

    def omits_members(self) -> bool:
        """Whether this is only part of the boundary."""
        return False

    @property
    def literals(self) -> list[Hypothesis]:
        """What each bit of `to_array` means. A member is the conjunction of its bits."""
        return [Hypothesis(self.graph.language, dict([atom])) for atom in self.graph.atoms]

    def __iter__(self) -> Iterator[Hypothesis]:
        for block in self.blocks():
            yield from block
        if self.is_only_empty():
            yield Hypothesis(self.graph.language, None)

    def count(self, timeout: float | None = None, jobs: int | None = None) -> int:
        with budget(timeout, jobs):
            return self._count_up_to(float("inf")) or int(self.is_only_empty())

    def exceeds(self, limit: int) -> bool:
        """Whether there are more members than this, at no more cost than listing that many."""
        return self._count_up_to(limit) > limit

    def packed(self, in_haste: bool = True) -> Packed:
        """All members. Without haste, a refusal comes before much memory is taken."""
        return self._gathered(self.graph, self.blocks(), in_haste)

    def gathered(self, blocks: Iterable[Packed]) -> Packed:
        """Some of this boundary's blocks as one."""
        return self._gathered(self.graph, blocks)

    def _streamed_factors(self) -> list[breakdown.Factor]:
        return [breakdown.Factor(self.graph, self.blocks())]

    def leading_factors(self, most: int) -> list[Packed]:
        """The boundary as a product of lists, each cut off after so many members."""
        factors = self._streamed_factors()
        return [self._gathered(graph, leading(blocks, most)) for graph, blocks in factors]

    def to_array(self, timeout: float | None = None, jobs: int | None = None) -> Words:
        """All members, one a row of uint64 words. Bit j % 64 of word j // 64 is `literals[j]`."""
        with budget(timeout, jobs):
            return self.packed().words.view(np.uint64)

    def _has_more(self, graph: Hypergraph, limit: int) -> bool:
        """`exceeds`, for the whole boundary or for the factor with this graph."""
        return self.exceeds(limit)

    def _is_quick_to_count(self) -> bool:
        """Whether counting the members takes far less time than listing them."""
        return bits.words_for(len(self.graph)) > _FEW_WORDS

    def _gathered(
        self, graph: Hypergraph, blocks: Iterable[Packed], in_haste: bool = False
    ) -> Packed:
        width, most = graph.edges.shape[1], most_held(graph)
        words, size = np.empty((0, width), np.int64), 0
        uncounted = _UNCOUNTED_BYTES // (8 * width)
        for block in blocks:
            start, size = size, size + len(block)
            if in_haste and size > uncounted:
                in_haste = False
                if not self._is_quick_to_count():
                    uncounted = _UNCOUNTED_BYTES_IN_HASTE // (8 * width)
            if size > most or (start <= uncounted < size and self._has_more(graph, most)):
                raise limits.too_many(f"members of {self.name} to hold", most)
            if size > len(words):
                room = max(size, _FIRST_WORDS // width, _GROWTH * len(words))
                grown = np.empty((min(most, room), width), np.int64)
                grown[:start] = words[:start]
                words = grown
            words[start:size] = block.words
        words.resize((size, width), refcheck=False)
        return graph.packed(words)

    def __bool__(self) -> bool:
        return next(iter(self), None) is not None

    def __repr__(self) -> str:
        first = list(map(repr, islice(self, _SHOWN_MEMBERS + 1)))
        if len(first) > _SHOWN_MEMBERS:
            first[-1] = "…"
        return f"{self.name}[{', '.join(first)}]"


class CappedBoundary(StreamedBoundary):
    """A G, which can be cut down to its members of at most so many constraints."""

    name = "G"
    #: The cap in force, if any.
    max_literals: int | None = None
    #: What runs the kernel that lists the members.
    _search: Callable[..., Search[Words]] = Search

    def _with_cap(self, cap: int | None) -> Self:
        """The copy shares whatever hypergraph has been built."""
        capped = copy(self)
        capped.max_literals = cap
        return capped

    def searched_by(self, search: Callable[..., Search[Words]]) -> Self:
        """The same boundary, listed by another kind of `Search`."""
        other = copy(self)
        other._search = search
        return other

    def factors(self) -> list[Packed]:
        """Lists over disjoint literals. A member is the conjunction of one from each list."""
        return [self._gathered(*factor) for factor in self._streamed_factors()]

    def count_by_size(
        self, timeout: float | None = None, jobs: int | None = None
    ) -> dict[int, int]:
        """For each number of constrained attributes that occurs, how many members have it."""
        with budget(timeout, jobs):
            return {0: 1} if self.is_only_empty() else breakdown.by_size(self._streamed_factors())

    def count_by_attribute(
        self, timeout: float | None = None, jobs: int | None = None
    ) -> dict[str, int]:
        """For each attribute, by name, how many members constrain it."""
        with budget(timeout, jobs):
            counts = breakdown.by_attribute(self._streamed_factors())
        return {name: counts.get(at, 0) for at, name in enumerate(self.graph.language.names)}

    def at_most(self, constraints: int | None) -> Self:
        """The members that constrain at most this many attributes. No others are produced."""
        caps = [cap for cap in (self.max_literals, checked_cap(constraints)) if cap is not None]
        return self._with_cap(min(caps, default=None))

    def omits_members(self) -> bool:
        """Whether `at_most` has left some member out. It stops at the first that it meets."""
        cap = self.max_literals
        if cap is None or cap >= len(np.unique(self.graph.attribute)):
            return False
        blocks = self._with_cap(None).blocks()
        long = (block.select(bits.sizes(block.words) > cap) for block in blocks)
        return any(len(member.constraints) > cap for block in long for member in block)


def most_held(graph: Hypergraph) -> int:
    """The limit on members in one array, which is lower where they are wide."""
    return min(limits.LISTED_MEMBERS, _ARRAY_BYTES // (8 * graph.edges.shape[1]))


def checked_cap(given: object) -> int | None:
    """A caller's `max_literals`, as a plain integer."""
    if given is None:
        return None
    if not (isinstance(given, Integral) and int(given) >= 0):
        raise InputError(f"max_literals cannot be {mention(given)}")
    return int(given)


def leading(blocks: Iterable[Packed], most: int) -> Iterator[Packed]:
    """The blocks, up to so many members in all."""
    for block in blocks:
        yield block.select(slice(most))
        most -= len(block)
        if most <= 0:
            return


def sum_up_to(counts: Iterable[int], limit: float) -> int:
    """The sum, or the first partial sum that is over the limit."""
    total = 0
    for count in counts:
        total += count
        if total > limit:
            break
    return total
