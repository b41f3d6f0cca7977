"""Counting the rows that a set of literals covers, for a tolerant space. Built from the rows alone.

A hypothesis is written as the set of all literals that contain it, as in `matrix`. The learner
counts rows too, and that is repeated here on purpose, in other code.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from csp_vs.checker.matrix import LiteralList
from csp_vs.checker.meaning import literals_of
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem
from csp_vs.runtime import bits, limits
from csp_vs.runtime.bits import Bools, Ints
from csp_vs.runtime.budget import check_time


@dataclass(frozen=True, eq=False)
class Family:
    """A list of sets of literals. Such a set, and any choice among the sets, is an integer's bits.

    For rows, each set is the literals that reject one. So a hypothesis covers the rows that it
    avoids, and one AND counts a literal against all the rows at once.
    """

    sets: list[int]
    #: For each literal, the choice of the sets that lack it.
    lacking: list[int]

    @classmethod
    def of(cls, runs: Iterable[Bools]) -> "Family":
        """From one or more runs of sets, each with a column for every literal."""
        sets: list[int] = []
        lacking: list[int] = []
        for flags in runs:
            check_time()
            earlier = lacking or [0] * flags.shape[1]
            columns = bits.to_masks(bits.pack(~flags.T))
            lacking = [old | new << len(sets) for old, new in zip(earlier, columns)]
            sets += bits.to_masks(bits.pack(flags))
        return cls(sets, lacking)

    def avoiding(self, literals: Iterable[int]) -> int:
        """The sets that have none of these literals."""
        chosen, lacking = (1 << len(self.sets)) - 1, self.lacking
        for literal in literals:
            chosen &= lacking[literal]
        return chosen

    def restricted(self, chosen: int, literals: Iterable[int]) -> Counter[int]:
        """The chosen sets cut down to these literals, and how often each then occurs."""
        kept = sum(1 << literal for literal in literals)
        places = np.flatnonzero(bits.to_flags(chosen, len(self.sets))).tolist()
        return Counter(self.sets[place] & kept for place in places)


class Coverage:
    """It has only the literals that accept P positives by themselves. No member has another."""

    def __init__(self, problem: Problem) -> None:
        self.min_positives, self.max_negatives = problem.thresholds
        self.literals = _frequent_literals(problem)
        size = len(problem) * self.literals.literal_count
        limits.require_at_most(size, limits.MATRIX_BITS, "rows × literals")
        self.parent: list[int] = self.literals.parent.tolist()
        self.positives = _rejecting(self.literals, problem.language, problem.positives)
        self.negatives = _rejecting(self.literals, problem.language, problem.negatives)

    def fits(self, literals: list[int]) -> bool:
        """Whether the hypothesis is in the version space."""
        enough = self.positives.avoiding(literals).bit_count() >= self.min_positives
        return enough and self.negatives.avoiding(literals).bit_count() <= self.max_negatives

    def tightest(self, literals: list[int]) -> list[int]:
        parents = {self.parent[literal] for literal in literals}
        return [literal for literal in literals if literal not in parents]

    def negatives_if_loosened(self, tightest: list[int], literal: int) -> int:
        """The negatives covered once one of the tightest literals gives way to its parent."""
        loosened = [other for other in tightest if other != literal]
        if self.parent[literal] >= 0:
            loosened.append(self.parent[literal])
        return self.negatives.avoiding(loosened)

    def spare_literal(self, member: list[int]) -> int | None:
        """A literal that a member of the space can lose and stay one. Those of G have none."""
        tightest = self.tightest(member)
        for literal in tightest:
            if self.negatives_if_loosened(tightest, literal).bit_count() <= self.max_negatives:
                return literal
        return None

    def further_literal(self, member: list[int]) -> int | None:
        """A literal that a member of the space can gain and stay one. Those of S have none.

        Parents come first, so the member already has the parent of the literal that is found.
        """
        covered, own = self.positives.avoiding(member), set(member)
        for literal, accepted in enumerate(self.positives.lacking):
            if literal not in own and (covered & accepted).bit_count() >= self.min_positives:
                return literal
        return None


def _frequent_literals(problem: Problem) -> LiteralList:
    found: list[tuple[int, int, int]] = []
    may_reject = len(problem.positives) - problem.thresholds.min_positives
    for at, attribute in enumerate(problem.language):
        check_time()
        literals = literals_of(attribute)
        copies = np.bincount(problem.positives[:, at], minlength=attribute.size + 1)
        # A parent accepts all that its child does, so it is kept whenever the child is.
        number = {-1: -1}
        for index in np.flatnonzero(literals.rejection_counts(copies) <= may_reject).tolist():
            number[index] = len(found)
            found.append((at, index, number[int(literals.parent[index])]))
    return LiteralList(*np.array(found, np.int64).reshape(-1, 3).T.copy())


def _rejecting(literals: LiteralList, language: Language, points: Ints) -> Family:
    def flags_of(rows: Ints) -> Bools:
        flags = np.empty((len(rows), literals.literal_count), np.bool_)
        for at, attribute in enumerate(language):
            own = slice(*np.searchsorted(literals.attribute, [at, at + 1]))
            flags[:, own] = literals_of(attribute).rejects(literals.index[own], rows[:, at])
        return flags

    runs = bits.slices(len(points), literals.literal_count)
    return Family.of(flags_of(points[rows]) for rows in runs)
