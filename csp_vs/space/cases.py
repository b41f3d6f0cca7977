"""Which case of version space a problem has. A new case is one file, and one line here."""

from csp_vs.model.problem import Problem
from csp_vs.space.conjunctive import Conjunctions
from csp_vs.space.disjunctive import Disjunctions
from csp_vs.space.with_positives import WithPositives
from csp_vs.space.without_positives import WithoutPositives


def space_of(problem: Problem) -> Conjunctions | Disjunctions:
    if problem.terms is not None:
        return Disjunctions(problem)
    if problem.labels.any():
        return WithPositives(problem)
    return WithoutPositives(problem)


def conjunctions_of(problem: Problem) -> Conjunctions:
    """`space_of`, for callers that have no use for DNF."""
    space = space_of(problem)
    if not isinstance(space, Conjunctions):
        raise space.unsupported("a space of conjunctions")
    return space
