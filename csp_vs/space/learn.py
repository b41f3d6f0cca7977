"""From a problem to its version space."""

from typing import Any

from csp_vs.model.errors import InputError
from csp_vs.model.problem import Problem
from csp_vs.model.text import mention
from csp_vs.space.conjunctive import VersionSpace
from csp_vs.space.disjunctive import DnfSpace


def learn(problem: Problem) -> VersionSpace | Any:
    """A `VersionSpace`, or a `DnfSpace` if the problem has `terms`. The work is done on demand."""
    if not isinstance(problem, Problem):
        raise InputError(f"learn takes the problem that csp_vs.read gives, not {mention(problem)}")
    return VersionSpace(problem) if problem.terms is None else DnfSpace(problem)
