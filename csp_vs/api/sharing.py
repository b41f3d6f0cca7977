"""One time limit shared between several counts, so that a hard one cannot starve an easy one."""

import math
from collections.abc import Callable, Mapping
from typing import TypeVar

from csp_vs.errors import TooLarge, Undecided
from csp_vs.runtime.budget import budget, seconds_left

Count = TypeVar("Count")
Stop = Undecided | TooLarge

#: A count that is stopped starts again from nothing, so its first try gets little of the time.
_FIRST_SHARE = 0.1


def share_time(jobs: Mapping[str, Callable[[], Count]]) -> dict[str, Count | Stop]:
    """Each job gets a short try. Those that need longer then share what is left equally."""
    outcomes: dict[str, Count | Stop] = {}
    slow: list[str] = []
    for number, (key, job) in enumerate(jobs.items(), 1):
        is_alone = number == len(jobs) and not slow
        outcomes[key], ran_out = _attempt(job, 1 if is_alone else _FIRST_SHARE)
        if ran_out:
            slow.append(key)
    for done, key in enumerate(slow):
        outcomes[key], _ = _attempt(jobs[key], 1 / (len(slow) - done))
    return outcomes


def _attempt(job: Callable[[], Count], share: float) -> tuple[Count | Stop, bool]:
    """The outcome with this share of the time that is left, and whether it ran out."""
    left = max(0, seconds_left())
    with budget(None if math.isinf(left) else share * left):
        try:
            return job(), False
        except TooLarge as error:
            return error, False
        except Undecided as stop:
            if seconds_left() > 0:
                return stop, False
            return Undecided("its share of the time limit ran out"), True
