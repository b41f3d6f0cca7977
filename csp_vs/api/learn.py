"""From a problem to its version space."""

from typing import Any

from csp_vs.model.problem import Problem, require_problem
from csp_vs.space.conjunctive import VersionSpace
from csp_vs.space.disjunctive import DnfSpace


def learn(problem: Problem) -> VersionSpace | Any:
    """A `VersionSpace`, or a `DnfSpace` if the problem has `terms`. The work is done on demand."""
    require_problem(problem)
    return VersionSpace(problem) if problem.terms is None else DnfSpace(problem)
