"""One contestant on one problem, in a process of its own. A task carries its files with it."""

import os
import pickle
import sys
import tempfile
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from csp_vs.errors import CspVsError
from csp_vs.experiments.bench import timing
from csp_vs.experiments.bench.contestants import Contestant
from csp_vs.experiments.bench.environment import environment
from csp_vs.experiments.bench.jobs import REPEAT_BELOW_SECONDS, Request, perform
from csp_vs.experiments.bench.programs import Program
from csp_vs.experiments.bench.validating import table_of, validate
from csp_vs.experiments.harness import run_function, run_program
from csp_vs.experiments.outcome import START_SECONDS, Limits, Record, status_of
from csp_vs.runtime.worker import search_path

#: As a worker does, the process takes its module search path from its arguments.
_WHOLE_PROCESS = """
import sys
sys.path[:] = sys.argv[2:]
from csp_vs.experiments.bench.jobs import perform_once
perform_once(sys.argv[1])
"""


class Task(NamedTuple):
    #: What identifies and describes the task in its record.
    heading: Record
    contestant: Contestant
    #: The problem's file: its name and content, and the keywords for `read`.
    name: str
    data: bytes
    options: dict[str, Any]
    repeats: int


def run_task(task: Task, cancel: Event | None = None) -> Record:
    limits = Limits(task.heading["limit_seconds"], task.heading["limit_bytes"], cancel)
    with tempfile.TemporaryDirectory() as folder:
        file = os.path.join(folder, task.name)
        Path(file).write_bytes(task.data)
        try:
            if task.contestant.command:
                program = Program(task.contestant, task.heading["job"], file, task.options)
                result = program.best_run(task.repeats, limits)
            elif task.contestant.learner is not None:
                table = table_of(task.name, task.data, task.options)
                result = validate(table, task.contestant, task.heading, limits)
            else:
                result = _best_of_ours(task, file, limits)
        except CspVsError as error:
            result = {"status": status_of(error), "message": str(error)}
    if (result.get("seconds") or 0) > limits.seconds:
        result = {"status": "timeout"}
    return {**task.heading, **timing.conditions(task.contestant), **result, **environment()}


def _best_of_ours(task: Task, file: str, limits: Limits) -> Record:
    request = Request(
        file=file,
        options=task.options,
        job=task.heading["job"],
        run=task.contestant.run,
        cores=task.contestant.cores,
        seconds=limits.seconds,
        repeats=task.repeats,
    )
    if not task.contestant.whole_process:
        return _in_process(request, limits)
    # The untimed run gives the sets, and leaves the kernels compiled, as a peer's binary is.
    checked = _in_process(request._replace(repeats=1), limits)
    return _as_processes(request, checked, limits) if checked["status"] == "ok" else checked


def _in_process(request: Request, limits: Limits) -> Record:
    # Each run keeps to the limit by itself. The process needs time for the short repeats too,
    # and a representation lists G once more for its digest.
    repeats_seconds = min(limits.seconds, REPEAT_BELOW_SECONDS) * request.repeats
    runs_seconds = limits.seconds * (2 if request.job == "G" else 1)
    in_all = limits._replace(seconds=runs_seconds + repeats_seconds + START_SECONDS)
    outcome = run_function(partial(perform, request), in_all)
    result = outcome.value if outcome.status == "ok" else outcome.failure()
    return {**result, "peak_bytes": outcome.peak_bytes}


def _as_processes(request: Request, checked: Record, limits: Limits) -> Record:
    """The checked record, with the times and memory of fresh processes in place of its own."""
    stored = Path(request.file).with_name("request.pickle")
    stored.write_bytes(pickle.dumps(request))
    words = [sys.executable, "-P", "-c", _WHOLE_PROCESS, str(stored), *search_path()]
    times: list[float] = []
    peak = 0
    while len(times) < request.repeats and min(times, default=0) < REPEAT_BELOW_SECONDS:
        outcome = run_program(words, limits)
        peak = max(peak, outcome.peak_bytes)
        if outcome.status != "ok":
            return {**outcome.failure(), "peak_bytes": peak}
        if outcome.value.split()[-1:] != [checked["answer"]]:
            return {"status": "wrong", "message": timing.UNSTEADY}
        times.append(outcome.seconds)
    return checked | {"seconds": min(times), "times": times, "peak_bytes": peak}
