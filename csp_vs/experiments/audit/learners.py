"""The two kinds of learner that an audit takes: a command and a Python function."""

import io
import os
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path

from csp_vs.api.hitting_sets import HittingSets
from csp_vs.errors import InputError
from csp_vs.experiments.audit.cases import Case, Edges
from csp_vs.experiments.harness import PythonProcess, run_program
from csp_vs.experiments.outcome import Limits, Outcome
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.vertex_language import vertex_set
from csp_vs.text.messages import mention

#: Takes the rows and their labels. Returns (S, G), a mapping or an object with S and G, or text.
#: For hypergraphs it takes the edges, and returns the sets.
Learner = Callable[..., object]


class CommandLearner:
    """The input is a file where an argument has `{}`, and standard input if none has."""

    #: How a finding starts, ahead of the outcome's message.
    crashes = "it crashes with"

    def __init__(self, command: Sequence[str], limits: Limits, file_name: str | None) -> None:
        if isinstance(command, str) or not command:
            raise InputError(
                "give the command as separate words, as in: audit -- python learn.py {}"
            )
        self.command, self.limits = list(command), limits
        self._file_name = None if file_name is None else _inside(file_name)
        self._folder = tempfile.TemporaryDirectory()
        if self._file_name is not None:
            _mirror_working_folder(Path(self._folder.name), self._file_name)
            # Links lead to all that is inside the working folder, and to nothing above it.
            above = os.pardir + os.sep
            self.command = [os.path.abspath(w) if w.startswith(above) else w for w in command]

    def ask(self, case: Case) -> Outcome:
        return self._run(case.file_name, case.text())

    def ask_without_input(self, case: Case) -> Outcome:
        """Run it as for this case, but with the file missing and nothing on standard input."""
        return self._run(case.file_name, None)

    def _run(self, usual_name: str, text: str | None) -> Outcome:
        folder = Path(self._folder.name)
        path = folder / (self._file_name or usual_name)
        path.unlink(missing_ok=True)
        if text is not None:
            path.write_text(text, encoding="utf-8")
        words = [word.replace("{}", str(path)) for word in self.command]
        stdin = text.encode() if text and words == self.command else b""
        return run_program(words, self.limits, stdin, folder if self._file_name else None)

    def close(self) -> None:
        self._folder.cleanup()


def _inside(file_name: str) -> Path:
    path = Path(file_name)
    if path.is_absolute() or os.pardir in path.parts or not path.name:
        raise InputError(
            f"--file-name must name a file inside the working folder, not {mention(file_name)}"
        )
    return path


def _mirror_working_folder(mirror: Path, file_name: Path) -> None:
    """Link to all of the working folder but this file, so the user's own is never written."""
    try:
        (mirror / file_name).parent.mkdir(parents=True, exist_ok=True)
        (mirror / file_name).touch()
    except OSError as error:
        raise InputError(f"--file-name {mention(str(file_name))}: {error.strerror}") from None
    for folder in file_name.parents:
        for entry in folder.iterdir() if folder.is_dir() else ():
            with suppress(FileExistsError):
                (mirror / entry).symlink_to(entry.absolute())


class FunctionLearner:
    """One process serves every table, and is replaced only if it dies or hangs."""

    crashes = "it crashes:"

    def __init__(self, function: Learner, limits: Limits) -> None:
        self._function, self.limits = function, limits
        self._process: PythonProcess | None = None

    def ask(self, case: Case) -> Outcome:
        if self._process is None or not self._process.is_alive:
            self.close()
            self._process = PythonProcess(show_output=True)
            # With our modules loaded, the user's can be looked for just where the user's program
            # found them. Sending the function once loads those, so that no import is timed.
            path = [os.path.abspath(folder) for folder in sys.path]
            self._process.call(partial(_import_from, path), Limits())
            self._process.call(partial(callable, self._function), Limits())
        return self._process.call(partial(_answer, self._function, case), self.limits)

    def close(self) -> None:
        if self._process is not None:
            self._process.close()


def _import_from(path: list[str]) -> None:
    sys.path[:] = path


def _answer(learner: Learner, case: Case) -> object:
    """What the function returns or, if that is nothing, what it prints."""
    printed = io.StringIO()
    with redirect_stdout(printed):
        answer = learner(*case.arguments())
        if isinstance(case, Edges) and isinstance(answer, Iterator | HittingSets):
            return list(answer)
    if hasattr(answer, "S") and hasattr(answer, "G"):
        return [list(map(_by_position, boundary)) for boundary in (answer.S, answer.G)]
    return printed.getvalue() if answer is None else answer


def _by_position(member: object) -> object:
    """The function was given no names, so those in our own hypotheses mean nothing."""
    if (vertices := vertex_set(member)) is not None:
        return vertices
    if not isinstance(member, Hypothesis):
        return member
    named = member.to_json()
    return None if named is None else [named.get(name, "?") for name in member.language.names]
