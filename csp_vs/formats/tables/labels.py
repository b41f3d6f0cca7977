"""Which label is positive, once the label's column is known."""

from collections.abc import Iterable

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.tables.columns import Columns
from csp_vs.model.kinds import plain_attribute
from csp_vs.runtime.bits import Bools
from csp_vs.text.cells import cell_text, fold
from csp_vs.text.messages import listing, mention

#: The positive label comes first.
PAIRS = (
    *(("yes", "no"), ("y", "n"), ("true", "false"), ("t", "f"), ("1", "0"), ("1", "-1")),
    *(("+1", "-1"), ("+", "-"), ("+", "−"), ("p", "n"), ("positive", "negative"), ("是", "否")),
)
PAIRED_LABELS = {label for pair in PAIRS for label in pair}


def known_positive(labels: Iterable[str]) -> str | None:
    """The positive label, if these labels all belong to one known pair."""
    found = set()
    for label in labels:
        found.add(fold(label))
        if len(found) > 2:
            return None
    return next((pair[0] for pair in PAIRS if found <= set(pair)), None)


def is_whole_pair(labels: list[str]) -> bool:
    """Whether these are both labels of a known pair, and nothing else."""
    return known_positive(labels) is not None and len(set(map(fold, labels))) == 2


def require_labels(columns: Columns, target: int) -> None:
    """Refuse a row that has no label."""
    labels, which = columns.body.column(target)
    for at, label in enumerate(labels):
        if label in columns.options.spelling.missing:
            message = f"the label in column {columns.mention(target)} is missing"
            raise columns.body.error_at(which, at, message)


def positive_rows(columns: Columns, target: int) -> tuple[Bools, str]:
    """For each row whether it is positive, and a note of how that was decided."""
    options, column = columns.options, f"column {columns.mention(target)}"
    labels, which = columns.body.column(target)
    paired = known_positive(labels)
    positive = paired if options.positive is None else cell_text(options.positive)
    if positive is None:
        raise InputError(
            f"cannot tell which label is positive: {column} holds {listing(labels)}."
            " Name the positive one with --positive, or mend a typo"
        )
    flags = np.array([fold(label) == fold(positive) for label in labels], np.bool_)
    if paired is None and flags.sum() > 1:
        unseen = plain_attribute(columns.names[target] or column)
        classes = options.spelling.widened(unseen, labels)
        wanted = options.spelling.point(classes, positive)
        flags = np.array([options.spelling.point(classes, label) == wanted for label in labels])
    if options.positive is not None and not flags.any():
        raise InputError(
            f"--positive {mention(positive)} matches no row: {column}"
            f" holds {listing(labels) or 'nothing'}"
        )
    label = "label " + (columns.mention(target) if columns.names[target] else f"in {column}")
    note = f"{label}, {mention(positive)} is positive"
    if paired is None and not flags.all():
        note += f" against {listing([x for x, flag in zip(labels, flags) if not flag], 6)}"
    return flags[which], note
