"""Timing every operation of one representation. `compare` runs this in a process of its own."""

import hashlib
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from random import Random
from threading import Event, Thread
from typing import Any

import numpy as np
import psutil

from csp_vs.errors import Collapsed
from csp_vs.experiments.bench.jobs import failure_status
from csp_vs.formats.stored import problem_from_json
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.representations import Representation, representation_named
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import budget, check_time
from csp_vs.runtime.limits import require_at_most
from csp_vs.text.messages import counted, digits

OPERATIONS = ("add", "collapsed", "converged", "membership", "classify", "count", "S", "G")
MAX_COMPARED = 500_000
_PROBES = 30


def _probes(problem: Problem, random: Random) -> tuple[list[Ints], list[Hypothesis]]:
    """Instances near the rows, and hypotheses near S, where the answers differ most."""
    language, instances, hypotheses = problem.language, [], [problem.language.empty]
    floor = language.empty
    for row in problem.positives:
        floor = floor.joined(row)
    for _ in range(_PROBES):
        fresh = [random.randrange(attribute.size) for attribute in language]
        row = random.choice(problem.points).tolist() if len(problem) else fresh
        instances.append(
            np.array([new if random.random() < 0.2 else old for old, new in zip(row, fresh)])
        )
        hypotheses += [floor.joined(instances[-1]), language.empty.joined(instances[-1])]
    return instances, hypotheses


def _digest(items: Iterable[object]) -> str:
    return hashlib.sha256(repr(list(items)).encode()).hexdigest()[:12]


def _listed(members: Iterable[Hypothesis]) -> list[Hypothesis]:
    found = []
    for member in islice(members, MAX_COMPARED + 1):
        check_time()
        found.append(member)
    require_at_most(len(found), MAX_COMPARED, "members to compare")
    return found


def _summary(answer: Any) -> Any:
    """The answer, or something short that differs whenever the answers do."""
    if not isinstance(answer, list):
        return answer if answer is None or isinstance(answer, bool) else digits(answer)
    if all(isinstance(member, Hypothesis) for member in answer):
        keys = sorted(
            (h.is_empty, [(at, hex(c)) for at, c in h.constraints.items()]) for h in answer
        )
        return f"{counted(len(answer), 'member')} #{_digest(keys)}"
    return f"{counted(len(answer), 'probe')} #{_digest(map(str, answer))}"


def _classify(held: Representation, instance: Ints) -> str:
    try:
        return held.classify(instance)
    except Collapsed:
        return "collapsed"


@contextmanager
def _measured(result: dict[str, Any], baseline: int) -> Iterator[None]:
    """Time, and the peak of resident memory above the baseline, sampled every few milliseconds."""
    process, stop, peak = psutil.Process(), Event(), [baseline]

    def watch() -> None:
        while not stop.wait(0.005):
            peak[0] = max(peak[0], process.memory_info().rss)

    Thread(target=watch, daemon=True).start()
    started = time.perf_counter()
    try:
        yield
    finally:
        result["seconds"] = time.perf_counter() - started
        stop.set()
        result["peak_bytes"] = max(peak[0], process.memory_info().rss) - baseline


def measure(name: str, problem: Problem, seconds: float, seed: int) -> Iterator[dict[str, Any]]:
    cls, (instances, hypotheses) = representation_named(name), _probes(problem, Random(seed))
    held: list[Representation] = []

    def add() -> None:
        held.append(cls(problem.language))
        for instance, label in zip(problem.points, problem.labels.tolist()):
            check_time()
            held[0].add(instance, label)

    operations: tuple[Callable[[], object], ...] = (
        add,
        lambda: bool(held[0].collapsed()),
        lambda: bool(held[0].converged()),
        lambda: [bool(held[0].contains(hypothesis)) for hypothesis in hypotheses],
        lambda: [_classify(held[0], instance) for instance in instances],
        lambda: int(held[0].count()),
        lambda: _listed(held[0].S()),
        lambda: _listed(held[0].G()),
    )
    baseline = psutil.Process().memory_info().rss
    for operation, perform in zip(OPERATIONS, operations):
        result: dict[str, Any] = {"operation": operation, "status": "ok"}
        with budget(seconds):
            try:
                with _measured(result, baseline):
                    answer = perform()
                result["answer"] = _summary(answer)
                if perform is add:
                    result |= {"stored_size": int(held[0].stored_size()), "unit": cls.unit}
            except Exception as error:
                result |= {"status": failure_status(error), "message": str(error)}
        yield result
        if perform is add and "answer" not in result:
            return


if __name__ == "__main__":
    task = json.load(sys.stdin)
    results, sys.stdout = sys.stdout, sys.stderr  # What a representation prints is not a result.
    problem = problem_from_json(task["problem"])
    with budget(jobs=task["cores"]):
        for outcome in measure(task["name"], problem, task["seconds"], task["seed"]):
            print(json.dumps(outcome), file=results, flush=True)
