"""Exit statuses, and messages on standard error."""

import sys

from csp_vs.model.text import printable

DONE, REFUTED, BAD_INPUT, UNDECIDED, INTERRUPTED = 0, 1, 2, 3, 130
OF_VERDICT = {"verified": DONE, "refuted": REFUTED, "undecided": UNDECIDED}


_held: list[str] = []


def notice(message: str) -> None:
    print(f"csp-vs: {printable(message)}", file=sys.stderr)


def remark(message: str) -> None:
    """A notice that a terminal shows at once. A pipe gets it at the end, unless the input proves
    bad, so that a script sees one line for one error."""
    if sys.stderr.isatty():
        notice(message)
    else:
        _held.append(message)


def release_remarks(show: bool) -> None:
    for message in _held if show else []:
        notice(message)
    _held.clear()
