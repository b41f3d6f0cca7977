"""The smallest set of members of G that covers every positive row that G can, for each class."""

from contextlib import suppress

import numpy as np

from csp_vs.errors import InputError, TooLarge, Undecided
from csp_vs.induction.coverage import RuleMaker, rank
from csp_vs.induction.covering import CoverSearch, Measure
from csp_vs.induction.task import Induced, Task
from csp_vs.model.rules import Examples
from csp_vs.model.tolerance import Tolerance
from csp_vs.runtime.budget import budget, seconds_left
from csp_vs.text.messages import mention

#: With no time limit given, the search for a proof stops after so many seconds.
DEFAULT_SECONDS = 60
#: The rest of the time allowed is for giving the answer.
_SEARCH_SHARE = 0.9


def smallest_model(
    examples: Examples,
    measure: Measure,
    only: int | None = None,
    tolerance: Tolerance | None = None,
) -> Induced:
    """For each class, a cover with the fewest rules, or with the fewest constraints in all."""
    if measure not in ("rules", "constraints"):
        raise InputError(f"smallest must be rules or constraints, not {mention(measure)}")
    task = Task.of(examples, only, tolerance)
    problems = {label: task.examples.problem_for(label, task.tolerance) for label in task.labels}
    covers = {label: CoverSearch(problem, measure) for label, problem in problems.items()}
    left = seconds_left()
    with budget(max(0, _SEARCH_SHARE * left) if np.isfinite(left) else DEFAULT_SECONDS):
        # Each class has an equal share of what is left. The second round uses up what was spared.
        for _ in range(2):
            waiting = [cover for cover in covers.values() if not cover.is_proved]
            for done, cover in enumerate(waiting):
                share = max(0, seconds_left()) / (len(waiting) - done)
                with suppress(Undecided, TooLarge), budget(share):
                    cover.minimise()
    rules = []
    for label, cover in covers.items():
        members = (member.hypothesis for member in cover.best)
        rules += sorted(map(RuleMaker(problems[label], label), members), key=rank)
    optimal = all(cover.is_proved for cover in covers.values())
    return task.answer(rules, optimal, timed_out=not optimal)
