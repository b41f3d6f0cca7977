"""The words, quotes and dates of ARFF, as Weka reads them."""

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache

from csp_vs.errors import InputError
from csp_vs.text.messages import mention

# No alternative can backtrack, so a line takes time in proportion to its length. Commas and
# blanks match nothing, and so separate tokens. The lone quote is one that is never closed.
_TOKEN = re.compile(
    r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|['"].*|%.*|[{}]|[^\x00- ,{}%]++|(?<=,) *+(?=,)"""
)
_CLOSED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|[0-3][0-7]{2}|[0-7]{1,2}|.)")
_CONTROLS = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}

_DATE_PART = re.compile(r"'((?:[^']|'')*+)'|([A-Za-z])\2*|.")
#: From Java's SimpleDateFormat to strptime. A single letter stands for a run of any length.
_DATE_FIELDS = {
    "yy": "%y",
    "y": "%Y",
    "MMMM": "%B",
    "MMM": "%b",
    "M": "%m",
    "d": "%d",
    "D": "%j",
    "EEEE": "%A",
    "E": "%a",
    "H": "%H",
    "h": "%I",
    "a": "%p",
    "m": "%M",
    "s": "%S",
    "SSS": "%f",
    "Z": "%z",
    "X": "%z",
    "z": "%z",
}


def tokens(line: str) -> list[str]:
    """A line's words and braces, without its comment. Quoted words keep their quotes.

    The gap between two commas is an empty token.
    """
    found: list[str] = _TOKEN.findall(line)
    last = found[-1] if found else ""
    if last.startswith("%"):
        found.pop()
    elif last.startswith(("'", '"')) and not _CLOSED.fullmatch(last):
        raise InputError(f"a quote is not closed in {mention(last)}")
    return [token.strip(" ") for token in found]


def unquoted(token: str) -> str:
    if not token.startswith(("'", '"')):
        return token
    if "\\" not in token:
        return token[1:-1]
    text = _ESCAPE.sub(_escaped_character, token[1:-1])
    # Java escapes a character beyond 16 bits as two halves, which this joins.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _escaped_character(escape: re.Match[str]) -> str:
    code = escape[1]
    if code[0] in "01234567":
        return chr(int(code, 8))
    if len(code) > 1:
        return chr(int(code[1:], 16))
    return _CONTROLS.get(code, code)


def date_reader(java_format: str | None) -> Callable[[str], str]:
    """A function from a date in this format, or in ISO 8601 if there is none, to ISO text."""
    pattern = None if java_format is None else _strptime_pattern(java_format)

    @cache
    def iso_text(text: str) -> str:
        try:
            moment = datetime.strptime(text, pattern) if pattern else datetime.fromisoformat(text)
            if moment.tzinfo is not None:
                moment = moment.astimezone(UTC).replace(tzinfo=None)
        except (ValueError, OverflowError, re.error):
            expected = java_format or "yyyy-MM-dd'T'HH:mm:ss"
            raise InputError(f"{mention(text)} is not a date like {mention(expected)}") from None
        return moment.isoformat().removesuffix("T00:00:00")

    return iso_text


def _strptime_pattern(java_format: str) -> str:
    pattern = []
    for part in _DATE_PART.finditer(java_format):
        text, quoted, letter = part[0], part[1], part[2]
        if letter:
            field = _DATE_FIELDS.get(text) or _DATE_FIELDS.get(letter)
            if field is None:
                raise InputError(f"the date field {mention(text)} is not supported")
            pattern.append(field)
        else:
            literal = quoted.replace("''", "'") if quoted else text[0]
            pattern.append(literal.replace("%", "%%"))
    return "".join(pattern)
