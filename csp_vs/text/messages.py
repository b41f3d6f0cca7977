"""Users' text and our counts, as messages and results show them."""

import json
import re
from collections.abc import Callable
from decimal import Decimal

from csp_vs.text.numbers import parse_number

_SYNTAX = re.compile(r"""[,;|=<>≤≥⟨⟩\[\]{}()"'\\∅∨&]|^(\?|not |\s|$)|\s$""")


def printable(text: str) -> str:
    """Text with control characters escaped, so that it cannot drive a terminal."""
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)


def quote(text: str) -> str:
    """A name or value, in quotes if it could be taken for the syntax around it."""
    if text.isprintable() and not _SYNTAX.search(text):
        return text
    return printable(json.dumps(text, ensure_ascii=False))


def mention(value: object) -> str:
    """Something from the user's input, short enough for a one-line message."""
    text = repr(value)
    if "\n" in text:
        text = f"a {type(value).__name__}"
    return text if len(text) <= 60 else text[:57] + "..."


def listing(
    values: list[str] | tuple[str, ...], most: int = 10, show: Callable[[str], str] = mention
) -> str:
    """The first few values, and the number of the rest."""
    more = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(map(show, values[:most])) + more


def digits(count: int) -> str:
    """A count in decimal. Unlike `str`, this has no limit of 4,300 digits."""
    return format(Decimal(count), "f")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{Decimal(count):,f} {noun if count == 1 else plural or noun + 's'}"


def table_summary(rows: int, positives: int, attributes: int, missing: int) -> str:
    labels = f"{positives:,} positive, {rows - positives:,} negative"
    summary = f"{counted(rows, 'row')} ({labels}), {counted(attributes, 'attribute')}"
    return f"{summary}, {counted(missing, 'missing cell')}" if missing else summary


def needs_spreadsheet_guard(text: str) -> bool:
    """Whether a spreadsheet would run this cell as a formula, unless a `'` stood before it."""
    bare = text.lstrip("'")
    return bare[:1] in tuple("=+-@\t\r") and len(bare) > 1 and parse_number(bare) is None
