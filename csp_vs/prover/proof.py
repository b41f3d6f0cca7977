"""Proving, part by part and on all cores, that no member is missing from S or G."""

import gc
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from csp_vs.checker import partition
from csp_vs.checker.formulas import below_floor, unclaimed_in
from csp_vs.checker.inspection import Factor, Inspection
from csp_vs.checker.partition import LEAF, Cube, Part
from csp_vs.checker.table import Table
from csp_vs.checker.verdict import Fault
from csp_vs.model.cnf import Cnf
from csp_vs.oracle.solver import Solver
from csp_vs.runtime import executor
from csp_vs.runtime.budget import budget, cores, seconds_left
from csp_vs.runtime.executor import Workers
from csp_vs.runtime.progress import progress

#: Below this many members, starting processes costs more than it saves.
_WORTH_PROCESSES = 40_000
_JOB_MEMBERS = (4_000, 60_000)


class Refutation(NamedTuple):
    """A formula in DIMACS, and a DRAT proof that it is unsatisfiable."""

    dimacs: str
    drat: str


class Recorder(Protocol):
    def floor(self, refutation: Refutation) -> None: ...

    def parts(self, factor: int, steps: list[int], refutations: list[Refutation]) -> None: ...


class _Job(NamedTuple):
    factor: int
    table: Table
    #: Steps of the partition. The parts that are leaves here are split further by the worker.
    steps: list[int | Part]
    solver: str
    proofs: bool
    part_size: int
    seconds: float


@dataclass
class _Result:
    factor: int
    members: int = 0
    steps: list[int] = field(default_factory=list)
    refutations: list[Refutation] = field(default_factory=list)
    #: The literals of a hypothesis that no member accounts for.
    unclaimed: list[int] | None = None


def prove(
    inspection: Inspection,
    solver: str,
    scheduler: str | None = None,
    recorder: Recorder | None = None,
    part_size: int = partition.SMALL_PART,
) -> list[Fault]:
    """No faults, if every formula is unsatisfiable, or else one."""
    floor, language = inspection.floor, inspection.problem.language
    if not floor.is_empty:
        cnf, term = below_floor(inspection.problem, floor)
        outcome = _solve(cnf, solver, recorder is not None)
        if isinstance(outcome, set):
            return [Fault("not_minimal", "S", floor, witness=term.decode(outcome))]
        if recorder and outcome:
            recorder.floor(outcome)

    total = sum(len(factor.members) for factor in inspection.factors)
    with workers_for(total, scheduler) as workers, progress("proving", "members", total) as advance:
        least, most = _JOB_MEMBERS
        job_size = min(most, max(least, total // (16 * workers.count)))
        jobs = (
            _Job(index, factor.table, steps, solver, bool(recorder), part_size, seconds_left())
            for index, factor in enumerate(inspection.factors)
            for steps in _batches(factor, max(job_size, part_size))
        )
        for result in workers.map(_run, jobs):
            if result.unclaimed is not None:
                found = inspection.factors[result.factor].table.hypothesis(
                    language, result.unclaimed
                )
                found = inspection.claim.member({result.factor: found})
                return [inspection.unclaimed(found)]
            if recorder:
                recorder.parts(result.factor, result.steps, result.refutations)
            advance(result.members)
    return inspection.faults_once_proved()


def workers_for(members: int, scheduler: str | None = None) -> AbstractContextManager[Workers]:
    if scheduler is not None:
        return executor.cluster(scheduler)
    if members >= _WORTH_PROCESSES and cores() > 1:
        return executor.processes()
    return nullcontext(Workers())


def _batches(factor: Factor, size: int) -> Iterator[list[int | Part]]:
    steps: list[int | Part] = []
    load = 0
    for step, part in partition.split(factor.table, Part(Cube(), factor.members), size):
        steps.append(part if step == LEAF else step)
        load += len(part.members) + 100 if step == LEAF else 0
        if load >= size:
            yield steps
            steps, load = [], 0
    if steps:
        yield steps


def _run(job: _Job) -> _Result:
    result = _Result(job.factor)
    with budget(max(0, job.seconds)):
        for item in job.steps:
            if isinstance(item, int):
                result.steps.append(item)
                continue
            for step, part in partition.split(job.table, item, job.part_size):
                result.steps.append(step)
                if step != LEAF:
                    continue
                cnf = _without_gc(unclaimed_in, job.table, part)
                outcome = _solve(cnf, job.solver, job.proofs)
                if isinstance(outcome, set):
                    result.unclaimed = [x for x in range(len(job.table)) if x + 1 in outcome]
                    return result
                result.members += len(part.members)
                result.refutations += [outcome] if outcome else []
    return result


def _without_gc(build: Callable[[Table, Part], Cnf], table: Table, part: Part) -> Cnf:
    """Clauses hold no cycles, and searching them for some would double the time to build them."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        return build(table, part)
    finally:
        if enabled:
            gc.enable()


def _solve(cnf: Cnf, name: str, proofs: bool) -> set[int] | Refutation | None:
    """The true variables of a model or, if there is none and one is wanted, a refutation."""
    with Solver(cnf.clauses, name, proofs) as solver:
        if solver.solve():
            return solver.true_variables()
        return Refutation(cnf.dimacs(), solver.proof()) if proofs else None
