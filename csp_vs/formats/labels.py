"""Which rows are positive."""

from collections.abc import Iterable

import numpy as np

from csp_vs.formats.grid import Grid
from csp_vs.formats.options import Options
from csp_vs.model.bits import Bools
from csp_vs.model.errors import InputError
from csp_vs.model.kinds.value import Value
from csp_vs.model.text import cell_text, fold, listing, mention

#: The positive label comes first.
PAIRS = (
    *(("yes", "no"), ("y", "n"), ("true", "false"), ("t", "f"), ("1", "0"), ("1", "-1")),
    *(("+1", "-1"), ("+", "-"), ("+", "−"), ("p", "n"), ("positive", "negative"), ("是", "否")),
)


def known_positive(labels: Iterable[str]) -> str | None:
    """The positive label, if these labels all belong to one known pair."""
    found = set(map(fold, labels))
    return next((pair[0] for pair in PAIRS if found <= set(pair)), None)


def is_label(cell: str, below: list[str], options: Options) -> bool:
    """Whether the first row's label cell shows that row to be data, not a header."""
    given = [] if options.positive is None else [cell_text(options.positive)]
    present = [label for label in below if label not in options.spelling.missing]
    others = {fold(label) for label in present} - {fold(cell)}
    if len(others) == 2 and known_positive(others) and fold(cell) not in map(fold, given):
        return False  # A third word beside a known pair is a header, even if it comes again.
    return fold(cell) in map(fold, present + given) or known_positive([cell, *present]) is not None


def read_labels(body: Grid, column: int, name: str, options: Options) -> tuple[Bools, str]:
    """Each row's label, and a note of how they were read."""
    labels, which = body.column(column)
    for at, label in enumerate(labels):
        if label in options.spelling.missing:
            raise body.error_at(which, at, f"the label in column {mention(name)} is missing")
    paired = known_positive(labels)
    positive = paired if options.positive is None else cell_text(options.positive)
    if positive is None:
        raise InputError(
            f"cannot tell which label is positive: column {mention(name)} holds {listing(labels)}."
            " Name the positive one with --positive, another column with --target, or mend a typo"
        )
    flags = np.array([fold(label) == fold(positive) for label in labels], np.bool_)
    if paired is None and flags.sum() > 1:
        classes = options.spelling.widened(Value(name, [], declared=False), labels)
        wanted = options.spelling.point(classes, positive)
        flags = np.array([options.spelling.point(classes, label) == wanted for label in labels])
    if options.positive is not None and not flags.any():
        raise InputError(
            f"--positive {mention(positive)} matches no row: column {mention(name)}"
            f" holds {listing(labels) or 'nothing'} (is --target right?)"
        )
    rest = f" against {listing([x for x, on in zip(labels, flags) if not on], 6)}"
    note = f"label {mention(name)}, {mention(positive)} is positive"
    return flags[which], note + (rest if paired is None and not flags.all() else "")
