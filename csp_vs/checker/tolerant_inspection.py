"""`inspection` for a tolerant space, in which S too has many members."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from csp_vs.checker.coverage import Coverage
from csp_vs.checker.extras import misstatements
from csp_vs.checker.flaws import Boundary, Flaw, Misstatement
from csp_vs.checker.goals import Encoding, Goal
from csp_vs.checker.inspection import Inspection, names_unseen_values
from csp_vs.checker.matrix import LiteralList
from csp_vs.checker.members import repeats
from csp_vs.checker.partition import Cube, Part
from csp_vs.checker.tolerant_cap import MissingFromCappedG
from csp_vs.checker.tolerant_formula import MissingFromTolerantG, MissingFromTolerantS
from csp_vs.errors import InputError
from csp_vs.model.claim import Claim
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Words
from csp_vs.runtime.budget import check_time


class _Members(NamedTuple):
    """The claimed members of one boundary, other than ∅."""

    listed: Packed
    sets: Words
    #: For each, whether it has a literal that accepts too few positives.
    is_foreign: Bools
    #: How many times ∅ is claimed besides.
    empties: int


class TolerantInspection:
    """A claim is right if it has `passed` and its `goals` are proved."""

    #: Every member covers a row, so the goals leave no case of ∅ to settle.
    lacks_G = False

    def __init__(self, problem: Problem, claim: Claim) -> None:
        if problem.thresholds.min_positives < 1:
            raise InputError("--max-negatives needs a positive row, and the table has none")
        if len(claim.factors) > 1:
            problem.require_plain("G_factors")
        self.problem, self.claim = problem.over(claim.language), claim
        self.coverage = Coverage(self.problem)
        self._members: dict[Boundary, _Members] = {}
        if "S" in claim.boundaries:
            (S,) = claim.lists("S")
            self._members["S"] = self._as_sets(S, len(claim.S) - len(S))
        if "G" in claim.boundaries:
            self._members["G"] = self._as_sets(claim.factors[0], claim.empties)
        self.passed = next(chain(self.misstatements(), self.flaws()), None) is None
        if self.passed and claim.language is not problem.language:
            raise names_unseen_values()

    def _as_sets(self, listed: Packed, empties: int) -> _Members:
        return _Members(listed, *self.coverage.literals.sets_of(listed), empties)

    def goals(self) -> list[Goal]:
        return [
            Goal(name, self._encoding(name, own.sets), Part(Cube(), own.sets))
            for name, own in self._members.items()
        ]

    def _encoding(self, boundary: Boundary, members: Words) -> Encoding:
        if boundary == "S":
            return MissingFromTolerantS.of(self.coverage, members)
        whole, cap = MissingFromTolerantG.of(self.coverage, members), self.claim.max_literals
        return whole if cap is None else MissingFromCappedG(whole.coverage, whole.claimed, cap)

    @property
    def literals(self) -> LiteralList:
        return self.coverage.literals

    def belong(self, boundary: Boundary, members: Packed) -> Bools:
        """Whether each hypothesis is a member of the boundary."""
        sets, is_foreign = self.literals.sets_of(members)
        holds = [self._belongs(boundary, literals) for literals in self._literals_of(sets)]
        return np.array(holds, np.bool_) & ~is_foreign

    def flaws(self) -> Iterator[Flaw[Hypothesis]]:
        for boundary, members in self._members.items():
            repeated = set(repeats(members.sets))
            for place, literals in enumerate(self._literals_of(members.sets)):
                if members.is_foreign[place] or not self._belongs(boundary, literals):
                    yield Flaw("wrong", boundary, members.listed[place], place)
                elif place in repeated:
                    yield Flaw("duplicate", boundary, members.listed[place], place)
            if members.empties:
                yield Flaw("wrong", boundary, self.claim.language.empty, len(members.listed))

    def _literals_of(self, sets: Words) -> Iterator[list[int]]:
        size = self.coverage.literals.literal_count
        for run in bits.slices(len(sets), size):
            for flags in bits.unpack(sets[run], size):
                check_time()
                yield np.flatnonzero(flags).tolist()

    def _belongs(self, boundary: Boundary, literals: list[int]) -> bool:
        coverage = self.coverage
        step = coverage.further_literal if boundary == "S" else coverage.spare_literal
        return coverage.fits(literals) and step(literals) is None

    def misstatements(self) -> Iterator[Misstatement]:
        facts = {
            "S_size": lambda: len(self.claim.S),
            "G_size": lambda: self.claim.G_size,
            "status": self._status,
            # A later positive row can undo the collapse of a tolerant space, so no row causes it.
            "collapsed_at": lambda: None,
        }
        return misstatements(self.claim, self.problem, facts)

    def _status(self) -> str:
        """What follows from the claimed S, which is never capped. Two members are enough."""
        (S,) = self.claim.lists("S")
        if len(set(islice(S, 2))) != 1:
            return "open" if len(S) else "collapsed"
        return "converged" if self.belong("G", S.select(slice(1)))[0] else "open"


AnyInspection = Inspection | TolerantInspection


def inspect(problem: Problem, claim: Claim) -> AnyInspection:
    return TolerantInspection(problem, claim) if problem.is_tolerant else Inspection(problem, claim)
