"""Representations side by side on one problem."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from csp_vs import representations
from csp_vs.errors import InputError
from csp_vs.experiments.bench.standings import duration
from csp_vs.experiments.bench.task import START_SECONDS, Record, failure
from csp_vs.experiments.operations import OPERATIONS
from csp_vs.formats.stored import problem_to_json
from csp_vs.model.problem import Problem, require_problem
from csp_vs.render.text import columns
from csp_vs.runtime.budget import cores
from csp_vs.runtime.command import run_command
from csp_vs.runtime.progress import progress
from csp_vs.text.messages import mention, printable

_MEMORY_BYTES = 4_000_000_000


@dataclass(frozen=True, repr=False)
class Comparison:
    #: For each representation and operation: status, seconds, peak_bytes and answer.
    results: dict[str, dict[str, Record]]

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
        return {"representations": listed, "agree": self.agree, "disagreements": self.disagreements}

    def __repr__(self) -> str:
        def cell(outcome: Record) -> str:
            if outcome["status"] != "ok":
                return str(outcome["status"])
            return f"{duration(outcome['seconds'])}, {outcome['peak_bytes'] / 1e6:.0f} MB"

        rows = [["", *self.results]]
        rows += [[op, *(cell(own[op]) for own in self.results.values())] for op in OPERATIONS]
        added = [own["add"] for own in self.results.values()]
        rows.append(["stored", *(f"{a['stored_size']:,}" if "unit" in a else "" for a in added)])
        rows.append(["", *(a.get("unit", "") for a in added)])
        lines = [columns(rows)]
        for name, own in self.results.items():
            said = ((op, outcome.get("message")) for op, outcome in own.items())
            lines += [printable(f"{name}, {op}: {message}") for op, message in said if message]
        for operation in self.disagreements:
            answers = "; ".join(f"{name}: {x}" for name, x in self._answers(operation).items())
            lines.append(printable(f"DISAGREE on {operation}: {answers}"))
        return "\n".join(lines + ["all answers given agree"] * self.agree)


def compare(
    problem: Problem, only: Sequence[str] | None = None, timeout: float = 10, seed: int = 0
) -> Comparison:
    """Each representation runs in its own process, with `timeout` seconds for each operation."""
    require_problem(problem)
    problem.require_conjunctive("comparing representations")
    known = representations.names()
    for name in set(only or ()) - set(known):
        raise InputError(f"unknown representation {mention(name)}: choose from {', '.join(known)}")
    task = {"problem": problem_to_json(problem), "seconds": timeout, "seed": seed}
    task["cores"] = cores()
    results = {}
    with progress("comparing", "representations", len(only or known)) as advance:
        for name in only or known:
            run = run_command(
                [sys.executable, "-P", "-m", "csp_vs.experiments.operations"],
                timeout * len(OPERATIONS) + START_SECONDS,
                _MEMORY_BYTES,
                json.dumps({**task, "name": name}).encode(),
            )
            outcomes = [json.loads(line) for line in run.output.split(b"\n")[:-1]]
            outcomes += [stopped] if (stopped := failure(run)) else []
            outcomes += [{"status": "not run"}] * len(OPERATIONS)
            results[name] = dict(zip(OPERATIONS, outcomes))
            advance(1)
    return Comparison(results)
