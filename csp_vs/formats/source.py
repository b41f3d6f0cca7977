"""The bytes of a file or of standard input, and their text."""

import hashlib
import io
import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass
from functools import cached_property
from threading import Thread
from typing import IO, TypeVar

from csp_vs.errors import InputError
from csp_vs.model.origin import InputFile
from csp_vs.runtime import limits
from csp_vs.runtime.budget import check_time, seconds_left
from csp_vs.text.messages import mention, printable

T = TypeVar("T")
#: How many bytes or characters are taken between two checks of the time.
_BLOCK = 1 << 18
#: Lines are split off this many characters at a time, since many callers want only the first.
_LINES_BLOCK = 1 << 13


@dataclass
class Source:
    name: str
    data: bytes
    encoding: str | None = None

    @classmethod
    def open(cls, path: str | os.PathLike[str], encoding: str | None = None) -> "Source":
        """`-` is standard input."""
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"{mention(path)} is not a path")
        target = os.fspath(path)
        name = "standard input" if target == "-" else printable(target)
        try:
            data = within_time(lambda: _read_bytes(target, name))
        except OSError as error:
            raise InputError(f"cannot read {name}: {error.strerror}") from None
        return cls(name, data, encoding)

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.name)[1].lower()

    @property
    def file(self) -> InputFile:
        return InputFile(os.path.basename(self.name), hashlib.sha256(self.data).hexdigest())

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
        text, start, number = self.text, 0, 0
        while start < len(text):
            check_time()
            end = text.find("\n", start + _LINES_BLOCK)
            end = len(text) if end < 0 else end
            for line in map(str.strip, text[start:end].split("\n")):
                number += 1
                if line:
                    yield number, line
            start = end + 1


def _read_bytes(path: str, name: str) -> bytes:
    if path != "-":
        if "\0" in path:
            raise InputError(f"cannot read {name}: a path cannot hold a null character")
        with open(path, "rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            limits.require_at_most(size, limits.FILE_BYTES, f"bytes in {name}")
            return _read_to_end(file, name)
    if sys.stdin is None:
        raise InputError("standard input is closed")
    stream = sys.stdin.buffer
    if seconds_left() < math.inf:
        # Python aborts at exit if a thread that we gave up on still holds the buffer's lock.
        stream = getattr(stream, "raw", stream)
    return _read_to_end(stream, name)


def _read_to_end(stream: IO[bytes], name: str) -> bytes:
    """A pipe or a device does not tell its size, so the limit is checked as the bytes come."""
    data = io.BytesIO()
    while block := stream.read(_BLOCK):
        check_time()
        data.write(block)
        limits.require_at_most(data.tell(), limits.FILE_BYTES, f"bytes in {name}")
    return data.getvalue()


def within_time(work: Callable[[], T]) -> T:
    """Wait for work that can block without checking the time, but no longer than the budget."""
    if seconds_left() == math.inf:
        return work()
    from concurrent.futures import Future, wait

    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    # An executor would wait at exit for a thread that is still blocked. A daemon is left behind.
    Thread(target=copy_context().run, args=(run,), daemon=True).start()
    while not outcome.done():
        check_time()
        wait([outcome], timeout=min(seconds_left(), 1))
    return outcome.result()


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a place in front of any input error raised inside."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None
