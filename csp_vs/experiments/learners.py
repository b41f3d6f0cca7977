"""The two kinds of learner that an audit takes: a command and a Python function."""

import io
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from csp_vs.errors import InputError
from csp_vs.experiments.harness import PythonProcess, run_program
from csp_vs.experiments.outcome import Limits, Outcome
from csp_vs.model.hypothesis import Hypothesis

Rows = list[list[str]]
#: Takes the rows and their labels. Returns (S, G), a mapping or an object with S and G, or text.
Learner = Callable[[Rows, list[bool]], object]


class CommandLearner:
    """The table is a file where an argument has `{}`, and standard input if none has."""

    #: How a finding starts, ahead of the outcome's message.
    crashes = "it crashes with"

    def __init__(self, command: Sequence[str], limits: Limits) -> None:
        if isinstance(command, str) or not command:
            raise InputError(
                "give the command as separate words, as in: audit -- python learn.py {}"
            )
        self._command, self._limits = command, limits
        self._folder = tempfile.TemporaryDirectory()

    def ask(self, rows: Rows, labels: list[bool], csv: str) -> Outcome:
        if not any("{}" in word for word in self._command):
            return run_program(self._command, self._limits, stdin=csv.encode())
        path = Path(self._folder.name) / "table.csv"
        path.write_text(csv, encoding="utf-8")
        return run_program([word.replace("{}", str(path)) for word in self._command], self._limits)

    def close(self) -> None:
        self._folder.cleanup()


class FunctionLearner:
    """One process serves every table, and is replaced only if it dies or hangs."""

    crashes = "it crashes:"

    def __init__(self, function: Learner, limits: Limits) -> None:
        self._function, self._limits = function, limits
        self._process: PythonProcess | None = None

    def ask(self, rows: Rows, labels: list[bool], csv: str) -> Outcome:
        if self._process is None or not self._process.is_alive:
            self.close()
            self._process = PythonProcess(show_output=True)
            # With our modules loaded, the user's can be looked for just where the user's program
            # found them. Sending the function once loads those, so that no import is timed.
            path = [os.path.abspath(folder) for folder in sys.path]
            self._process.call(partial(_import_from, path), Limits())
            self._process.call(partial(callable, self._function), Limits())
        return self._process.call(partial(_answer, self._function, rows, labels), self._limits)

    def close(self) -> None:
        if self._process is not None:
            self._process.close()


def _import_from(path: list[str]) -> None:
    sys.path[:] = path


def _answer(learner: Learner, rows: Rows, labels: list[bool]) -> object:
    """What the function returns or, if that is nothing, what it prints."""
    printed = io.StringIO()
    with redirect_stdout(printed):
        answer = learner(rows, labels)
    if hasattr(answer, "S") and hasattr(answer, "G"):
        return [list(map(_by_position, boundary)) for boundary in (answer.S, answer.G)]
    return printed.getvalue() if answer is None else answer


def _by_position(member: object) -> object:
    """The function was given no names, so those in our own hypotheses mean nothing."""
    if not isinstance(member, Hypothesis):
        return member
    named = member.to_json()
    return None if named is None else [named.get(name, "?") for name in member.language.names]
