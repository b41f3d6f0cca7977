"""Whether a new member of G is maximally general, without comparing it with the others.

The book removes from G each hypothesis that is less general than another. Comparing every pair
takes time quadratic in the size of G, which is hours once G has 100,000 members.

A consistent hypothesis is maximal exactly when none of its literals can be loosened by a step.
So each needs a *critical* row: a negative that it alone rejects, and would not if it were one
step looser. That is a test of the hypothesis by itself. `tests/test_textbook.py` checks it
against the book's comparison.
"""

from collections.abc import Iterable

from csp_vs.textbook.conjunctions import Conjunction, LiteralIndex


class CriticalRows:
    """Sets of negative rows are the bits of an integer, so that each test is one operation."""

    def __init__(self, literals: LiteralIndex) -> None:
        self._parent = literals.parent
        #: For each literal, the negative rows so far that it rejects, and those of them that it
        #: would accept if it were one step looser.
        self._rejected = [0] * len(literals)
        self._barely_rejected = [0] * len(literals)
        self._row_count = 0

    def add_negative(self, rejecting: set[int]) -> None:
        """Record a negative row, given the literals that reject it."""
        row = 1 << self._row_count
        for literal in rejecting:
            self._rejected[literal] |= row
            if self._parent[literal] not in rejecting:
                self._barely_rejected[literal] |= row
        self._row_count += 1

    def maximal(self, g: Conjunction, specialisations: Iterable[Conjunction]) -> list[Conjunction]:
        """Those minimal specialisations of g, against the newest row, that belong in G.

        Each ends in its added literal, for which the newest row is critical. Its other literals
        keep the critical rows that they had in g, less those that the added one rejects too.
        """
        critical, rejected = self._critical_rows(g), self._rejected
        found = []
        for h in specialisations:
            still_accepted = ~rejected[h[-1]]
            # Most of the algorithm's time is spent here, and `all` would be slower than a loop.
            for literal in h[:-1]:
                if not critical[literal] & still_accepted:
                    break
            else:
                found.append(h)
        return found

    def _critical_rows(self, g: Conjunction) -> dict[int, int]:
        by_some = by_several = 0
        for literal in g:
            rows = self._rejected[literal]
            by_several |= by_some & rows
            by_some |= rows
        by_one, barely_rejected = by_some ^ by_several, self._barely_rejected
        return {literal: barely_rejected[literal] & by_one for literal in g}
