"""List-Then-Eliminate (Mitchell, Machine Learning, table 2.4)."""

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.limits import require_at_most
from csp_vs.model.problem import Problem
from csp_vs.runtime.budget import check_time

MAX_HYPOTHESES = 2_000_000


def list_then_eliminate(problem: Problem) -> list[Hypothesis]:
    """The whole version space: every hypothesis, less those that get some row wrong."""
    problem.require_conjunctive("list-then-eliminate")
    require_at_most(problem.language.hypothesis_count(), MAX_HYPOTHESES, "hypotheses to list")
    members = list(problem.language.hypotheses())
    for instance, label in zip(problem.points, problem.labels):
        check_time()
        members = [member for member in members if member.accepts(instance) == label]
    return members
