"""All that can be checked without a solver. What is left are goals to prove unsatisfiable."""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain, product

import numpy as np

from csp_vs.checker.extras import first_collapse, misstatements
from csp_vs.checker.factors import Factor, factors_of, member_covering_a_shared_row
from csp_vs.checker.flaws import Boundary, Flaw, Misstatement
from csp_vs.checker.goals import G_is_complete, Goal, S_is_least
from csp_vs.checker.matrix import LiteralList, RejectionMatrix
from csp_vs.checker.meaning import literals_of
from csp_vs.checker.members import flawed, repeats
from csp_vs.checker.ranges import Ranges
from csp_vs.errors import InputError, Undecided
from csp_vs.model.claim import Claim
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem, present_points
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools
from csp_vs.runtime.budget import timed

#: One flaw refutes a claim. A few more help its author, and a million would only cost time.
_MOST_WRONG_PER_FACTOR = 20


class Inspection:
    """A claim is right if it has `passed`, its `goals` are proved and `lacks_G` is false."""

    def __init__(self, problem: Problem, claim: Claim) -> None:
        self.problem, self.claim = problem.over(claim.language), claim
        #: A guess at the least hypothesis that covers the positives, which a goal then proves.
        self.S = _least_cover(self.problem)
        if not self.S.coverage(self.problem.positives).all():
            raise Undecided("an attribute's kind breaks its laws: see csp_vs.conformance")
        self.is_collapsed = bool(self.S.coverage(self.problem.negatives).any())
        self.passed = next(chain(self.flaws(), self.misstatements()), None) is None
        if self.passed and claim.language is not problem.language:
            raise names_unseen_values()

    def goals(self) -> list[Goal]:
        # Nothing is below ∅, so that S needs no proof.
        goals = [] if self.S.is_empty else [S_is_least(self.problem, self.S)]
        if "G" in self.claim.boundaries and not self.is_collapsed:
            # To claim ∅ is to claim that nothing else is consistent, however long.
            cap = None if self.claim.empties else self.claim.max_literals
            for number, factor in enumerate(self._factors):
                goals.append(G_is_complete(number, factor.matrix, factor.members, cap))
        return goals

    @property
    def lacks_G(self) -> bool:
        """With no positive row ∅ is consistent, so G has a member. No goal speaks of ∅."""
        if "G" not in self.claim.boundaries or not self.S.is_empty or self.claim.G_size:
            return False
        # Under a cap the member may just be too long to list.
        return self.claim.max_literals is None or _only_empty_is_consistent(self.problem)

    def flaws(self) -> Iterator[Flaw[Hypothesis]]:
        if self.is_collapsed:
            yield from self._every_member()
            return
        if "S" in self.claim.boundaries:
            yield from self._S_flaws()
        if "G" in self.claim.boundaries:
            yield from self._empty_member_flaws()
            yield from self._G_flaws()

    def _every_member(self) -> Iterator[Flaw[Hypothesis]]:
        """In a collapsed space all are wrong. One member stands for a whole product."""
        claim = self.claim
        for place, member in enumerate(claim.S):
            yield Flaw("wrong", "S", member, place)
        first = [claim.member({})] if claim.G_size > claim.empties else []
        listed = claim.factors[0] if len(claim.factors) == 1 else first
        empties = [claim.language.empty] if claim.empties else []
        for place, member in enumerate(chain(listed, empties)):
            yield Flaw("wrong", "G", member, place)

    def _S_flaws(self) -> Iterator[Flaw[Hypothesis]]:
        seen = set()
        for place, member in enumerate(self.claim.S):
            if member in seen:
                yield Flaw("duplicate", "S", member, place)
            elif member != self.S:
                yield Flaw("wrong", "S", member, place)
            seen.add(member)
        if self.S not in seen:
            yield Flaw("missing", "S", self.S)

    def _empty_member_flaws(self) -> Iterator[Flaw[Hypothesis]]:
        """∅ can be in G only alone, and only if there is no positive row."""
        claim, empty = self.claim, self.claim.language.empty
        others = claim.G_size - claim.empties
        if claim.empties > 1:
            yield Flaw("duplicate", "G", empty, others + 1)
        if claim.empties and not self.S.is_empty:
            yield Flaw("wrong", "G", empty, others)
        elif claim.empties and others:
            yield Flaw("needless_empty", "G", empty, others)

    def _G_flaws(self) -> Iterator[Flaw[Hypothesis]]:
        claim = self.claim
        for number, (factor, listed) in enumerate(zip(self._factors, claim.factors)):
            for place in np.flatnonzero(factor.is_wrong)[:_MOST_WRONG_PER_FACTOR].tolist():
                yield Flaw("wrong", "G", claim.member({number: listed[place]}), place)
            for place in repeats(factor.members):
                if not factor.is_wrong[place]:
                    yield Flaw("duplicate", "G", claim.member({number: listed[place]}), place)
        if len(self._factors) > 1:
            member = member_covering_a_shared_row(self._matrix, claim, self._factors)
            if member is not None:
                yield Flaw("wrong", "G", member)

    def belong(self, boundary: Boundary, members: Packed) -> Bools:
        """Whether each hypothesis is a member of G, which is the only boundary with many."""
        sets, is_foreign = self._matrix.sets_of(members)
        is_member = ~(is_foreign | flawed(self._matrix, sets))
        if self.S.is_empty:
            is_member[members.empty_rows()] = False
        return is_member & (not self.is_collapsed)

    @property
    def literals(self) -> LiteralList:
        return self._matrix

    @cached_property
    def _matrix(self) -> RejectionMatrix:
        return RejectionMatrix.above(self.S, self.problem.negatives)

    @cached_property
    def _factors(self) -> list[Factor]:
        return factors_of(self._matrix, self.claim, has_positives=not self.S.is_empty)

    def misstatements(self) -> Iterator[Misstatement]:
        facts = {
            "S_size": lambda: len(self.claim.S),
            "G_size": lambda: self.claim.G_size,
            "status": self._status,
            "collapsed_at": lambda: first_collapse(self.problem, _is_collapsed),
        }
        return misstatements(self.claim, self.problem, facts)

    def _status(self) -> str:
        if self.is_collapsed:
            return "collapsed"
        if self.S.is_empty:
            # The proof of G shows whether anything but ∅ is consistent.
            is_alone = bool(self.claim.empties) and not self.problem.language.unnameable
        else:
            is_alone = bool(self.belong("G", Packed.of(self.S.language, [self.S]))[0])
        return "converged" if is_alone else "open"


def _least_cover(problem: Problem) -> Hypothesis:
    """This repeats Find-S on purpose, so that the learner's S is never taken on trust."""
    literals = list(map(literals_of, problem.language))
    if not len(problem.positives):
        return problem.language.empty
    seen = map(bits.from_flags, map(present_points, problem.positives.T, problem.language))
    # A wide table has many attributes with the same literals and the same points.
    closure = cache(Ranges.closure)
    return Hypothesis(problem.language, dict(enumerate(map(closure, literals, seen))))


def _only_empty_is_consistent(problem: Problem) -> bool:
    """The tightest other hypotheses are disjoint, so each negative row rules out at most one."""
    finest = cache(Ranges.finest)
    for constraints in timed(product(*(finest(literals_of(a)) for a in problem.language))):
        tightest = Hypothesis(problem.language, dict(enumerate(constraints)))
        if not tightest.coverage(problem.negatives).any():
            return False
    return True


def _is_collapsed(problem: Problem) -> bool:
    return bool(_least_cover(problem).coverage(problem.negatives).any())


def names_unseen_values() -> InputError:
    """Such a claim is judged in a wider language, which may refute it but must not vouch for it."""
    return InputError("the claim names a value that no row has: declare the domains with --schema")
