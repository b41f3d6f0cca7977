"""A boundary that is produced on demand, in packed blocks, and always in the same order."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from itertools import islice
from numbers import Integral
from typing import ClassVar, Self

import numpy as np

from csp_vs.errors import InputError, TooLarge
from csp_vs.learner import breakdown
from csp_vs.learner.blocks import leading, member_bytes, most_held
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.search import Search
from csp_vs.learner.store import Store
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.packed import Packed
from csp_vs.runtime import bits, limits
from csp_vs.runtime.bits import Words
from csp_vs.runtime.budget import budget
from csp_vs.text.messages import mention

#: Before an array grows past this, its members are counted. That takes no memory, so a boundary
#: that is too large to hold is refused before it has filled the machine.
_EARLY_COUNT_BYTES = 1 << 27
#: Where counting takes about as long as listing, it can be put off until the array is this large.
_LATE_COUNT_BYTES = 1 << 31
#: That is so for members of up to this many words.
_FEW_WORDS = 8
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

    def packed(self, count_early: bool = False) -> Packed:
        """All members. With `count_early` a refusal takes less memory, and success more time."""
        graph, store = self.graph, Store(self.graph)
        return store.filled(self._within_limit(graph, self._blocks_for(store), count_early))

    def _blocks_for(self, store: Store) -> Iterator[Packed]:
        """`blocks`, for a reader that puts each in this store before it takes the next."""
        return self.blocks()

    def collect(self, blocks: Iterable[Packed]) -> Packed:
        """Some of this boundary's blocks as one."""
        return self._held(self.graph, blocks)

    def _streamed_factors(self) -> list[breakdown.Factor]:
        return [breakdown.Factor(self.graph, self.blocks())]

    def leading_factors(self, most: int) -> list[Packed]:
        """The boundary as a product of lists, each cut off after so many members."""
        factors = self._streamed_factors()
        return [self._held(graph, leading(blocks, most)) for graph, blocks in factors]

    def to_array(self, timeout: float | None = None, jobs: int | None = None) -> Words:
        """All members, one a row of uint64 words. Bit j % 64 of word j // 64 is `literals[j]`."""
        with budget(timeout, jobs):
            return self.packed().words.view(np.uint64)

    def _held(self, graph: Hypergraph, blocks: Iterable[Packed]) -> Packed:
        """Blocks of the whole boundary, or of the factor with this graph, as one array."""
        return Store(graph).filled(self._within_limit(graph, blocks, count_early=True))

    def _within_limit(
        self, graph: Hypergraph, blocks: Iterable[Packed], count_early: bool
    ) -> Iterator[Packed]:
        """The same blocks, until it is known that there are too many members to hold."""
        most, size, is_counted = most_held(graph), 0, False
        for block in blocks:
            size += len(block)
            if size > most:
                raise self._too_many(graph)
            if not is_counted and self._is_time_to_count(size * member_bytes(graph), count_early):
                is_counted = True
                if self._factor_exceeds(graph, most):
                    raise self._too_many(graph)
            yield block

    def _is_time_to_count(self, array_bytes: int, count_early: bool) -> bool:
        if array_bytes <= _EARLY_COUNT_BYTES:
            return False
        return count_early or array_bytes > _LATE_COUNT_BYTES or self._is_quick_to_count()

    def _is_quick_to_count(self) -> bool:
        """Whether counting the members takes far less time than listing them."""
        return bits.words_for(len(self.graph)) > _FEW_WORDS

    def _factor_exceeds(self, graph: Hypergraph, limit: int) -> bool:
        """`exceeds`, for the factor with this graph. By default the boundary is one factor."""
        return self.exceeds(limit)

    def _too_many(self, graph: Hypergraph) -> TooLarge:
        return limits.too_many(f"members of {self.name} to hold", most_held(graph))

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
        return [self._held(*factor) for factor in self._streamed_factors()]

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


def checked_cap(given: object) -> int | None:
    """A caller's `max_literals`, as a plain integer."""
    if given is None:
        return None
    if not (isinstance(given, Integral) and int(given) >= 0):
        raise InputError(f"max_literals cannot be {mention(given)}")
    return int(given)


def sum_up_to(counts: Iterable[int], limit: float) -> int:
    """The sum, or the first partial sum that is over the limit."""
    total = 0
    for count in counts:
        total += count
        if total > limit:
            break
    return total
