"""The kinds that the default model gives to columns, and the columns that it leaves out."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from csp_vs.errors import InputError
from csp_vs.model.attribute import Attribute
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.kinds import recast
from csp_vs.model.kinds.interval import Interval
from csp_vs.model.kinds.set import Set
from csp_vs.model.rules import Examples
from csp_vs.runtime.bits import Ints

#: What other programs write for a missing cell. Among numbers it can mean nothing else.
_MISSING_MARKS = {"na", "n/a", "#n/a", "nan", "null", "none"}
#: More different numbers than this are measurements, and a few words among them are such marks.
MOST_CODES, _MOST_MARKS = 20, 3
#: In fewer rows, an ordinary column may well have a different value in each.
_ROWS_TO_SHOW_AN_ID = 20
#: Words repeat sooner than numbers do, so fewer rows show that they never do.
_ROWS_TO_SHOW_A_NAME = 8
#: Running numbers still fill this share of their range after some rows are held out.
_DENSITY_OF_AN_ID = 0.6


def with_rich_kinds(examples: Examples, fixed: Collection[str]) -> Examples:
    """Plain columns become intervals if they are ordered, and else sets.

    A set ranges over the values seen. With room for any other, each member of G would accept it,
    and so have to list all the values that it rejects.
    """
    language, attributes, marks = examples.language, [], []
    for attribute in language:
        # With two values, one of them says all that a set or an interval could.
        if attribute.is_plain and attribute.name not in fixed and len(attribute.values) > 2:
            own_marks = _marks_among(attribute.values)
            if measured := _as_measured(attribute, own_marks):
                attribute = measured
                marks += own_marks
            elif attribute.order:
                attribute = recast(attribute, "interval")
            else:
                attribute = Set(attribute.name, attribute.values)
        attributes.append(attribute)
    spelling = replace(language.spelling, missing_on_scales=tuple(dict.fromkeys(marks)))
    return examples.over(replace(language, attributes=tuple(attributes), spelling=spelling))


def _marks_among(values: Sequence[str]) -> list[str]:
    """The values that would stand for a missing cell, if the others are numbers or dates."""
    words = [value for value in values if not any(map(str.isdigit, value))]
    if len(words) <= _MOST_MARKS and len(values) - len(words) > MOST_CODES:
        return words
    return [word for word in words if word.lower() in _MISSING_MARKS]


def _as_measured(attribute: Attribute, marks: list[str]) -> Interval | None:
    """As an interval, if its other values are all numbers or all dates.

    Numbers that a file declares as a list of values are codes, and have no order.
    """
    values = [value for value in attribute.values if value not in marks]
    if attribute.declared or len(values) <= 2:
        return None
    try:
        return Interval(attribute.name, values, declared=False)
    except InputError:
        return None


def with_plain_kinds(rich: Examples, read: Examples, used: Iterable[Hypothesis]) -> Examples:
    """A column that was made a set goes back to its own kind unless some rule needs the set."""
    needed = {at for h in used for at, c in h.constraints.items() if c.bit_count() > 1}
    attributes = tuple(
        old if new.kind == "set" and at not in needed else new
        for at, (old, new) in enumerate(zip(read.language, rich.language))
    )
    # A set numbers its values as the plain attribute does, so the constraints stay as they are.
    return rich.over(replace(rich.language, attributes=attributes))


def id_columns(examples: Examples, fixed: Collection[str]) -> list[int]:
    """The columns that name rows. A rule on one would fit these rows and no others."""
    if len(examples.language) == 1:
        return []
    columns = enumerate(zip(examples.language, examples.points.T))
    return [at for at, (own, column) in columns if _is_id(own, column, own.name in fixed)]


def _is_id(attribute: Attribute, column: Ints, is_fixed: bool) -> bool:
    present = np.unique(column[column < attribute.size])
    is_distinct, has_many_rows = len(present) == len(column), len(column) >= _ROWS_TO_SHOW_AN_ID
    if isinstance(attribute, Interval):
        may_be_id = has_many_rows and is_distinct and not is_fixed
        return may_be_id and _are_running_numbers(attribute, present)
    if has_many_rows:
        return 2 * len(present) > len(column)
    return is_distinct and len(column) >= _ROWS_TO_SHOW_A_NAME


def _are_running_numbers(attribute: Interval, points: Ints) -> bool:
    if not all(attribute.example(point).isdecimal() for point in points.tolist()):
        return False
    first, last = (int(attribute.example(int(point))) for point in points[[0, -1]])
    return len(points) / (abs(last - first) + 1) >= _DENSITY_OF_AN_ID
