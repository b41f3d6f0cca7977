"""A JSON object read from pieces of text, of which only the current few are held."""

import json
import re
from array import array
from collections.abc import Iterator
from typing import Any

from csp_vs.errors import InputError
from csp_vs.runtime import limits
from csp_vs.text.messages import mention

#: The keys and indices that lead to a value.
Path = tuple[str | int, ...]
_NOT_SPACE = re.compile(r"[^ \t\n]")
#: No member comes near this length, so a value that is still unfinished then is an error.
_LONGEST_VALUE = 1 << 26
#: A value that ends or fails this near the end of the text held may only be cut off.
_MARGIN = 8


class JsonStream:
    """The lists in the outer object are read an item at a time, and other values whole."""

    def __init__(self, pieces: Iterator[str], decoder: json.JSONDecoder) -> None:
        self._pieces, self._decoder = pieces, decoder
        self._text, self._at = "", 0
        self.line = 1
        #: For each list that was read, the line of each item.
        self._lines: dict[Path, array[int]] = {}

    def fields(self) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for _ in self._items("{", "}"):
            key = self._value()
            if not isinstance(key, str) or key in fields:
                raise InputError(f"line {self.line}: {mention(key)} is no key, or comes twice")
            self._take(":")
            fields[key] = self._list((key,)) if self._peek() == "[" else self._value()
        return fields

    def locate(self, path: Path) -> int | None:
        lines, index = self._lines.get(path[:-1]), path[-1]
        return lines[index] if lines and isinstance(index, int) else None

    def rest(self) -> Iterator[str]:
        yield self._text[self._at :]
        yield from self._pieces

    def _list(self, path: Path) -> list[Any]:
        items: list[Any] = []
        lines = self._lines[path] = array("q")
        for _ in self._items("[", "]"):
            is_factor = self._peek() == "[" and path == ("G_factors",)
            lines.append(self.line)
            items.append(self._list((*path, len(items))) if is_factor else self._value())
            limits.require_at_most(len(items), limits.LISTED_MEMBERS, "members in a list")
        return items

    def _items(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each item between the brackets."""
        self._take(opening)
        if self._peek() != closing:
            yield
            while self._peek() == ",":
                self._at += 1
                yield
        self._take(closing)

    def _take(self, mark: str) -> None:
        if self._peek() != mark:
            raise InputError(f"line {self.line}: this is not valid JSON: expected `{mark}`")
        self._at += 1

    def _peek(self) -> str:
        """The next character that is not a space, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._text, self._at)):
            self._advance(len(self._text))
            if not self._read_more():
                return ""
        self._advance(found.start())
        return found[0]

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = self._decoder.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                is_cut = len(self._text) - error.pos < _MARGIN or "Unterminated" in error.msg
                if not (is_cut and self._read_more()):
                    raise self._invalid(error.msg) from None
            except RecursionError:
                raise self._invalid("it is nested too deeply") from None
            else:
                if len(self._text) - end >= _MARGIN or not self._read_more():
                    self._advance(end)
                    return value

    def _invalid(self, cause: str) -> InputError:
        return InputError(f"line {self.line}: this is not valid JSON: {cause}")

    def _advance(self, position: int) -> None:
        self.line += self._text.count("\n", self._at, position)
        self._at = position

    def _read_more(self) -> bool:
        piece = next(self._pieces, None)
        if piece is None:
            return False
        self._text, self._at = self._text[self._at :] + piece, 0
        limits.require_at_most(len(self._text), _LONGEST_VALUE, "characters in one JSON value")
        return True
