"""Numbers, exactly as they are written."""

import math
import re
import unicodedata
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction

#: A float stands for the decimal that it prints as. Compare `Decimal(str(n))`, never the types.
Number = int | float | Decimal

# The lengths keep every number within what `int` and `str` convert, and arithmetic on it quick.
_NUMBER = re.compile(r"[+-]?(\d{1,999}(\.\d{0,999})?|\.\d{1,999})([eE][+-]?\d{1,4})?", re.ASCII)
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}", re.ASCII)
#: From here on, Python prints a whole float with an exponent.
LONG_FLOAT = 1e16
#: Arithmetic that never rounds.
EXACT = Context(prec=MAX_PREC)


def parse_number(text: str) -> Number | None:
    """The number that text spells, as a `Decimal` only if no int or float prints as it.

    `1,234` could be two numbers, so it is none.
    """
    if not _NUMBER.fullmatch(text):
        text = _in_ascii(text)
        if not _NUMBER.fullmatch(text):
            return None
    if text.lstrip("+-").isdigit():
        return int(text)
    number = float(text)
    # A float keeps any 15 digits that are not scaled out of its range, so most need no check.
    is_short = len(text) <= 15 and "e" not in text.lower()
    if is_short or repr(number) == text or Decimal(repr(number)) == Decimal(text):
        return int(number) if number.is_integer() and abs(number) < LONG_FLOAT else number
    exact = Decimal(text).normalize(EXACT)
    return int(exact) if math.isfinite(number) and exact == exact.to_integral_value() else exact


def _in_ascii(text: str) -> str:
    """Wide digits, the minus sign and a decimal comma, as a program would write them."""
    if not text.isascii():
        # NFKC would flatten `10²` to 102.
        if any(c.isnumeric() and not c.isdecimal() for c in text):
            return text
        text = unicodedata.normalize("NFKC", text).replace("−", "-")
    if _DECIMAL_COMMA.fullmatch(text) and not _THOUSANDS.fullmatch(text):
        return text.replace(",", ".")
    return text


def decimal_between(low: Decimal, high: Decimal) -> Decimal:
    """The middle of two numbers, rounded to the fewest decimals that keep it strictly inside."""
    middle = (Fraction(low) + Fraction(high)) / 2
    # Rounding to a place well above the gap's size is no use, so start just above it.
    places = max(0, -EXACT.subtract(high, low).adjusted() - 1)
    while True:
        rounded = Decimal(round(middle * 10**places)).scaleb(-places, EXACT)
        if low < rounded < high:
            return rounded
        places += 1
