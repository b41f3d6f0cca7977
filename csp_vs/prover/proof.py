"""Proving a claim's goals with the solver, part by part and on all cores."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import NamedTuple

from csp_vs.checker.certificate import needs_no_proof
from csp_vs.checker.goals import Encoding, Goal
from csp_vs.checker.partition import LEAF, Part, split
from csp_vs.checker.tolerant_inspection import AnyInspection
from csp_vs.oracle.solver import Solver, holds_gil
from csp_vs.prover.certificate import CertificateWriter, ProofBundle
from csp_vs.prover.splitting import SMALL_PART, Splitter
from csp_vs.prover.strategies import Model, fault_in_model, job_splitter, splitter
from csp_vs.prover.workers import members_in, workers_for
from csp_vs.render.verdict import Fault
from csp_vs.runtime.budget import budget, seconds_left
from csp_vs.runtime.progress import progress

#: A smaller job does not repay its trip to a worker, and a larger one holds much memory.
_LEAST_JOB_MEMBERS, _MOST_JOB_MEMBERS = 500, 30_000
#: Jobs differ in cost, so each worker gets many, and all then finish at about the same time.
_JOBS_PER_WORKER = 16
#: Even a part with no members needs a formula, which is charged as this many members.
_MEMBERS_PER_FORMULA = 100
#: A part usually takes one or two conflicts a member. One that takes this many is split again.
_CONFLICTS_PER_MEMBER = 10


class _Job(NamedTuple):
    #: The goal's place in the list. The goal itself, with all its members, does not travel.
    goal: int
    encoding: Encoding
    #: Steps of the partition, with each leaf given as its part, for the worker to split further.
    steps: list[int | Part]
    solver: str
    proofs: bool
    part_size: int
    seconds: float


@dataclass
class _Result:
    goal: int
    members: int = 0
    steps: list[int] = field(default_factory=list)
    proofs: ProofBundle = field(default_factory=ProofBundle)
    model: Model | None = None


def prove(
    inspection: AnyInspection,
    solver: str,
    scheduler: str | None = None,
    writer: CertificateWriter | None = None,
    part_size: int = SMALL_PART,
) -> list[Fault]:
    """For a claim that has passed inspection: no faults if every goal is proved, or else one."""
    goals = inspection.goals()
    total, proofs = members_in(goals), writer is not None

    def jobs(in_parts: bool, size: int) -> Iterator[_Job]:
        for at, goal in enumerate(goals):
            if goal.in_parts == in_parts:
                for steps in _batches(goal, size):
                    yield _Job(at, goal.encoding, steps, solver, proofs, part_size, seconds_left())

    with (
        workers_for(goals, scheduler, holds_gil(solver)) as workers,
        progress("proving", "members", total) as advance,
    ):
        share = total // (_JOBS_PER_WORKER * workers.count)
        size = max(min(share, _MOST_JOB_MEMBERS), _LEAST_JOB_MEMBERS, part_size)
        # A goal of one formula is solved here, since sending it would cost as much as solving it.
        here = map(_run, jobs(in_parts=False, size=size))
        for result in chain(here, workers.map(_run, jobs(in_parts=True, size=size))):
            goal = goals[result.goal]
            if result.model is not None:
                return [fault_in_model(goal.encoding, result.model, inspection)]
            if writer:
                writer.add(goal, result.steps, result.proofs)
            advance(result.members)
    if inspection.lacks_G:
        # The proof has shown that nothing else is consistent, so the member that G lacks is ∅.
        return [Fault("missing", "G", inspection.problem.language.empty)]
    return []


def _batches(goal: Goal, size: int) -> Iterator[list[int | Part]]:
    """The top of the goal's partition, in runs of steps that hold about `size` members each."""
    steps: list[int | Part] = []
    load = 0
    for step, part in split(goal.whole, job_splitter(goal.encoding, size)):
        if step == LEAF:
            steps.append(part)
            load += part.size + _MEMBERS_PER_FORMULA
        else:
            steps.append(step)
        if load >= size:
            yield steps
            steps, load = [], 0
    if steps:
        yield steps


def _run(job: _Job) -> _Result:
    result = _Result(job.goal)
    with budget(max(0, job.seconds)):
        for item in job.steps:
            if isinstance(item, int):
                result.steps.append(item)
                continue
            choose = partial(_split_or_solve, job, splitter(job.encoding, job.part_size), result)
            for step, _ in split(item, choose):
                result.steps.append(step)
                if result.model is not None:
                    return result
    result.proofs.compress()
    return result


def _split_or_solve(job: _Job, splits: Splitter, result: _Result, part: Part) -> int:
    """The part's step. If it is a leaf, its outcome is added to `result`."""
    if (step := splits(part)) != LEAF:
        return step
    formula = job.encoding.formula(part)
    proofs = job.proofs and not needs_no_proof(formula)
    with Solver(name=job.solver, proofs=proofs) as solver:
        solver.load(formula.flat())
        has_model = solver.solve_within(_CONFLICTS_PER_MEMBER * (part.size + _MEMBERS_PER_FORMULA))
        if has_model is None:
            if (step := splits.insist(part)) != LEAF:
                return step
            has_model = solver.solve()
        if has_model:
            result.model = Model(part, solver.true_variables())
        elif job.proofs:
            result.proofs.add(solver.proof() if proofs else b"")
    result.members += part.size
    return LEAF
