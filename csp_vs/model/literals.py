"""The indivisible constraints of one attribute, of which all its others are made."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from csp_vs.runtime.bits import Bools, Ints, span, to_flags

#: Closures repeat from row to row, but a large domain has too many to keep them all.
_CACHED_BITS = 1 << 20


class Literals:
    """Literal i accepts the points low[i]..high[i] or, if not inside[i], all other points.

    No literal accepts a missing cell. parent[i] is the literal one step looser, or -1 for `?`.
    The laws, which `csp_vs.conformance.check_kind` tests:

    - Literals are listed depth first, each after its parent.
    - A constraint is the intersection of the literals that contain it. These form disjoint
      chains, and dropping the tightest of a chain gives a strictly looser constraint.
    - Every non-empty intersection of literals is a constraint.
    """

    def __init__(
        self,
        size: int,
        low: ArrayLike,
        high: ArrayLike,
        parent: ArrayLike = -1,
        inside: ArrayLike = True,
    ) -> None:
        self.size = size
        self.low: Ints = np.asarray(low, np.int64)
        self.high: Ints = np.asarray(high, np.int64)
        self.parent: Ints = np.full(len(self.low), parent, np.int64)
        self.inside: Bools = np.full(len(self.low), inside, np.bool_)
        self._closures: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self.low)

    def constraint(self, index: int) -> int:
        points = span(int(self.low[index]), int(self.high[index]))
        return points if self.inside[index] else span(0, self.size - 1) ^ points

    def intersection(self, indices: Iterable[int]) -> int:
        constraint = span(0, self.size)
        for index in indices:
            constraint &= self.constraint(index)
        return constraint

    def rejects(self, indices: Ints, points: Ints) -> Bools:
        """A matrix with a row for each point and a column for each of these literals."""
        at = points[:, None]
        within = (self.low[indices] <= at) & (at <= self.high[indices])
        rejected: Bools = (within != self.inside[indices]) | (at == self.size)
        return rejected

    def rejection_counts(self, present: Bools | Ints) -> Ints:
        """How many of the flagged, or counted, points each rejects. The last is "missing"."""
        before = np.zeros(self.size + 2, np.int64)
        np.cumsum(present, out=before[1:])
        within = before[self.high + 1] - before[self.low]
        return np.asarray(np.where(self.inside, before[-1] - within, within + present[-1]))

    def containing(self, points: int) -> Ints:
        """The literals that accept all of these points."""
        return np.flatnonzero(self.rejection_counts(to_flags(points, self.size + 1)) == 0)

    def tightest(self, indices: Ints) -> Ints:
        """Those of the literals that are not the parent of another of them."""
        is_parent = np.zeros(len(self) + 1, np.bool_)
        is_parent[self.parent[indices]] = True
        tightest: Ints = indices[~is_parent[indices]]
        return tightest

    def closure(self, points: int) -> int:
        """The intersection of the literals that accept all of these points."""
        if points not in self._closures:
            if len(self._closures) * self.size > _CACHED_BITS:
                self._closures.clear()
            self._closures[points] = self.intersection(
                self.tightest(self.containing(points)).tolist()
            )
        return self._closures[points]
