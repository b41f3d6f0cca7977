"""Running a suite, or what is left of it."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from functools import partial
from threading import Event

from csp_vs.errors import InputError
from csp_vs.experiments.bench import records
from csp_vs.experiments.bench.classifiers import CURVE, VALIDATING_JOBS
from csp_vs.experiments.bench.contestants import Contestant, unset
from csp_vs.experiments.bench.identity import fingerprint
from csp_vs.experiments.bench.learning_curves import LearningCurves
from csp_vs.experiments.bench.race import Race
from csp_vs.experiments.bench.report import require_only_ours, write_reports
from csp_vs.experiments.bench.scores import Scores
from csp_vs.experiments.bench.section import Section
from csp_vs.experiments.bench.suite import Case, Group, contestant_order, read_suite
from csp_vs.experiments.bench.task import Task, run_task
from csp_vs.experiments.bench.validating import require_usable
from csp_vs.experiments.outcome import Record
from csp_vs.runtime import executor
from csp_vs.runtime.files import Location, path_of, write_text, writing
from csp_vs.runtime.progress import progress
from csp_vs.text.messages import mention

_log = logging.getLogger("csp_vs")
#: Any other job is a race.
_SECTIONS: dict[str, Callable[[Group, list[Record]], Section]] = {
    "accuracy": Scores,
    CURVE: LearningCurves,
}


def run_suite(
    suite: Location,
    out: Location,
    *,
    settings: Mapping[str, str] | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[Section]:
    """Run the tasks that `out` has no record of, then write its reports.

    Tasks run one at a time unless `jobs` says otherwise, so that they do not slow each other.
    """
    if jobs is not None and scheduler is not None:
        raise InputError("--jobs does not apply with --scheduler: the cluster's size decides")
    path_of(suite)
    whole = read_suite(os.fspath(suite), settings or {})
    groups = [_runnable(group, timeout) for group in whole]
    groups = [group for group in groups if group.problems and group.contestants]
    plan = [entry for group in groups for entry in _plan(group)]
    if not plan:
        raise InputError("nothing in the suite can run: give its settings with --set NAME=VALUE")
    path = path_of(out) / "results.jsonl"
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        earlier = records.read_records(path)
        require_only_ours(path.parent, groups, resumed=bool(earlier))
        # Writing the records back removes a line that a killed run left unfinished.
        write_text(path, (json.dumps(record) + "\n" for record in earlier))
    done = {record["id"]: record for record in earlier}
    todo = [entry for entry in plan if entry[0]["id"] not in done]
    cancel = Event()
    place = executor.threads(jobs or 1) if scheduler is None else executor.cluster(scheduler)
    with place as workers, progress("benchmarking", "tasks", len(todo)) as advance:
        run = partial(run_task, cancel=cancel) if scheduler is None else run_task
        try:
            for record in workers.map(run, (_task(*entry) for entry in todo), ordered=False):
                record["at_once"] = min(jobs or 1, len(todo)) if scheduler is None else None
                with writing(path):
                    records.append_record(path, record)
                done[record["id"]] = record
                advance(1)
        finally:
            cancel.set()
    current = [done[heading["id"]] | heading for heading, *_ in plan]
    sections: list[Section] = [
        _SECTIONS.get(group.job, Race)(
            group, [record for record in current if record["group"] == group.name]
        )
        for group in groups
    ]
    write_reports(path.parent, sections, contestant_order(whole))
    return sections


def _runnable(group: Group, timeout: float | None) -> Group:
    """The group without whatever needs a setting that was not given."""

    def is_set(name: str, texts: list[str]) -> bool:
        missing = unset(texts)
        if missing:
            _log.warning(f"skipping {mention(name)}: it needs --set {missing[0]}=PATH")
        return not missing

    problems = [c for c in group.problems if is_set(c.name, [c.parameters.get("file", "")])]
    contestants = [c for c in group.contestants if is_set(c.name, c.words)]
    return replace(
        group, problems=problems, contestants=contestants, seconds=timeout or group.seconds
    )


def _plan(group: Group) -> list[tuple[Record, Group, Case, Contestant]]:
    commands = (words for own in group.contestants for words in own.commands().values())
    for program in dict.fromkeys(words[0] for words in commands if words):
        if program != "{python}" and not shutil.which(program):
            _log.warning(f"{mention(program)} is not a program on this machine")
    if group.job in VALIDATING_JOBS:
        for case in group.problems:
            require_usable(group, case)
    contents = {contestant.name: fingerprint(contestant) for contestant in group.contestants}
    return [
        (_heading(group, case, contestant, contents[contestant.name]), group, case, contestant)
        for case in group.problems
        for contestant in group.contestants
    ]


def _heading(group: Group, case: Case, contestant: Contestant, content: list[str]) -> Record:
    parameters = {k: v for k, v in case.parameters.items() if k not in ("file", "schema")}
    closed_form = case.content.G_size if group.job != "count" else None
    heading = {
        "group": group.name,
        "job": group.job,
        "problem": case.name,
        "parameters": parameters,
        "seed": parameters.get("seed", 0) if "generator" in parameters else None,
        "contestant": contestant.name,
        "limit_seconds": group.seconds,
        "limit_bytes": int(group.memory_mb * 1e6),
    }
    if group.job in VALIDATING_JOBS:
        heading |= {"folds": group.folds, "fold_seed": group.seed}
    # A change to the problem, the contestant, its files or the limits makes it another task.
    # The file's name counts, since its ending decides how the same bytes are read.
    reading = [case.file_name, case.content.options]
    parts = [heading, asdict(contestant), content, reading, group.repeats]
    identity = json.dumps(parts, default=str).encode()
    return {
        "format": records.FORMAT,
        "id": hashlib.sha256(identity + case.content.data).hexdigest()[:16],
        **heading,
        "expected": case.expected or (None if closed_form is None else str(closed_form)),
        "curve": case.curve,
    }


def _task(heading: Record, group: Group, case: Case, contestant: Contestant) -> Task:
    data, options = case.content.data, case.content.options
    return Task(heading, contestant, case.file_name, data, options, group.repeats)
