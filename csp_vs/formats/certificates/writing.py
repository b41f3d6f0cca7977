"""Writing the files of a certificate, to a folder or a zip file alike."""

import gzip
import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from csp_vs.formats.certificates import CHECKSUMS, CONTENTS
from csp_vs.formats.certificates.archive import checksum_line
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.files import require_unused, staged

#: Higher levels take several times as long, and save about a fifth.
_GZIP_LEVEL = 1
#: The Unix mode of a file that all may read, where a zip file keeps it.
_READABLE = 0o100644 << 16


def compressed(content: bytes) -> bytes:
    """Such pieces, set end to end, are one gzip file."""
    return gzip.compress(content, _GZIP_LEVEL, mtime=0)


class ArchiveWriter:
    """Files are written one at a time."""

    def __init__(self, create: Callable[[str], IO[bytes]]) -> None:
        self._create = create
        self._digests: dict[str, str] = {}

    @contextmanager
    def stream(self, name: str) -> Iterator[Callable[[bytes], None]]:
        """Gives a function that adds to the file."""
        digest = hashlib.sha256()
        with self._create(name) as file:

            def write(content: bytes) -> None:
                check_time()
                digest.update(content)
                file.write(content)

            yield write
        self._digests[name] = digest.hexdigest()

    def write_json(self, name: str, data: Any, indent: int | None = None) -> None:
        with self.stream(name) as write:
            write(f"{json.dumps(data, indent=indent)}\n".encode())

    def write_gzip(self, name: str, blocks: Iterable[bytes]) -> None:
        with self.stream(name) as write:
            for block in blocks:
                write(compressed(block))

    def write_checksums(self) -> None:
        with self._create(CHECKSUMS) as file:
            file.writelines(checksum_line(name, self._digests[name]).encode() for name in CONTENTS)


@contextmanager
def new_archive(path: Path) -> Iterator[ArchiveWriter]:
    """One file if the name ends in `.zip`, or else a folder. It appears if the block finishes."""
    is_zip = path.suffix.lower() == ".zip"
    require_unused(path, "a certificate", folder=not is_zip)
    with staged(path, folder=not is_zip) as draft:
        if is_zip:
            with ZipFile(draft, "w") as zipped:
                yield ArchiveWriter(lambda name: zipped.open(_entry(name), "w", force_zip64=True))
        else:
            yield ArchiveWriter(lambda name: (draft / name).open("wb"))


def _entry(name: str) -> ZipInfo:
    entry = ZipInfo(name)
    entry.compress_type = ZIP_STORED if name.endswith(".gz") else ZIP_DEFLATED
    entry.external_attr = _READABLE
    return entry
