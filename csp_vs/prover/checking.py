"""Spreading the check of a certificate's proofs over the cores."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple

from csp_vs.checker.certificate import StoredPart, check_part
from csp_vs.checker.goals import Goal
from csp_vs.checker.tolerant_inspection import AnyInspection, TolerantInspection
from csp_vs.prover import tolerant_witnesses, witnesses
from csp_vs.prover.workers import are_tolerant, members_in, workers_for
from csp_vs.render.verdict import Fault
from csp_vs.runtime import executor
from csp_vs.runtime.budget import budget, cores, seconds_left
from csp_vs.runtime.executor import Workers
from csp_vs.runtime.progress import progress

#: With more bytes of compressed proof than this, starting processes costs little beside checking.
_WORTH_PROCESSES = 10_000_000
#: A run is full when its load reaches this. A byte of proof counts 1.
_RUN_LOAD = 200_000
_MEMBER_LOAD, _PART_LOAD = 10, 1000
#: A worker gets this much longer than the caller has, so that the caller reports the time limit.
_GRACE_SECONDS = 0.2


class _Run(NamedTuple):
    parts: list[StoredPart]
    seconds: float


def plain_faults(inspection: AnyInspection) -> tuple[Fault, ...]:
    """What is wrong with a claim, before any proof is read."""
    if inspection.passed:
        empty = inspection.problem.language.empty
        return (Fault("missing", "G", empty),) if inspection.lacks_G else ()
    if isinstance(inspection, TolerantInspection):
        return tuple(tolerant_witnesses.faults_of(inspection))
    return tuple(witnesses.faults_of(inspection))


def check_parts(goals: list[Goal], parts: Iterable[StoredPart], proof_bytes: int | None) -> None:
    with (
        _workers(goals, proof_bytes) as workers,
        progress("checking", "members", members_in(goals)) as advance,
    ):
        for members in workers.map(_check_run, _in_runs(parts)):
            advance(members)


def _workers(goals: list[Goal], proof_bytes: int | None) -> AbstractContextManager[Workers]:
    """Threads start at once, but run side by side only in kernels, and cannot be killed."""
    if cores() == 1:
        return nullcontext(Workers())
    if proof_bytes is None or are_tolerant(goals):
        # These formulas are built in Python.
        return workers_for(goals, holds_gil=True)
    return executor.processes() if proof_bytes > _WORTH_PROCESSES else executor.threads(cores())


def _in_runs(parts: Iterable[StoredPart]) -> Iterator[_Run]:
    """A small part does not repay a trip to a worker, so such parts go together."""
    run: list[StoredPart] = []
    load = 0
    for stored in parts:
        run.append(stored)
        load += _PART_LOAD + _MEMBER_LOAD * stored.part.size + len(stored.drat)
        if load >= _RUN_LOAD:
            yield _Run(run, seconds_left())
            run, load = [], 0
    yield _Run(run, seconds_left())


def _check_run(run: _Run) -> int:
    """Gives the number of members, as a measure of progress."""
    with budget(max(0, run.seconds) + _GRACE_SECONDS):
        for stored in run.parts:
            check_part(stored)
    return sum(stored.part.size for stored in run.parts)
