"""Cells as people type them, and users' text as we show it."""

import json
import math
import re
import unicodedata
from decimal import Decimal

_NUMBER = re.compile(r"[+-]?(\d{1,400}\.?\d{0,400}|\.\d{1,400})([eE][+-]?\d{1,3})?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}", re.ASCII)
_WHOLE_FLOAT = re.compile(r"-?\d+\.0+", re.ASCII)
_SYNTAX = re.compile(r"""[,;|=<>≤≥⟨⟩\[\]{}()"'\\∅∨&]|^(\?|not |\s|$)|\s$""")


def cell_text(cell: object) -> str:
    """A Python value as it would stand in a file. None and NaN are empty."""
    if cell is None:
        return ""
    if isinstance(cell, float):
        if math.isnan(cell):
            return ""
        if cell.is_integer() and abs(cell) < 1e16:
            return str(int(cell))
    return trim(str(cell))


def trim(text: str) -> str:
    return text.strip().strip("\ufeff\u200b\0").strip()


def normal_form(text: str) -> str:
    """One spelling for texts that differ only in Unicode form, spacing, a last `.` or `.0`."""
    text = " ".join(unicodedata.normalize("NFKC", text).split())
    if text[-1:] == "." and text[-2:-1].isalpha():
        return text[:-1]
    return text.partition(".")[0] if _WHOLE_FLOAT.fullmatch(text) else text


def fold(text: str) -> str:
    """`normal_form`, with case ignored too."""
    return normal_form(text).casefold()


def parse_number(text: str) -> int | float | None:
    """The finite number that text spells. `1,234` could be two numbers, so it is none."""
    if not _NUMBER.fullmatch(text):
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
        if _DECIMAL_COMMA.fullmatch(text) and not _THOUSANDS.fullmatch(text):
            text = text.replace(",", ".")
        if not _NUMBER.fullmatch(text):
            return None
    if text.lstrip("+-").isdigit():
        return int(text)
    number = float(text)
    if not math.isfinite(number):
        return None
    return int(number) if number.is_integer() and abs(number) < 1e16 else number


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
    return text if len(text) <= 60 else text[:57] + "..."


def listing(values: list[str] | tuple[str, ...], most: int = 10) -> str:
    more = f" and {len(values) - most:,} more" if len(values) > most else ""
    return ", ".join(map(mention, values[:most])) + more


def digits(count: int) -> str:
    """A count in decimal. Unlike `str`, this has no limit of 4,300 digits."""
    return format(Decimal(count), "f")


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{Decimal(count):,f} {noun if count == 1 else plural or noun + 's'}"


def needs_spreadsheet_guard(text: str) -> bool:
    """Whether a spreadsheet would run this cell as a formula, unless a `'` stood before it."""
    bare = text.lstrip("'")
    return bare[:1] in tuple("=+-@\t\r") and len(bare) > 1 and parse_number(bare) is None
