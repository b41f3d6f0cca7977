"""Exit statuses, and messages on standard error."""

import sys

from csp_vs.model.text import printable

DONE, REFUTED, BAD_INPUT, UNDECIDED, INTERRUPTED = 0, 1, 2, 3, 130
OF_VERDICT = {"verified": DONE, "refuted": REFUTED, "undecided": UNDECIDED}


def notice(message: str) -> None:
    print(f"csp-vs: {printable(message)}", file=sys.stderr)
