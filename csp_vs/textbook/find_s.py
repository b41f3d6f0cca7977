"""Find-S (Mitchell, Machine Learning, table 2.3), and what follows from S alone."""

from bisect import bisect_left

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem, present_points, require_problem
from csp_vs.runtime.bits import from_flags


def find_s(problem: Problem) -> Hypothesis:
    """The most specific hypothesis that covers every positive row. Negative rows are ignored.

    Generalising row by row reaches the same place as generalising once over each column.
    """
    require_problem(problem)
    problem.require_conjunctive("Find-S")
    if not len(problem.positives):
        return problem.language.empty
    positives, constraints = problem.positives, {}
    ranges = zip(positives.min(axis=0).tolist(), positives.max(axis=0).tolist())
    for at, (attribute, (least, most)) in enumerate(zip(problem.language, ranges)):
        # In a wide table most columns have one value, and need no closer look.
        is_one = least == most
        seen = 1 << least if is_one else from_flags(present_points(positives[:, at], attribute))
        constraints[at] = attribute.closure(seen)
    return Hypothesis(problem.language, constraints)


def is_collapsed(problem: Problem) -> bool:
    """Every consistent hypothesis covers what S does, so none exists if S covers a negative."""
    return bool(find_s(problem).coverage(problem.negatives).any())


def first_collapse(problem: Problem) -> int:
    """The number, from 1, of the row at which a collapsed problem first has no hypothesis."""

    def collapsed_after(rows: int) -> bool:
        return is_collapsed(problem.select(slice(rows)))

    # A collapse lasts, so it can be found by bisection. Real tables collapse early, so the
    # upper bound is found by doubling from the start.
    high = 2
    while high < len(problem) and not collapsed_after(high):
        high *= 2
    return bisect_left(range(high), True, lo=high // 2, key=collapsed_after)
