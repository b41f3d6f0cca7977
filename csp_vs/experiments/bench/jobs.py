"""What our own contestants do."""

import pickle
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from csp_vs.api.learn import learn
from csp_vs.api.own_claim import learned_claim
from csp_vs.api.verify import verify
from csp_vs.checker.inspection import Inspection
from csp_vs.errors import CspVsError, Undecided, Unsupported
from csp_vs.experiments.bench.digest import digest_of, digest_of_packed
from csp_vs.experiments.outcome import Record, status_of
from csp_vs.experiments.warmth import Warmth
from csp_vs.formats.reader import read
from csp_vs.learner.boundary import CappedBoundary
from csp_vs.model.problem import Problem
from csp_vs.oracle.solver import Solver
from csp_vs.representations import representation_named
from csp_vs.runtime.budget import budget, check_time
from csp_vs.text.messages import digits

LIBRARY = "csp-vs"
SOLVER_CONTESTANTS = ("sat", "one-formula")
#: A run longer than this is not repeated: noise no longer matters.
REPEAT_BELOW_SECONDS = 3
#: The size of G is recorded at no more rows than a plot can show.
_GROWTH_POINTS = 500


class Request(NamedTuple):
    """All that the process of one of our contestants is told."""

    file: str
    #: Keywords for `read`.
    options: dict[str, Any]
    job: str
    #: As in `Contestant`.
    run: str
    cores: int | None
    seconds: float
    repeats: int


class Answer(NamedTuple):
    number: int
    #: Where the members were listed, this gives their digest. It is called off the clock.
    digest: Callable[[], str] | None = None


def _held(G: CappedBoundary) -> Answer:
    members, empties = G.packed(), int(G.is_only_empty())
    return Answer(len(members) + empties, partial(digest_of_packed, members, empties))


def _listed(problem: Problem) -> Answer:
    G = learn(problem).G
    return _held(G) if isinstance(G, CappedBoundary) else Answer(G.count())


def _verified(problem: Problem, solver: str | None = None) -> int:
    verdict = verify(problem, solver=solver)
    if verdict.verdict == "undecided":
        raise Undecided(verdict.reason)
    if not verdict or verdict.G_size is None:
        raise AssertionError(verdict)
    return verdict.G_size


JOBS: dict[str, Callable[[Problem], Answer]] = {
    "G": _listed,
    "count": lambda problem: Answer(learn(problem).count()),
    "count_G": lambda problem: Answer(learn(problem).G.count()),
    "verify": lambda problem: Answer(_verified(problem)),
}


def _one_formula(problem: Problem, solver: str) -> int:
    """The same checks as `verify`, but with all of G in a single formula."""
    inspection = Inspection(problem, learned_claim(problem, factored=False))
    if not inspection.passed:
        raise AssertionError("refuted")
    for goal in inspection.goals():
        if goal.in_parts:
            with Solver(goal.encoding.formula(goal.whole).clauses, solver) as formula:
                if formula.solve_at_once():
                    raise AssertionError("refuted")
    return inspection.claim.G_size


def _by_representation(name: str, job: str, problem: Problem, extra: Record) -> Answer:
    problem.require_plain("a representation")
    held = representation_named(name)(problem.language)
    step = len(problem) // _GROWTH_POINTS + 1
    # It is filled in place, so that a run which fails still shows how G grew until then.
    extra["growth"] = []
    for row, (instance, label) in enumerate(zip(problem.points, problem.labels.tolist()), 1):
        check_time()
        held.add(instance, label)
        if name == "boundaries" and (row - 1) % step == 0:
            # One of the stored members is S, unless the space has collapsed.
            extra["growth"].append([row, max(0, held.stored_size() - 1)])
    extra["stored_size"] = held.stored_size()
    if job == "count":
        return Answer(held.count())
    G = held.G()
    if isinstance(G, CappedBoundary):
        return _held(G) if job == "G" else Answer(G.count())
    return Answer(sum(1 for _ in G), (lambda: digest_of(held.G())) if job == "G" else None)


def _answer(request: Request, extra: Record) -> Answer:
    problem, job = read(request.file, **request.options), request.job
    how, _, solver = request.run.partition(":")
    if how == LIBRARY:
        return JOBS[job](problem)
    if (how in SOLVER_CONTESTANTS) != (job == "verify"):
        raise Unsupported(f"{request.run} does not do the job {job}")
    if how in SOLVER_CONTESTANTS:
        return Answer((_verified if how == "sat" else _one_formula)(problem, solver))
    return _by_representation(how, job, problem, extra)


def perform(request: Request) -> Record:
    """Reading is timed. Imports and compiling are not: a run that loads numba is run again."""
    extra: Record = {}
    sets: Record = {}
    times: list[float] = []
    while len(times) < request.repeats and min(times, default=0) < REPEAT_BELOW_SECONDS:
        warmth = Warmth()
        with budget(request.seconds, request.cores):
            started = time.perf_counter()
            try:
                number, digest = _answer(request, extra)
            except (CspVsError, MemoryError) as error:
                return {"status": status_of(error), "message": str(error), **extra}
            seconds = time.perf_counter() - started
        is_warm = warmth.run_counts()
        if digest and not sets:
            sets["digest"] = digest()
        # Freeing the members is part of the job, so the clock runs again for it.
        started = time.perf_counter()
        del digest
        if is_warm:
            times.append(seconds + time.perf_counter() - started)
    best = {"seconds": min(times), "times": times}
    return {"status": "ok", **best, "answer": digits(number), **sets, **extra}


def perform_once(stored_request: str) -> None:
    """All that a process does when it is timed as a whole."""
    request: Request = pickle.loads(Path(stored_request).read_bytes())
    with budget(jobs=request.cores):
        print(digits(_answer(request, {}).number))
