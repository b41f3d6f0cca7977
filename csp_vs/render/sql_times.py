"""Ranges of dates and times in SQLite.

Its own functions refuse `2024/1/5`, `9:05`, `+0100` and durations past a day, all of which the
reader takes. So a cell is taken apart by position, and compared as a number of microseconds.
"""

from collections.abc import Sequence

from csp_vs.text.scales import Scale

_DIGITS = "'0123456789'"
#: A cast reads the number at the start of a text, and gives 0 if there is none.
_CLOCK = (
    "(ABS(CAST(clock AS INTEGER)) * 3600"
    " + CAST(SUBSTR(clock, INSTR(clock, ':') + 1, 2) AS INTEGER) * 60) * 1000000"
    " + CASE WHEN SUBSTR(clock, INSTR(clock, ':') + 3, 1) = ':'"
    " THEN CAST(ROUND(CAST(SUBSTR(clock, INSTR(clock, ':') + 4) AS REAL) * 1000000) AS INTEGER)"
    " ELSE 0 END"
)
_MIDNIGHT = "STRFTIME('%s', PRINTF('%.4s-%02d-%02d', cell, SUBSTR(cell, 6), from_day)) * 1000000"
#: `Z`, `UTC` and no zone at all come to 0.
_ZONE = (
    "(CAST(SUBSTR(zone, 1, 3) AS INTEGER) * 60"
    " + CAST(SUBSTR(zone, 1, 1) || LTRIM(SUBSTR(zone, 4), ':') AS INTEGER)) * 60000000"
)


def within(column: str, scale: Scale, bounds: Sequence[tuple[str, str]]) -> str:
    """The test that a column meets each of these operators and values."""
    tests = (
        f"moment {operator} {round(scale.position_of_value(value) * 1_000_000)}"
        for operator, value in bounds
    )
    is_time = scale.position("00:00") is not None
    moment = _time(column) if is_time else _date(column)
    # The values are in our own standard form, so they cannot end the comment.
    legend = " and ".join(f"{operator} {value}" for operator, value in bounds)
    return f"/* {legend} */ (SELECT {' AND '.join(tests)} FROM ({moment}))"


def _time(column: str) -> str:
    sign = "CASE WHEN clock LIKE '-%' THEN -1 ELSE 1 END"
    return f"SELECT {sign} * ({_CLOCK}) AS moment FROM (SELECT TRIM({column}) AS clock)"


def _date(column: str) -> str:
    parts = f"SELECT TRIM({column}) AS cell"
    for name, part in (
        ("from_day", f"SUBSTR(LTRIM(SUBSTR(cell, 6), {_DIGITS}), 2)"),
        ("clock", f"SUBSTR(LTRIM(from_day, {_DIGITS}), 2)"),
        ("zone", "LTRIM(clock, '0123456789:. ')"),
    ):
        parts = f"SELECT *, {part} AS {name} FROM ({parts})"
    return f"SELECT {_MIDNIGHT} + {_CLOCK} - {_ZONE} AS moment FROM ({parts})"
