"""One contestant on one problem, in a process of its own. A task carries its files with it."""

import json
import os
import platform
import re
import sys
import tempfile
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from csp_vs.errors import InputError
from csp_vs.experiments.bench.jobs import REPEAT_BELOW_SECONDS
from csp_vs.experiments.bench.suite import Contestant, filled
from csp_vs.runtime.command import Run, run_command

#: Time allowed, on top of the limit, for starting Python and compiling.
START_SECONDS = 20
_LIBRARIES = ("csp-vs", "numpy", "numba", "python-sat", "oxidd", "pyganak", "graphillion", "clingo")

Record = dict[str, Any]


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
        for placeholder, (name, content) in task.files.items():
            values[placeholder] = os.path.join(folder, name)
            Path(values[placeholder]).write_bytes(content)
        try:
            outcome = (_program if task.contestant.command else _ours)(task, values, cancel)
        except InputError as error:
            outcome = {"status": "crash", "message": str(error)}
    if outcome.get("seconds", 0) > task.heading["limit_seconds"]:
        outcome = {"status": "timeout"}
    return {**task.heading, **outcome, **environment()}


def failure(run: Run) -> Record | None:
    if run.out_of_memory or re.search("MemoryError|bad_alloc|out of memory", run.last_words):
        return {"status": "memory"}
    if run.timed_out:
        return {"status": "timeout"}
    return (
        {"status": "crash", "message": f"status {run.status}: {run.last_words}"}
        if run.status
        else None
    )


def _ours(task: Task, values: dict[str, str], cancel: Event | None) -> Record:
    seconds, contestant = task.heading["limit_seconds"], task.contestant
    given = {"file": values["file"], "options": task.options, "job": task.heading["job"]}
    given |= {"run": contestant.run, "cores": contestant.cores, "repeats": task.repeats}
    run = run_command(
        [sys.executable, "-P", "-m", "csp_vs.experiments.bench.jobs"],
        seconds + min(seconds, REPEAT_BELOW_SECONDS) * task.repeats + START_SECONDS,
        task.heading["limit_bytes"],
        json.dumps({**given, "seconds": seconds}).encode(),
        cancel,
    )
    outcome = failure(run) or json.loads(run.output.splitlines()[-1])
    return {**outcome, "peak_bytes": run.peak_bytes}


def _program(task: Task, values: dict[str, str], cancel: Event | None) -> Record:
    outcomes: list[Record] = []
    for mode in task.contestant.modes:
        words = [filled(word, values | {"mode": mode}) for word in task.contestant.command]
        for _ in range(task.repeats):
            # A mode that is slower than the best so far need not finish.
            limit = min(
                [task.heading["limit_seconds"], *(o["wall"] + 1 for o in outcomes if "wall" in o)]
            )
            Path(values["out"]).unlink(missing_ok=True)
            run = run_command(words, limit, task.heading["limit_bytes"], cancel=cancel)
            outcome = failure(run) or _read_output(task.contestant, run, values["out"])
            outcomes.append({**outcome, "peak_bytes": run.peak_bytes, "mode": mode})
            if outcome["status"] != "ok" or run.seconds > REPEAT_BELOW_SECONDS:
                break
    finished = [outcome for outcome in outcomes if outcome["status"] == "ok"]
    if len({outcome["answer"] for outcome in finished}) > 1:
        return {"status": "crash", "message": "its answer changes from run to run"}
    return min(finished, key=lambda outcome: outcome["seconds"]) if finished else outcomes[0]


def _read_output(contestant: Contestant, run: Run, out: str) -> Record:
    text, answer = run.output.decode(errors="replace"), None
    timed = re.search(contestant.seconds, text, re.MULTILINE) if contestant.seconds else None
    if os.path.exists(out):
        with open(out, "rb") as written:
            answer = str(sum(1 for _ in written))
    elif contestant.answer:
        found = re.search(contestant.answer, text, re.MULTILINE)
        if found is None:
            return {"status": "crash", "message": "it printed no answer"}
        answer = found[1]
    seconds = float(timed[1]) if timed else run.seconds
    return {"status": "ok", "seconds": seconds, "wall": run.seconds, "answer": answer}


@cache
def environment() -> Record:
    import psutil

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
