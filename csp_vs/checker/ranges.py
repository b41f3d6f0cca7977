"""The checker's own reading of an attribute's literals, each a range of points or all but one.

`model.literals` answers the same questions for the learner. They are answered again here on
purpose, from a copy of its table, so that a mistake there cannot confirm itself.
"""

from collections.abc import Iterable

import numpy as np

from csp_vs.model.literals import Literals
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints


class Ranges:
    """Point `size` is a missing cell, which only `?` accepts."""

    def __init__(self, size: int, literals: Literals) -> None:
        self.size = size
        self.low: Ints = np.array(literals.low, np.int64)
        self.high: Ints = np.array(literals.high, np.int64)
        self.inside: Bools = np.array(literals.inside, np.bool_)
        self.parent: Ints = np.array(literals.parent, np.int64)

    def __len__(self) -> int:
        return len(self.parent)

    def constraint(self, index: int) -> int:
        """The points that one literal accepts."""
        in_range = (2 << int(self.high[index])) - (1 << int(self.low[index]))
        return in_range if self.inside[index] else (1 << self.size) - 1 - in_range

    def intersection(self, indices: Iterable[int]) -> int:
        accepted = (2 << self.size) - 1
        for constraint in map(self.constraint, indices):
            accepted &= constraint
        return accepted

    def rejects(self, indices: Ints, points: Ints) -> Bools:
        """A matrix with a row for each point and a column for each of these literals."""
        column = points[:, None]
        out_of_range = (column < self.low[indices]) | (column > self.high[indices])
        return np.asarray((out_of_range == self.inside[indices]) | (column == self.size))

    def rejection_counts(self, copies: Bools | Ints) -> Ints:
        """How many cells each literal rejects, given the number of cells at each point."""
        up_to = np.cumsum(copies, dtype=np.int64)
        in_range = up_to[self.high] - up_to[self.low] + copies[self.low]
        accepted = np.where(self.inside, in_range, up_to[self.size - 1] - in_range)
        return np.asarray(up_to[self.size] - accepted)

    def containing(self, points: int) -> Ints:
        """The literals that reject none of these points."""
        rejected = self.rejection_counts(bits.to_flags(points, self.size + 1))
        return np.flatnonzero(rejected == 0)

    def tightest(self, indices: Ints) -> Ints:
        """Those of the literals that have no child among them."""
        children = np.bincount(self.parent[indices] + 1, minlength=len(self) + 1)
        return np.asarray(indices[children[indices + 1] == 0])

    def closure(self, points: int) -> int:
        """The tightest constraint that accepts these points."""
        return self.intersection(self.tightest(self.containing(points)).tolist())

    def finest(self) -> list[int]:
        """The constraints with no other below them. They are disjoint."""
        closures = {self.closure(1 << point) for point in range(self.size)}
        found, taken = [], 0
        for constraint in sorted(closures, key=int.bit_count):
            if not constraint & taken:
                found.append(constraint)
                taken |= constraint
        return found
