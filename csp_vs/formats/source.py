"""The bytes of a file or of standard input, and their text."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from csp_vs.model import limits
from csp_vs.model.errors import InputError
from csp_vs.model.text import printable


@dataclass
class Source:
    name: str
    data: bytes
    encoding: str | None = None

    @classmethod
    def open(cls, path: str | os.PathLike[str], encoding: str | None = None) -> "Source":
        """`-` is standard input."""
        name = os.fspath(path)
        try:
            if name == "-":
                name, data = "standard input", sys.stdin.buffer.read()
            else:
                with open(name, "rb") as file:
                    too_long = os.fstat(file.fileno()).st_size > limits.FILE_BYTES
                    if too_long:
                        raise limits.too_many(f"bytes in {name}", limits.FILE_BYTES)
                    data = file.read()
        except OSError as error:
            raise InputError(f"cannot read {printable(name)}: {error.strerror}") from None
        return cls(printable(name), data, encoding)

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.name)[1].lower()

    @cached_property
    def text(self) -> str:
        """With every line ending as a newline."""
        import chardet

        self.encoding = (
            self.encoding
            or chardet.detect(
                self.data, max_bytes=len(self.data) + 1, encoding_era=chardet.EncodingEra.MODERN_WEB
            )["encoding"]
        )
        if self.encoding is None:
            raise InputError("this is not text in a known encoding: name one with --encoding")
        try:
            text = self.data.decode(self.encoding)
        except (UnicodeError, LookupError) as error:
            raise InputError(f"{error}: name the right encoding with --encoding") from None
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, trimmed, with their numbers."""
        for number, line in enumerate(self.text.split("\n"), 1):
            if line.strip():
                yield number, line.strip()


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a place in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None
