"""Goals: what is left to prove unsatisfiable, in parts, once a claim has passed inspection.

The prover, the writer of certificates and `check` know only `Goal`. A new kind of proof is a new
`Encoding`, a goal in `Inspection.goals`, and a reading of its models in `prover/strategies.py`.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from csp_vs.checker.fast_formula import unclaimed_in
from csp_vs.checker.matrix import RejectionMatrix
from csp_vs.checker.partition import Cube, Part
from csp_vs.model.cnf import Cnf, Formula
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.oracle.encoding import Term
from csp_vs.runtime.bits import Words


class Encoding(Protocol):
    """It travels to a worker with each run of parts, so it holds only plain data."""

    @property
    def literal_count(self) -> int:
        """How many literals there are to halve a part by."""

    def formula(self, part: Part) -> Formula:
        """A formula that has a model if the part holds a counterexample to the claim."""


class Goal(NamedTuple):
    """It is proved when the formula of each leaf of some partition of `whole` is unsatisfiable."""

    name: str
    encoding: Encoding
    whole: Part
    #: If not, the goal is one formula, and a certificate records no partition for it.
    in_parts: bool = True


@dataclass(frozen=True)
class NotAboveS:
    """Some hypothesis covers every positive row, yet is not at least as general as S."""

    cnf: Cnf
    literal_count = 0

    def formula(self, part: Part) -> Cnf:
        return self.cnf


@dataclass(frozen=True)
class MissingFromG:
    """Some maximal consistent hypothesis is none of the claimed members of one factor of G."""

    factor: int
    matrix: RejectionMatrix
    #: Only the members that constrain at most this many attributes are claimed.
    max_literals: int | None = None

    @property
    def literal_count(self) -> int:
        return self.matrix.literal_count

    def formula(self, part: Part) -> Formula:
        return unclaimed_in(self.matrix, part, self.max_literals)


def S_is_least(problem: Problem, S: Hypothesis) -> Goal:
    cnf = Cnf()
    term = Term(cnf, problem.language)
    cnf.clauses += [[sat_literal] for sat_literal in term.covering_all(problem.positives)]
    cnf.add(*(-sat_literal for sat_literal in term.accepted(S)))
    no_members = np.zeros((0, 1), np.int64)
    return Goal("S", NotAboveS(cnf), Part(Cube(), no_members), in_parts=False)


def G_is_complete(
    factor: int, matrix: RejectionMatrix, members: Words, max_literals: int | None = None
) -> Goal:
    encoding = MissingFromG(factor, matrix, max_literals)
    return Goal(f"G{factor + 1}", encoding, Part(Cube(), members))
