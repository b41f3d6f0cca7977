"""Where the parts of a proof are solved or checked."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext

from csp_vs.checker.goals import Goal
from csp_vs.checker.tolerant_formula import MissingFromBoundary
from csp_vs.runtime import executor
from csp_vs.runtime.budget import cores
from csp_vs.runtime.executor import Workers

#: Below this many members, a process for each core costs more to start than it saves.
_WORTH_PROCESSES = 40_000
#: A member of a tolerant boundary takes at least as long to prove as this many others.
_TOLERANT_MEMBER = 10
#: Threads start at once, but hand clauses to their solvers one thread at a time. So from this many
#: members × cores, processes finish first.
_TOO_MUCH_FOR_THREADS = 4_000_000


def members_in(goals: Iterable[Goal]) -> int:
    """The measure of a proof's work, and of its progress."""
    return sum(goal.whole.size for goal in goals)


def are_tolerant(goals: Iterable[Goal]) -> bool:
    """If so, their formulas are made in plain Python, which holds the GIL."""
    return any(isinstance(goal.encoding, MissingFromBoundary) for goal in goals)


def workers_for(
    goals: list[Goal], scheduler: str | None = None, holds_gil: bool = False
) -> AbstractContextManager[Workers]:
    if scheduler is not None:
        return executor.cluster(scheduler)
    if cores() == 1:
        return nullcontext(Workers())
    members = members_in(goals)
    if are_tolerant(goals):
        members, holds_gil = members * _TOLERANT_MEMBER, True
    if holds_gil:
        return executor.processes() if members >= _WORTH_PROCESSES else nullcontext(Workers())
    if members * cores() >= _TOO_MUCH_FOR_THREADS:
        return executor.processes()
    return executor.threads(cores())
