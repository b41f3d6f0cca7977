"""The members of G that cover most positive rows, without listing the rest.

Whether a member of the space is in G depends on the negative rows alone. So G for a higher P is
exactly the members of G that cover at least P positives.
"""

from bisect import bisect_left
from dataclasses import replace
from heapq import nsmallest
from numbers import Integral

from csp_vs.errors import InputError
from csp_vs.induction.coverage import RuleMaker, rank
from csp_vs.induction.task import Induced, Task
from csp_vs.learner.tolerant import TolerantG
from csp_vs.model.problem import Problem
from csp_vs.model.rules import Examples, Rule
from csp_vs.model.tolerance import Tolerance
from csp_vs.runtime import limits
from csp_vs.runtime.budget import timed
from csp_vs.text.messages import mention

#: Each rule is a Python object of some hundreds of bytes.
MOST_RULES = 2_000_000


def top_rules(
    examples: Examples, k: int, only: int | None = None, tolerance: Tolerance | None = None
) -> Induced:
    """For each class, the k members of G that cover most positives, or all of them if k is 0."""
    if isinstance(k, bool) or not isinstance(k, Integral) or k < 0:
        raise InputError(f"top must be a number of rules, or 0 for all, not {mention(k)}")
    task = Task.of(examples, only, tolerance)
    rules = []
    for label in sorted(task.labels):
        rules += _best(task.examples.problem_for(label, task.tolerance), label, k)
    return task.answer(rules, optimal=True)


def G_covering(problem: Problem, positives: int) -> TolerantG:
    """The members of G that cover at least this many positive rows."""
    tolerance = Tolerance(positives, problem.thresholds.max_negatives)
    return TolerantG(replace(problem, tolerance=tolerance))


def _best(problem: Problem, label: int, k: int) -> list[Rule]:
    as_rule = RuleMaker(problem, label)
    if not 0 < k <= MOST_RULES and TolerantG(problem).exceeds(MOST_RULES):
        raise limits.too_many("rules to list for one class (ask for fewer with --top)", MOST_RULES)
    last = _coverage_of_kth(problem, k) if k else None
    if last is None:
        return sorted(map(as_rule, timed(TolerantG(problem))), key=rank)
    better = sorted(map(as_rule, timed(G_covering(problem, last + 1))), key=rank)
    # Very many members may tie for the last places. Only the shortest of them are listed.
    G, places = G_covering(problem, last), k - len(better)
    for size in range(len(problem.language) + 1):
        short_and_better = sum(len(rule.hypothesis.constraints) <= size for rule in better)
        if G.at_most(size).exceeds(short_and_better + places - 1):
            break
    tied = (rule for rule in map(as_rule, timed(G.at_most(size))) if rule.positives == last)
    return better + nsmallest(places, tied, key=rank)


def _coverage_of_kth(problem: Problem, k: int) -> int | None:
    """The highest P at which G has k members. None if it has fewer even at the problem's own P."""

    def has_too_few(positives: int) -> bool:
        return not G_covering(problem, positives).exceeds(k - 1)

    # A search costs far more as P falls, so P is lowered by a quarter at a time, not bisected.
    least, high = problem.thresholds.min_positives, len(problem.positives) + 1
    while high > least:
        low = max(least, 3 * high // 4)
        if not has_too_few(low):
            return low + bisect_left(range(low + 1, high), True, key=has_too_few)
        high = low
    return None
