"""One contestant on one problem, in a process of its own. A task carries its files with it."""

import json
import os
import platform
import re
import sys
import tempfile
from functools import cache, partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

import psutil

from csp_vs.errors import InputError
from csp_vs.experiments.bench.jobs import REPEAT_BELOW_SECONDS, Request, perform
from csp_vs.experiments.bench.suite import Contestant, filled
from csp_vs.experiments.harness import run_function, run_program
from csp_vs.experiments.outcome import START_SECONDS, Limits, Outcome, Record

#: A mode is given up once it is this much slower than the best so far, which is more than noise.
_SLOWER_SECONDS = 1
#: The versions of these are recorded, as they bear on the times.
_LIBRARIES = (
    "csp-vs",
    "numpy",
    "numba",
    "python-sat",
    "oxidd",
    "pyganak",
    "graphillion",
    "clingo",
    "pyfim",
)


class Task(NamedTuple):
    #: What identifies and describes the task in its record.
    heading: Record
    contestant: Contestant
    #: For each placeholder that stands for a file: its name and content.
    files: dict[str, tuple[str, bytes]]
    options: dict[str, Any]
    repeats: int


def run_task(task: Task, cancel: Event | None = None) -> Record:
    with tempfile.TemporaryDirectory() as folder:
        values = {"python": sys.executable, "out": os.path.join(folder, "out.dat")}
        values["options"] = json.dumps(task.options, default=str)
        for placeholder, (name, content) in task.files.items():
            values[placeholder] = os.path.join(folder, name)
            Path(values[placeholder]).write_bytes(content)
        limits = Limits(task.heading["limit_seconds"], task.heading["limit_bytes"], cancel)
        try:
            if task.contestant.command:
                result = _best_of_program(task, values, limits)
            else:
                result = _best_of_ours(task, values["file"], limits)
        except InputError as error:
            result = {"status": "crash", "message": str(error)}
    if result.get("seconds", 0) > limits.seconds:
        result = {"status": "timeout"}
    return {**task.heading, **result, **environment()}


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
    # Each run keeps to the limit by itself. The process needs time for the short repeats too.
    repeats_seconds = min(limits.seconds, REPEAT_BELOW_SECONDS) * task.repeats
    in_all = limits._replace(seconds=limits.seconds + repeats_seconds + START_SECONDS)
    outcome = run_function(partial(perform, request), in_all)
    result = outcome.value if outcome.status == "ok" else outcome.failure()
    return {**result, "peak_bytes": outcome.peak_bytes}


def _best_of_program(task: Task, values: dict[str, str], limits: Limits) -> Record:
    results: list[Record] = []
    for mode, command in task.contestant.commands().items():
        words = [filled(word, values) for word in command]
        for _ in range(task.repeats):
            Path(values["out"]).unlink(missing_ok=True)
            outcome = run_program(words, limits)
            result = _read_output(task.contestant, outcome, values["out"])
            results.append({**result, "peak_bytes": outcome.peak_bytes, "mode": mode})
            if result["status"] != "ok":
                break
            limits = limits._replace(seconds=min(limits.seconds, outcome.seconds + _SLOWER_SECONDS))
            if outcome.seconds > REPEAT_BELOW_SECONDS:
                break
    finished = [result for result in results if result["status"] == "ok"]
    if len({result["answer"] for result in finished}) > 1:
        return {"status": "crash", "message": "its answer changes from run to run"}
    return min(finished, key=lambda result: result["seconds"]) if finished else results[0]


def _read_output(contestant: Contestant, outcome: Outcome, out: str) -> Record:
    if outcome.status != "ok":
        return outcome.failure()
    text, answer = outcome.value, None
    timed = re.search(contestant.seconds, text, re.MULTILINE) if contestant.seconds else None
    if os.path.exists(out):
        with open(out, "rb") as written:
            answer = str(sum(1 for _ in written))
    elif contestant.answer:
        found = re.search(contestant.answer, text, re.MULTILINE)
        if found is None:
            return {"status": "crash", "message": "it printed no answer"}
        answer = found[1]
    seconds = float(timed[1]) if timed else outcome.seconds
    return {"status": "ok", "seconds": seconds, "wall": outcome.seconds, "answer": answer}


@cache
def environment() -> Record:
    versions = {"python": platform.python_version()}
    for library in _LIBRARIES:
        try:
            versions[library] = version(library)
        except PackageNotFoundError:
            continue
    described = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", described.read_text()) if described.exists() else None
    hardware = {
        "processor": model[1] if model else platform.processor(),
        "cores": os.cpu_count(),
        "memory_bytes": psutil.virtual_memory().total,
        "system": f"{platform.system()} {platform.machine()}",
    }
    return {"versions": versions, "hardware": hardware}
