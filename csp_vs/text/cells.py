"""The one place where a cell becomes text, and where two texts are one spelling."""

import math
import re
import unicodedata
from datetime import datetime, timedelta
from decimal import Decimal

import numpy as np

from csp_vs.errors import InputError
from csp_vs.text.dates import time_text
from csp_vs.text.messages import digits, mention
from csp_vs.text.numbers import EXACT, LONG_FLOAT, parse_number

_WHOLE_FLOAT = re.compile(r"-?\d+\.0+", re.ASCII)
#: A power, an index or a fraction after a digit. Flattened, it would spell another number.
_RAISED = re.compile(r"(?<=\d)([⁰¹²³⁴-⁹⁺⁻₀-₉¼-¾⅐-⅞]+)")
#: Known by name, since importing pandas would slow every start.
_NULL_TYPES = {"NoneType", "NAType", "NaTType", "MaskedConstant"}


def cell_text(cell: object) -> str:
    """A Python value as it would stand in a file. Every kind of null is empty.

    A float32 is the float that it widens to, because `tolist`, `iloc` and `row` all widen it.
    """
    if isinstance(cell, str):
        return trim(str(cell))
    if type(cell) is int:
        return digits(cell)
    if isinstance(cell, float | np.floating):
        return _float_text(float(cell))
    if type(cell).__name__ in _NULL_TYPES:
        return ""
    if isinstance(cell, np.datetime64 | np.timedelta64):
        return _numpy_time_text(cell)
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    if isinstance(cell, timedelta):
        nanoseconds = 1000 * (cell // timedelta(microseconds=1)) + getattr(cell, "nanoseconds", 0)
        return time_text(Decimal(nanoseconds).scaleb(-9, EXACT))
    if isinstance(cell, Decimal):
        number = parse_number(str(cell))
        return "" if cell.is_nan() else str(cell if number is None else number).lower()
    return trim(str(cell))


def plain_cell_text(cell: object) -> str:
    """`cell_text` for a cell of a row, where the text of bytes or a list would be a wrong value."""
    if isinstance(cell, bytes | bytearray):
        raise InputError(f"a cell must be a plain value, not bytes: decode {mention(cell)}")
    is_nested = hasattr(cell, "__len__") and not isinstance(cell, str)
    if is_nested and type(cell).__name__ not in _NULL_TYPES:
        raise InputError(f"a cell must be a plain value, not a {type(cell).__name__}")
    return cell_text(cell)


def _float_text(number: float) -> str:
    if math.isnan(number):
        return ""
    return str(int(number) if number.is_integer() and abs(number) < LONG_FLOAT else number)


def _numpy_time_text(cell: np.datetime64 | np.timedelta64) -> str:
    """As for the `datetime` or `timedelta` of the same value, which `item` may not give."""
    if np.isnat(cell):
        return ""
    if isinstance(cell, np.timedelta64):
        nanoseconds = int(cell.astype("timedelta64[ns]").astype(np.int64))
        return time_text(Decimal(nanoseconds).scaleb(-9, EXACT))
    rounded = cell.astype("datetime64[us]")
    if rounded == cell and isinstance(rounded.item(), datetime):
        return cell_text(rounded.item())
    return str(cell).replace("T", " ")


def trim(text: str) -> str:
    return text.strip().strip("\ufeff\u200b\0").strip()


def normal_form(text: str) -> str:
    """One spelling for texts that differ only in Unicode form, spacing, a last `.` or `.0`."""
    if not text.isascii():
        parts = _RAISED.split(text)
        parts[::2] = [unicodedata.normalize("NFKC", part) for part in parts[::2]]
        text = "".join(parts)
    text = " ".join(text.split())
    if text[-1:] == "." and text[-2:-1].isalpha():
        return text[:-1]
    return text.partition(".")[0] if _WHOLE_FLOAT.fullmatch(text) else text


def fold(text: str) -> str:
    """`normal_form`, with case ignored too."""
    return normal_form(text).casefold()
