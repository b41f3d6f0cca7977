"""Description lengths in bits: what a rule costs, and what it saves (Rissanen; Quinlan, 1995)."""

from math import log2
from typing import Any

from csp_vs.induction.conditions import Body, Conditions, log2_choose
from csp_vs.runtime.bits import Ints

#: What a rule costs besides its conditions.
_RULE_BITS = 1

#: How many positive rows, and how many negative ones.
Counts = tuple[int, ...]


def price(length: Any) -> Any:
    """Of a rule whose conditions have this length, or of an array of them."""
    return length + _RULE_BITS


def error_bits(errors: int, rows: int, classes: int) -> float:
    """The bits that say how many rows are wrong, which, and what their classes are."""
    # Being wrong more often than chance would take few bits to say, but is no merit.
    counted = min(errors, rows * (classes - 1) // classes)
    which = log2_choose(rows, counted) + counted * log2(classes - 1) + errors - counted
    # Elias's code gives their number. It favours an exact fit, which matters in a tiny table.
    return 2 * log2(errors + 1) + which


def bits_saved(whole: Counts, part: Counts) -> float:
    """How much shorter it is to say which rows are positive in a part and in the rest apart."""
    rest = (whole[0] - part[0], whole[1] - part[1])
    together, inside, outside = (log2_choose(p + n, p) for p, n in (whole, part, rest))
    return together - inside - outside


def without_chance_conditions(table: Conditions, body: Body, rows: tuple[Ints, Ints]) -> Body:
    """Drops conditions that turn away mostly positive rows, much like those that they keep.

    In a large noisy table some condition always raises the precision a little, by chance.
    """

    def counts(conditions: Body) -> Counts:
        return tuple(len(table.select(own, conditions)) for own in rows)

    for at in reversed(range(len(body))):
        shorter = body[:at] + body[at + 1 :]
        whole, part = counts(shorter), counts(body)
        are_mostly_positive = whole[0] - part[0] >= whole[1] - part[1]
        if are_mostly_positive and bits_saved(whole, part) < body[at].length:
            body = shorter
    return body
