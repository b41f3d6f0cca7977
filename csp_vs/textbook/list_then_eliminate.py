"""List-Then-Eliminate (Mitchell, Machine Learning, table 2.4)."""

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem, require_problem
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.limits import require_at_most

#: Each hypothesis is an object of a few hundred bytes, so this many take about a gigabyte.
MAX_HYPOTHESES = 2_000_000


def list_then_eliminate(problem: Problem) -> list[Hypothesis]:
    """The whole version space: every hypothesis, less those that get some row wrong."""
    require_problem(problem)
    problem.require_plain("list-then-eliminate")
    members = list_all(problem.language)
    for instance, label in zip(problem.points, problem.labels):
        members = eliminate(members, instance, label)
    return members


def list_all(language: Language) -> list[Hypothesis]:
    require_at_most(language.hypothesis_count(), MAX_HYPOTHESES, "hypotheses to list")
    members = []
    for hypothesis in language.hypotheses():
        check_time()
        members.append(hypothesis)
    return members


def eliminate(members: list[Hypothesis], instance: Ints, positive: bool) -> list[Hypothesis]:
    check_time()
    return [member for member in members if member.accepts(instance) == positive]
