"""Where the parts of a proof are solved or checked."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext

from csp_vs.checker.goals import Goal
from csp_vs.checker.tolerant_formula import MissingFromBoundary
from csp_vs.runtime import executor
from csp_vs.runtime.budget import cores
from csp_vs.runtime.executor import Workers

#: Below this many members, starting processes costs more than it saves.
_WORTH_PROCESSES = 40_000
#: A member of a tolerant boundary takes at least as long to prove as this many others.
_TOLERANT_MEMBER = 10


def members_in(goals: Iterable[Goal]) -> int:
    """The measure of a proof's work, and of its progress."""
    return sum(len(goal.whole.members) for goal in goals)


def _work(goal: Goal) -> int:
    members = len(goal.whole.members)
    return members * _TOLERANT_MEMBER if isinstance(goal.encoding, MissingFromBoundary) else members


def workers_for(goals: list[Goal], scheduler: str | None = None) -> AbstractContextManager[Workers]:
    if scheduler is not None:
        return executor.cluster(scheduler)
    if sum(map(_work, goals)) >= _WORTH_PROCESSES and cores() > 1:
        return executor.processes()
    return nullcontext(Workers())
