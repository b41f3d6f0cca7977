"""Writing a file or a folder whole or not at all."""

import errno
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from csp_vs.errors import InputError
from csp_vs.text.messages import mention, printable

Location = str | os.PathLike[str]


def path_of(location: object) -> Path:
    if not isinstance(location, str | os.PathLike) or not os.fspath(location):
        raise InputError(f"expected the name of a file or folder, not {mention(location)}")
    return Path(location)


def is_open_as(path: Location, descriptor: int) -> bool:
    """Whether a standard stream, given by its number, is this very file."""
    try:
        return os.path.samestat(os.stat(path), os.fstat(descriptor))
    except OSError:
        return False


@contextmanager
def writing(path: Location) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {printable(str(path))}: {error.strerror}") from None


def require_unused(path: Path, what: str, folder: bool) -> None:
    """An empty file or folder may be replaced, since nothing is lost."""
    if path.exists():
        is_like = path.is_dir() if folder else path.is_file()
        if not is_like or (any(path.iterdir()) if folder else path.stat().st_size):
            needed = "a new folder" if folder else "a new file"
            raise InputError(f"{printable(str(path))} exists: {what} needs {needed}")


@contextmanager
def staged(path: Location, *, folder: bool = False) -> Iterator[Path]:
    """A new file or folder beside `path`. It becomes `path` only if the block finishes.

    It has the mode of what it will replace from the start, so private data is never on show.
    """
    final = Path(os.path.realpath(path_of(path)))
    draft = final.parent / f".csp-vs-{secrets.token_hex(4)}.part"
    try:
        with writing(path):
            if final.exists() and not os.access(final, os.W_OK):
                raise OSError(errno.EACCES, os.strerror(errno.EACCES))
            if folder:
                draft.mkdir()
            else:
                draft.touch(exist_ok=False)
            if final.exists():
                draft.chmod(stat.S_IMODE(final.stat().st_mode))
            yield draft
            draft.replace(final)
    finally:
        if os.path.isdir(draft):
            shutil.rmtree(draft)
        elif os.path.exists(draft):
            draft.unlink()


@contextmanager
def opened(path: Location) -> Iterator[IO[bytes]]:
    """A file is replaced when the block finishes. A pipe or a device is written through."""
    # A name such as /dev/stdout may lead to an ordinary file, which the shell has open.
    stream = next((number for number in (1, 2) if is_open_as(path_of(path), number)), None)
    if stream is not None or (os.path.exists(path) and not os.path.isfile(path)):
        with writing(path), open(path if stream is None else os.dup(stream), "wb") as file:
            yield file
    else:
        with staged(path) as draft, open(draft, "wb") as file:
            yield file


def write_text(path: Location, pieces: Iterable[str]) -> None:
    with opened(path) as file:
        file.writelines(piece.encode() for piece in pieces)
