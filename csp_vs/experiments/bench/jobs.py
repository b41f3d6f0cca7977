"""What our own contestants do."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

from csp_vs.api.learn import learn
from csp_vs.api.verify import learned_claim, verify
from csp_vs.checker.formulas import unclaimed_in
from csp_vs.checker.inspection import Inspection
from csp_vs.checker.partition import Cube, Part
from csp_vs.errors import CspVsError, TooLarge, Undecided, Unsupported
from csp_vs.formats.reader import read
from csp_vs.learner.general import GeneralBoundary
from csp_vs.model.problem import Problem
from csp_vs.oracle.solver import Solver
from csp_vs.representations import representation_named
from csp_vs.runtime.budget import budget, check_time, seconds_left
from csp_vs.text.messages import digits

LIBRARY = "csp-vs"
SOLVER_CONTESTANTS = ("sat", "one-formula")
#: A run longer than this is not repeated: noise no longer matters.
REPEAT_BELOW_SECONDS = 3
_GROWTH_POINTS = 500


def _listed(problem: Problem) -> int:
    G = learn(problem).G
    return len(G.packed()) + G.is_only_empty() if isinstance(G, GeneralBoundary) else G.count()


def _verified(problem: Problem, solver: str | None = None) -> int:
    verdict = verify(problem, solver=solver)
    if verdict.verdict == "undecided":
        raise Undecided(verdict.reason)
    if not verdict or verdict.G_size is None:
        raise AssertionError(verdict)
    return verdict.G_size


JOBS: dict[str, Callable[[Problem], int]] = {
    "G": _listed,
    "count": lambda problem: learn(problem).count(),
    "count_G": lambda problem: learn(problem).G.count(),
    "verify": _verified,
}


def _one_formula(problem: Problem, solver: str) -> int:
    """The same checks as `verify`, but with all of G in a single formula."""
    inspection = Inspection(problem, learned_claim(problem, factored=False))
    for table, members in inspection.factors:
        with Solver(unclaimed_in(table, Part(Cube(), members)).clauses, solver) as formula:
            if inspection.faults or formula.solve_at_once():
                raise AssertionError("refuted")
    return inspection.claim.G_size


def _by_representation(name: str, job: str, problem: Problem, extra: dict[str, Any]) -> int:
    problem.require_conjunctive("a representation")
    held, step = representation_named(name)(problem.language), len(problem) // _GROWTH_POINTS + 1
    growth = extra["growth"] = []
    for row, (instance, label) in enumerate(zip(problem.points, problem.labels.tolist()), 1):
        check_time()
        held.add(instance, label)
        if name == "boundaries" and (row - 1) % step == 0:
            growth.append([row, max(0, held.stored_size() - 1)])
    extra["stored_size"] = held.stored_size()
    if job == "count":
        return held.count()
    G = held.G()
    if isinstance(G, GeneralBoundary):
        return len(G.packed()) + G.is_only_empty() if job == "G" else G.count()
    return sum(1 for _ in G)


def _answer(task: dict[str, Any], extra: dict[str, Any]) -> int:
    problem, job = read(task["file"], **task["options"]), task["job"]
    how, _, solver = task["run"].partition(":")
    if how == LIBRARY:
        return JOBS[job](problem)
    if (how in SOLVER_CONTESTANTS) != (job == "verify"):
        raise Unsupported(f"{task['run']} does not do the job {job}")
    if how in SOLVER_CONTESTANTS:
        return (_verified if how == "sat" else _one_formula)(problem, solver)
    return _by_representation(how, job, problem, extra)


def failure_status(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "memory"
    if isinstance(error, Undecided | TooLarge):
        return "timeout" if seconds_left() <= 0 else "out of room"
    return "unsupported" if isinstance(error, Unsupported) else "crash"


def perform(task: dict[str, Any]) -> dict[str, Any]:
    """Reading is timed. Imports and compiling are not: a run that loads numba is run again."""
    extra: dict[str, Any] = {}
    times: list[float] = []
    while len(times) < task["repeats"] and min(times, default=0) < REPEAT_BELOW_SECONDS:
        modules = len(sys.modules)
        with budget(task["seconds"], task["cores"]):
            started = time.perf_counter()
            try:
                answer = _answer(task, extra)
            except (CspVsError, MemoryError) as error:
                return {"status": failure_status(error), "message": str(error), **extra}
            seconds = time.perf_counter() - started
        if len(sys.modules) == modules or seconds > 5 * REPEAT_BELOW_SECONDS:
            times.append(seconds)
    return {"status": "ok", "seconds": min(times), "answer": digits(answer), **extra}


if __name__ == "__main__":
    print("\n" + json.dumps(perform(json.load(sys.stdin))))
