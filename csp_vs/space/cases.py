"""Which case of version space a problem has. A new case is one file, and one line here."""

from csp_vs.model.problem import Problem
from csp_vs.space.conjunctive import Conjunctions
from csp_vs.space.disjunctive import Disjunctions
from csp_vs.space.tolerant import Tolerant
from csp_vs.space.with_positives import WithPositives
from csp_vs.space.without_positives import WithoutPositives


def space_of(problem: Problem) -> Conjunctions | Tolerant | Disjunctions:
    if problem.terms is not None:
        return Disjunctions(problem)
    if problem.is_tolerant:
        return Tolerant(problem)
    return plain_space_of(problem)


def plain_space_of(problem: Problem) -> Conjunctions:
    """`space_of`, for conjunctions that fit every row."""
    return WithPositives(problem) if problem.labels.any() else WithoutPositives(problem)


def conjunctions_of(problem: Problem) -> Conjunctions | Tolerant:
    """`space_of`, for callers that have no use for DNF."""
    space = space_of(problem)
    if isinstance(space, Disjunctions):
        raise space.unsupported("a space of conjunctions")
    return space
