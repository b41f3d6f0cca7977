"""The classes of a label's column, of which there may be any number."""

from dataclasses import replace

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.tables.columns import Columns
from csp_vs.formats.tables.domains import encode_column
from csp_vs.formats.tables.labels import known_positive
from csp_vs.formats.tables.target import has_few_values
from csp_vs.model.kinds import plain_attribute
from csp_vs.runtime.bits import Bools, Ints
from csp_vs.text.cells import cell_text, fold
from csp_vs.text.messages import counted, listing


def all_classes(columns: Columns, target: int) -> tuple[tuple[str, ...], Ints, str]:
    """The classes in sorted order, each row's class, and a note of what was found."""
    labels, which = columns.body.column(target)
    column = f"column {columns.mention(target)}"
    if not labels:
        raise InputError("there are no rows to learn rules from")
    if columns.options.target is None and not has_few_values(columns, target):
        raise InputError(
            f"{column} holds {len(labels):,} values in {len(which):,} rows, which is too many for"
            " classes. If they are classes all the same, give the column to --target"
        )
    spelling = columns.options.spelling
    if known_positive(labels) is not None:
        # `Y` and `y` beside `N` are one label, though short codes elsewhere may not be.
        spelling = replace(spelling, case="insensitive")
    classes = spelling.widened(plain_attribute(columns.names[target] or column), labels)
    found = counted(len(classes.values), "class", "classes")
    note = f"label in {column}, {found}: {listing(classes.values, 6)}"
    return classes.values, encode_column(columns.body, labels, which, classes, spelling), note


def two_classes(columns: Columns, target: int, is_positive: Bools) -> tuple[str, str]:
    """Names for the negative rows and the positive ones: their commonest labels, or `not X`."""
    labels, which = columns.body.column(target)
    positives = np.zeros(len(labels), np.bool_)
    positives[which[is_positive]] = True
    own = [label for label, flag in zip(labels, positives) if flag]
    others = [label for label, flag in zip(labels, positives) if not flag]
    positive = own[0] if own else cell_text(known_positive(labels))
    is_one_class = len(set(map(fold, others))) == 1
    return others[0] if is_one_class else f"not {positive}", positive
