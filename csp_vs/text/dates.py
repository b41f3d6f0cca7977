"""Dates and times of day in ISO 8601, as exact seconds."""

import re
from decimal import Decimal

import numpy as np

from csp_vs.text.numbers import EXACT

DAY = 86_400

_TIME = re.compile(r"(-?)(\d{1,9}):([0-5]\d)(?::([0-5]\d(?:\.\d{1,99})?))?", re.ASCII)
_DATE = re.compile(
    r"(?P<year>\d{4})(?P<mark>[-/])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)"
    r"(?:[T ](?P<time>\d[\d:.]+) ?(?P<zone>Z|UTC|[+-]\d\d(?::?[0-5]\d)?)?)?",
    re.ASCII,
)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_LIKE_A_DATE = re.compile(
    r"(\d{1,4}[-/]\d\d?[-/]\d{2,4}|\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?\.\d\d?\.\d{4}"
    rf"|\d\d?[- ]{_MONTH}[- ]\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})([T ,].*)?"
    r"|\d\d?:\d\d(:\d\d)? ?[ap]m",
    re.ASCII | re.IGNORECASE,
)


def looks_like_date(text: str) -> bool:
    """Whether people would take this for a date or time, though we may be unable to say which."""
    return _LIKE_A_DATE.fullmatch(text) is not None


def parse_time(text: str) -> Decimal | None:
    """Seconds from midnight. With its seconds stated, it may be a duration of any length."""
    match = _TIME.fullmatch(text)
    if match is None:
        return None
    sign, hours, minutes, seconds = match.groups()
    if seconds is None and int(hours) > 24:
        return None  # `59:30` is more likely minutes and seconds.
    total = EXACT.add(3600 * int(hours) + 60 * int(minutes), Decimal(seconds or 0))
    return EXACT.minus(total) if sign else total


def time_text(seconds: Decimal) -> str:
    whole, fraction = EXACT.divmod(seconds.copy_abs(), 1)
    minutes, second = divmod(int(whole), 60)
    decimals = format(fraction.normalize(EXACT), "f").removeprefix("0")
    sign = "-" if seconds < 0 else ""
    return f"{sign}{minutes // 60:02}:{minutes % 60:02}:{second:02}{decimals}"


def parse_date(text: str, zoned: bool) -> Decimal | None:
    """Seconds from 1970, if the text has a time zone just when `zoned`. A date is its midnight."""
    match = _DATE.fullmatch(text)
    if match is None or bool(match["zone"]) != zoned:
        return None
    try:
        # Unlike `datetime`, numpy has a day before 0001-01-01, which tables use for "always".
        day = np.datetime64(f"{match['year']}-{match['month']:0>2}-{match['day']:0>2}")
    except ValueError:
        return None
    time = parse_time(match["time"]) if match["time"] else Decimal(0)
    if time is None or time > DAY:
        return None
    return EXACT.add(DAY * int(day.astype(np.int64)) - _offset(match["zone"]), time)


def _offset(zone: str | None) -> int:
    if zone is None or zone in ("Z", "UTC"):
        return 0
    seconds = 3600 * int(zone[1:3]) + 60 * int(zone[3:].lstrip(":") or 0)
    return -seconds if zone[0] == "-" else seconds


def date_text(seconds: Decimal, zoned: bool) -> str:
    days = int(seconds.to_integral_value("ROUND_FLOOR")) // DAY
    time = EXACT.subtract(seconds, DAY * days)
    day = str(np.datetime64(days, "D"))
    if zoned:
        return f"{day}T{time_text(time)}Z"
    return f"{day}T{time_text(time)}" if time else day
