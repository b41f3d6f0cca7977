"""A gzipped claim, as pieces of text. A list of members can unpack to far more than memory."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from itertools import chain

from csp_vs.errors import InputError
from csp_vs.formats.source import Source
from csp_vs.runtime import limits
from csp_vs.runtime.budget import check_time

_MAGIC = b"\x1f\x8b"
#: Bytes to unpack at a time. The first so many tell the encoding and the notation.
PIECE = 1 << 20


class ClaimText:
    """`head` is the start of the text. If it is not `is_whole`, read `pieces` or `whole` once."""

    def __init__(self, source: Source) -> None:
        self._rest: Iterator[str] = iter(())
        self.is_whole = True
        if source.data.startswith(_MAGIC):
            blocks = _unpacked(source.data)
            source = Source(source.name, next(blocks, b""))
            if second := next(blocks, b""):
                self._rest = _decoded(source.data, chain([second], blocks))
                self.head, self.is_whole = next(self._rest), False
                return
        self.head = source.text

    def pieces(self) -> Iterator[str]:
        return chain([self.head], self._rest)

    def whole(self) -> str:
        return self.head if self.is_whole else joined(self.pieces())

    def runs_of_lines(self) -> Iterator[str]:
        """The pieces, cut again so that no line is split."""
        unfinished = ""
        for piece in self.pieces():
            lines, newline, unfinished = (unfinished + piece).rpartition("\n")
            limits.require_at_most(len(unfinished), 64 * PIECE, "characters in a line")
            yield lines + newline
        yield unfinished


def joined(pieces: Iterator[str]) -> str:
    text = io.StringIO()
    for piece in pieces:
        text.write(piece)
        limits.require_at_most(text.tell(), limits.FILE_BYTES, "characters to hold as text")
    return text.getvalue()


def _unpacked(data: bytes) -> Iterator[bytes]:
    try:
        with gzip.open(io.BytesIO(data)) as file:
            while block := file.read(PIECE):
                check_time()
                yield block
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"this gzip file is damaged or cut short: {error}") from None


def _decoded(first: bytes, rest: Iterator[bytes]) -> Iterator[str]:
    """With every line ending as a newline."""
    import chardet

    encoding = chardet.detect(first, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
    # A start that is all ASCII says nothing about the rest.
    encoding = "utf-8" if encoding in (None, "ascii") else str(encoding)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    try:
        yield decoder.decode(first).removeprefix("\ufeff")
        yield from map(decoder.decode, rest)
        yield decoder.decode(b"", final=True)
    except UnicodeError:
        raise InputError(f"the text is not all in {encoding}: save it as UTF-8") from None
