"""Representations side by side on one problem."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from csp_vs import representations
from csp_vs.api.learn import VersionSpace
from csp_vs.errors import InputError
from csp_vs.experiments.harness import PythonProcess
from csp_vs.experiments.operations import OPERATIONS, describe, perform, start
from csp_vs.experiments.outcome import COMPARE_BYTES, START_SECONDS, Limits, Outcome, Record
from csp_vs.experiments.units import duration, megabytes
from csp_vs.formats.stored import problem_to_json
from csp_vs.model.problem import Problem, require_problem
from csp_vs.render.text import columns
from csp_vs.runtime.budget import cores
from csp_vs.runtime.progress import progress
from csp_vs.text.messages import mention, printable


@dataclass(frozen=True, repr=False)
class Comparison:
    #: For each representation and operation: status, seconds, peak_bytes and answer.
    results: dict[str, dict[str, Record]]
    #: The first row at which nothing fits, if the space that was timed is collapsed.
    collapsed_at: int | None = None

    @property
    def disagreements(self) -> list[str]:
        """The operations on which two representations that finished gave different answers."""
        return [op for op in OPERATIONS if len(set(self._answers(op).values())) > 1]

    @property
    def agree(self) -> bool:
        return not self.disagreements

    def _answers(self, operation: str) -> dict[str, object]:
        outcomes = {name: own[operation] for name, own in self.results.items()}
        return {
            name: outcome["answer"] for name, outcome in outcomes.items() if "answer" in outcome
        }

    def to_json(self) -> dict[str, Any]:
        listed = [
            {
                "name": name,
                **{key: own["add"].get(key) for key in ("stored_size", "unit")},
                "operations": own,
            }
            for name, own in self.results.items()
        ]
        return {
            "representations": listed,
            "agree": self.agree,
            "disagreements": self.disagreements,
            "collapsed": self.collapsed_at is not None,
            "collapsed_at": self.collapsed_at,
        }

    def __repr__(self) -> str:
        def cell(outcome: Record) -> str:
            if outcome["status"] != "ok":
                return str(outcome["status"])
            return f"{duration(outcome['seconds'])}, {megabytes(outcome['peak_bytes'])}"

        rows = [["", *self.results]]
        rows += [[op, *(cell(own[op]) for own in self.results.values())] for op in OPERATIONS]
        added = [own["add"] for own in self.results.values()]
        rows.append(["stored", *(f"{a['stored_size']:,}" if "unit" in a else "" for a in added)])
        rows.append(["", *(a.get("unit", "") for a in added)])
        lines = [columns(rows)]
        if self.collapsed_at is not None:
            lines.append(
                f"the space collapses at row {self.collapsed_at:,}, so these are the times for"
                " an empty space: see `csp-vs explain`"
            )
        for name, own in self.results.items():
            said = ((op, outcome.get("message")) for op, outcome in own.items())
            lines += [printable(f"{name}, {op}: {message}") for op, message in said if message]
        for operation in self.disagreements:
            answers = "; ".join(f"{name}: {x}" for name, x in self._answers(operation).items())
            lines.append(printable(f"DISAGREE on {operation}: {answers}"))
        if self.agree:
            lines.append("all answers given agree")
        return "\n".join(lines)


def compare(
    problem: Problem, only: Sequence[str] | None = None, timeout: float = 10, seed: int = 0
) -> Comparison:
    """Each representation runs in its own process, with `timeout` seconds for each operation."""
    require_problem(problem)
    problem.require_plain("comparing representations")
    known = representations.names()
    chosen = only or known
    for name in chosen:
        if name not in known:
            choices = ", ".join(known)
            raise InputError(f"unknown representation {mention(name)}: choose from {choices}")
    stored_problem = problem_to_json(problem)
    results: dict[str, dict[str, Record]] = {}
    with progress("comparing", "representations", len(chosen)) as advance:
        for name in chosen:
            results[name] = {operation: {"status": "not run"} for operation in OPERATIONS}
            with closing(PythonProcess()) as process:
                setup = partial(start, name, stored_problem, seed)
                results[name].update(_measure(process, setup, timeout))
            advance(1)
    return Comparison(results, VersionSpace(problem).collapsed_at)


def _measure(
    process: PythonProcess, setup: Callable[[], None], timeout: float
) -> Iterator[tuple[str, Record]]:
    """Each operation and its record, until the rows cannot be added or the process is lost."""
    # Operations keep to their own timeouts. This deadline is for one that never looks at the clock.
    deadline = time.monotonic() + timeout * len(OPERATIONS) + START_SECONDS

    def call(function: Callable[[], object]) -> Outcome:
        return process.call(function, Limits(deadline - time.monotonic(), COMPARE_BYTES))

    started = call(setup)
    if started.status != "ok":
        yield "add", started.failure()
        return
    bytes_at_start = process.resident_bytes()
    for operation in OPERATIONS:
        performed = call(partial(perform, operation, timeout, cores()))
        if performed.status != "ok":
            yield operation, performed.failure()
            return
        record = performed.value | {"peak_bytes": max(0, performed.peak_bytes - bytes_at_start)}
        if record["status"] == "ok":
            described = call(partial(describe, operation))
            record |= described.value if described.status == "ok" else described.failure()
        yield operation, record
        if not process.is_alive or (operation == "add" and record["status"] != "ok"):
            return
