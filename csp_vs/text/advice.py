"""What `learn` advises after a collapse. Claims are read back with these lines in them, and a
table may have any of their words as a value, so the reader of claims must know them too."""

LOOSEN = "no conjunction meets the thresholds: loosen --min-positives or --max-negatives\n"
EXCEPTIONS = (
    "To allow exceptions, try --min-positives P or --max-negatives N.\n"
    "`csp-vs explain` shows the conflict and the fewest rows to drop. A richer language\n"
    "may fit: try --kind set, --kind interval or --terms min.\n"
)
RULES = "`csp-vs rules` finds a short list of rules for any table.\n"
LINES = frozenset((LOOSEN + EXCEPTIONS + RULES).splitlines())
