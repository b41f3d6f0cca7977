"""Telling a command that was typed wrongly from a learner that is wrong."""

import os
import re
from collections.abc import Callable, Sequence

from csp_vs.errors import InputError
from csp_vs.experiments.audit.cases import Case
from csp_vs.experiments.audit.judging import judge
from csp_vs.experiments.audit.learners import CommandLearner
from csp_vs.experiments.outcome import Outcome
from csp_vs.text.messages import mention

#: A program is tried on up to this many inputs.
_PROBES = 4
#: How interpreters and shells say that a file, module or class is not there.
_NOT_FOUND = re.compile(
    r"(?i)no such file|not found|can(?:no|')t (?:open|find)|could not (?:find|open)"
    r"|no module named|unable to access|does not exist"
)
#: The statuses with which a shell or `env` says that it could not start a program.
_NOT_STARTED = ("status 126:", "status 127:")
_MISSING_FILE = re.compile(r"""No such file or directory: ['"](.+)['"]|(\S+) \(No such file""")
#: Something that only an answer has: a wildcard, a boundary's name, or a line of vertices.
_ANSWER = re.compile(r"(?im)\?|\b[SG]\b|specific|general|^[\d ]+$")
_ADVICE = (
    "put {} where the file's name goes, or give --file-name if it opens a file of a fixed name"
)


def require_input_read(learner: CommandLearner, draw: Callable[[], Case]) -> None:
    """Stop if the command never gets as far as its input, which shows no fault of a learner.

    The sign is that it does just the same with no input as with each of several.
    """
    unfed = None
    for _ in range(_PROBES):
        case = draw()
        findings, outcome, _ = judge(learner, case)
        if not findings or outcome.status == "timeout":
            return
        unfed = unfed or learner.ask_without_input(case)
        if (outcome.value, outcome.message) != (unfed.value, unfed.message):
            return
    if cause := _cause(learner.command, outcome):
        raise InputError(cause)


def _cause(command: Sequence[str], outcome: Outcome) -> str | None:
    """None if the program is merely broken: it always crashes, or never prints an answer."""
    if outcome.status == "ok":
        unchanging = f"the program ignores its input, for its answer never changes: {_ADVICE}"
        return unchanging if _ANSWER.search(outcome.value) else None
    if outcome.message.startswith(_NOT_STARTED):
        return f"cannot run the command: {outcome.message}"
    complaints = "\n".join(filter(_NOT_FOUND.search, outcome.errors.splitlines()))
    for word in command[1:]:
        is_named = re.search(rf"(?<![\w.]){re.escape(word)}(?![\w.])", complaints)
        if word and is_named and not os.path.exists(word):
            return f"cannot run the command: {mention(word)} was not found"
    if missing := _MISSING_FILE.search(complaints):
        name = mention(missing[1] or missing[2])
        return f"the program ignores its input, and looks for {name}: {_ADVICE}"
    return None
