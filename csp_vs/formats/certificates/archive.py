"""Reading the files of a certificate, from a folder or a zip file alike."""

import gzip
import hashlib
import json
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

from csp_vs.errors import BadCertificate, InputError, TooLarge
from csp_vs.formats.certificates import CHECKSUMS, CLAIM, CONTENTS, MANIFEST, PARTITION, PROBLEM
from csp_vs.runtime import limits
from csp_vs.runtime.budget import check_time
from csp_vs.text.messages import printable

#: Bytes between two looks at the clock.
_BLOCK = 1 << 20
#: What the standard library raises for a damaged or encrypted zip or gzip file.
_DAMAGE = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, lzma.LZMAError, zlib.error)
#: Every format has these. With one lost it is a damaged certificate, and with more it is none.
_LANDMARKS = (MANIFEST, PROBLEM, CLAIM, PARTITION)


class Archive:
    """A missing, damaged or malformed file raises `BadCertificate`."""

    def __init__(self, path: Path, zipped: ZipFile | None = None) -> None:
        self._path, self._zipped = path, zipped
        self._prefix = ""
        if zipped is not None:
            names = zipped.namelist()
            if len(set(names)) < len(names):
                raise InputError(f"{printable(str(path))} holds two files of one name")
            self._names = set(names)
            # Zipping a certificate's folder puts the folder's name before each of its files.
            inner = [name for name in names if name.endswith(f"/{PARTITION}")]
            if PARTITION not in self._names and len(inner) == 1:
                self._prefix = inner[0].removesuffix(PARTITION)

    def has(self, name: str) -> bool:
        if self._zipped is None:
            return (self._path / name).is_file()
        return self._prefix + name in self._names

    def size(self, name: str) -> int:
        if self._zipped is None:
            return (self._path / name).stat().st_size
        return self._zipped.getinfo(self._prefix + name).file_size

    def _open(self, name: str) -> IO[bytes]:
        if not self.has(name):
            raise BadCertificate(f"{name} is missing")
        if self._zipped is not None:
            return self._zipped.open(self._prefix + name)
        try:
            return open(self._path / name, "rb")
        except OSError as error:
            raise _unreadable(self._path / name, error) from None

    def blocks(self, name: str, gunzip: bool = False) -> Iterator[bytes]:
        try:
            with self._open(name) as file:
                stream = gzip.GzipFile(fileobj=file, mode="rb") if gunzip else file
                while block := stream.read(_BLOCK):
                    check_time()
                    yield block
        except InputError:
            raise
        except _DAMAGE as error:
            raise BadCertificate(f"{name} is damaged: {str(error) or 'it is cut short'}") from None

    def text(self, name: str) -> bytes:
        """Line ends do not count, since version control may have changed them."""
        content = bytearray()
        for block in self.blocks(name):
            content += block
            limits.require_at_most(len(content), limits.FILE_BYTES, f"bytes in {name}")
        return bytes(content).replace(b"\r\n", b"\n")

    def json(self, name: str, shape: dict[str, Any]) -> Any:
        """A JSON file, which must have this shape."""
        content = self.text(name)
        try:
            data = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise BadCertificate(f"{name} is not JSON: {error}") from None
        if not has_shape(data, shape):
            raise BadCertificate(f"{name} is malformed")
        return data

    def require_intact(self) -> None:
        """This finds accidents. A forger can write new checksums, and so no proof rests on them."""
        listed = self.text(CHECKSUMS)
        lines = [checksum_line(name, self._digest(name)).encode() for name in CONTENTS]
        for name, line in zip(CONTENTS, lines):
            if line not in listed:
                raise BadCertificate(f"{name} does not match {CHECKSUMS}: one has been changed")
        if listed != b"".join(lines):
            raise BadCertificate(f"{CHECKSUMS} is malformed")

    def _digest(self, name: str) -> str:
        digest = hashlib.sha256()
        for block in [self.text(name)] if name.endswith(".json") else self.blocks(name):
            digest.update(block)
        return digest.hexdigest()


def checksum_line(name: str, digest: str) -> str:
    """As `sha256sum` writes it."""
    return f"{digest}  {name}\n"


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """A path that holds no certificate at all is bad input."""
    if path.is_dir():
        yield _recognised(Archive(path), path)
    else:
        with _open_zip(path) as zipped:
            yield _recognised(Archive(path, zipped), path)


def _open_zip(path: Path) -> ZipFile:
    if not path.is_file():
        why = "it is neither a file nor a folder" if path.exists() else "it does not exist"
        raise _no_certificate(path, why)
    try:
        return ZipFile(path)
    except PermissionError as error:
        raise _unreadable(path, error) from None
    except _DAMAGE:
        raise _no_certificate(path, "it is neither a folder nor a whole zip file") from None


def _recognised(archive: Archive, path: Path) -> Archive:
    lacking = [name for name in _LANDMARKS if not archive.has(name)]
    if len(lacking) > 1:
        raise _no_certificate(path, f"it has no {lacking[0]}")
    return archive


def _no_certificate(path: Path, why: str) -> InputError:
    return InputError(f"{printable(str(path))} is not a certificate: {why}")


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"cannot read {printable(str(path))}: {error.strerror}")


def has_shape(data: Any, shape: Any) -> bool:
    """A shape is a type, a list of one shape, or a dict of the shapes of keys."""
    if isinstance(shape, dict):
        return isinstance(data, dict) and all(has_shape(data.get(k), shape[k]) for k in shape)
    if isinstance(shape, list):
        return isinstance(data, list) and all(has_shape(item, shape[0]) for item in data)
    return isinstance(data, shape)


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """Inside, bad input is a flaw of the certificate. Any other error is not a verdict."""
    try:
        yield
    except TooLarge:
        raise
    except InputError as error:
        raise BadCertificate(f"{name}: {error}") from None
