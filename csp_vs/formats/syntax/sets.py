"""Families of sets, one set a line, whose elements are numbers or names."""

import json
import re
from collections.abc import Sequence, Sized
from itertools import count

import numpy as np

from csp_vs.errors import InputError
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.text.messages import mention

_SPACES = bytes.maketrans(b",\t", b"  ")
#: Any number of this many digits fits in 64 bits.
_LONGEST_NUMBER = 18
#: Numbers are read from this many bytes at a time, so that the arrays stay in the cache.
_BLOCK = 1 << 16
_NOT_A_NUMBER = re.compile(
    rf"(?<![^ ,\t\n])(?![0-9]{{1,{_LONGEST_NUMBER}}}(?![^ ,\t\n]))[^ ,\t\n]+"
)
_NAME = re.compile(r'(?<!\\)"(?:[^"\\]|\\.)*+"|#.*|[{}"]|[^\s,{}"#]+')
_EMPTY_SET = re.compile(r"(?m)^[ \t]*+(?:\{[ \t]*+\}|∅)[ \t]*+$")
_BRACED = re.compile(r"(?m)^[ \t]*+\{([^{}\n]*+)\}[ \t]*+$")


def parse_sets(text: str) -> tuple[Ints, Ints, int]:
    """Every number, the set that it is in, and how many sets there are.

    A set may stand in braces. `{}` is the empty set, and a blank line is no set.
    """
    if "#" in text:
        text = re.sub(r"(?m)#.*", "", text)
    empty_lines = []
    if "{" in text or "∅" in text:
        empty_lines = [at for at, line in enumerate(text.split("\n")) if _EMPTY_SET.match(line)]
        text = _BRACED.sub(r"\1", _EMPTY_SET.sub("", text))
    numbers, per_line = _numbers(text)
    is_set = per_line > 0
    is_set[empty_lines] = True
    per_set = per_line[is_set]
    return np.repeat(np.arange(len(per_set)), per_set), numbers, len(per_set)


def _numbers(text: str) -> tuple[Ints, Ints]:
    """The numbers, and how many each line has."""
    raw = text.encode(errors="replace").translate(_SPACES) + b"\n"
    if raw.translate(None, b"0123456789 \n"):
        raise _fault_in(text)
    blocks, start = [], 0
    while start < len(raw):
        check_time()
        stop = raw.find(b"\n", start + _BLOCK) + 1 or len(raw)
        blocks.append(_numbers_in_block(b" " + raw[start:stop], text))
        start = stop
    numbers, per_line = map(np.concatenate, zip(*blocks))
    return numbers, per_line


def _numbers_in_block(lines: bytes, text: str) -> tuple[Ints, Ints]:
    """All are read at once, a digit at a time from the last."""
    codes = np.frombuffer(lines, np.uint8)
    is_digit = codes >= ord("0")
    ends = np.flatnonzero(is_digit[:-1] > is_digit[1:])
    digits = codes - np.uint8(ord("0"))
    numbers, goes_on = digits[ends].astype(np.int64), np.ones(len(ends), np.bool_)
    for place in count(1):
        digit = digits.take(ends - place, mode="clip")
        goes_on &= digit < 10
        if not goes_on.any():
            break
        if place == _LONGEST_NUMBER:
            raise _fault_in(text)
        numbers += (digit * goes_on) * np.int64(10**place)
    line_ends = np.flatnonzero(codes == ord("\n"))
    return numbers, np.diff(np.searchsorted(ends, line_ends), prepend=0)


def _fault_in(text: str) -> InputError:
    fault = _NOT_A_NUMBER.search(text)
    assert fault is not None
    line = text.count("\n", 0, fault.start()) + 1
    return InputError(f"line {line}: {mention(fault.group())} is not a vertex number")


def words_of(line: str) -> list[str]:
    """A line's names and braces, without its comment. Quoted names keep their quotes."""
    if not any(sign in line for sign in '{}"#'):
        return line.replace(",", " ").split()  # The same words, without the slower pattern.
    return [word for word in _NAME.findall(line) if not word.startswith("#")]


def parse_named_sets(text: str) -> list[list[str]]:
    """Sets of names. A name may stand in double quotes, and must if it is a number.

    Numbers beside words are more often a header, a weight or a typo than two kinds of name.
    """
    sets = []
    for line, content in enumerate(text.split("\n"), 1):
        check_time()
        words = words_of(content)
        if not words:
            continue
        if words == ["∅"]:
            words = []
        elif words[0] == "{" and words[-1] == "}":
            words = words[1:-1]
        sets.append([_name(word, line) for word in words])
    return sets


def set_numbers(sets: Sequence[Sized]) -> Ints:
    """For each name of each set in turn, the number of its set."""
    return np.repeat(np.arange(len(sets)), np.array(list(map(len, sets)), np.int64))


def unquoted(word: str) -> str:
    try:
        return str(json.loads(word)) if word.startswith('"') else word
    except ValueError:
        raise InputError(f"{mention(word)} is not a name in quotes") from None


def _name(word: str, line: int) -> str:
    if word in ("{", "}"):
        raise InputError(f"line {line}: write one set a line, in one pair of braces or none")
    if word.startswith('"'):
        try:
            return unquoted(word)
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
    if word.isdecimal() or re.search(r"[;|\[\]]", word):
        raise InputError(
            f"line {line}: {mention(word)} is not a vertex name: separate vertices by spaces or"
            " commas, and use only numbers or only names, or put this one in double quotes"
        )
    return word
