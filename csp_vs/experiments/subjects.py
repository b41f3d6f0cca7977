"""Running a learner under audit, so that its crashes and hangs are findings and not ours."""

import contextlib
import io
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from csp_vs.errors import InputError
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.runtime import executor
from csp_vs.runtime.command import run_command
from csp_vs.text.messages import printable

Rows = list[list[str]]
#: Takes the rows and their labels. Returns (S, G), a mapping or an object with S and G, or text.
Learner = Callable[[Rows, list[bool]], object]
Ask = Callable[[Rows, list[bool], str], object]


class Failure(Exception):
    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


def _hang(timeout: float) -> Failure:
    return Failure("hang", f"it hangs: no answer in {timeout:g} s")


@contextmanager
def running(command: Sequence[str], timeout: float) -> Iterator[Ask]:
    """The table is a file where an argument has `{}`, and standard input if none has."""
    if isinstance(command, str) or not command:
        raise InputError("give the command as separate words, as in: audit -- python learn.py {}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"

        def ask(rows: Rows, labels: list[bool], text: str) -> str:
            path.write_text(text, encoding="utf-8")
            words = [word.replace("{}", str(path)) for word in command]
            run = run_command(
                words, timeout, stdin=text.encode() if words == list(command) else b""
            )
            if run.timed_out:
                raise _hang(timeout)
            if run.status:
                raise Failure("crash", f"it crashes with status {run.status}: {run.last_words}")
            return run.output.decode(errors="replace")

        yield ask


@contextmanager
def calling(learner: Learner, timeout: float) -> Iterator[Ask]:
    """The function runs in another process, which is replaced whenever it fails."""
    with ExitStack() as stack:
        pool = None

        def ask(rows: Rows, labels: list[bool], text: str) -> object:
            nonlocal pool
            try:
                if pool is None:
                    pool = stack.enter_context(executor.processes(1)).executor
                    assert pool is not None
                    pool.submit(callable, learner).result()  # Its imports are not on the clock.
                return pool.submit(_call, learner, rows, labels).result(timeout)
            except (Exception, SystemExit) as error:
                if not isinstance(error, _Raised):
                    stack.close()
                    pool = None
                if isinstance(error, TimeoutError):
                    raise _hang(timeout) from None
                said = printable(str(error).strip().partition("\n")[0])
                raise Failure("crash", f"it crashes: {said}") from None

        yield ask


class _Raised(Exception):
    """The learner raised an exception, and its process is still fit for use."""


def _call(learner: Learner, rows: Rows, labels: list[bool]) -> object:
    printed = io.StringIO()
    try:
        with contextlib.redirect_stdout(printed):
            answer = learner(rows, labels)
        if hasattr(answer, "S") and hasattr(answer, "G"):
            answer = [list(map(_by_position, side)) for side in (answer.S, answer.G)]
    except Exception as error:
        raise _Raised(repr(error)) from None
    return printed.getvalue() if answer is None else answer


def _by_position(member: object) -> object:
    """The function was given no names, so those in our own hypotheses mean nothing."""
    if not isinstance(member, Hypothesis):
        return member
    named = member.to_json()
    return None if named is None else [named.get(name, "?") for name in member.language.names]
