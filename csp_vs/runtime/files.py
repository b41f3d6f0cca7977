"""Writing a file or a folder whole or not at all."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from csp_vs.model.errors import InputError
from csp_vs.model.text import printable

Location = str | os.PathLike[str]


@contextmanager
def writing(path: Location) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot write {printable(str(path))}: {error.strerror}") from None


@contextmanager
def staged(path: Location) -> Iterator[Path]:
    """A place beside `path` to write at. It becomes `path` only if the block finishes."""
    final = Path(os.path.realpath(path))
    draft = final.parent / f".{final.name}.{os.getpid()}.part"
    try:
        with writing(path):
            yield draft
            draft.replace(final)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft)
        elif draft.exists():
            draft.unlink()


def write_text(path: Location, pieces: Iterable[str]) -> None:
    def fill(target: Location) -> None:
        with open(target, "w", encoding="utf-8", newline="") as file:
            file.writelines(pieces)

    # A pipe or a device must be written to, not replaced.
    if os.path.exists(path) and not os.path.isfile(path):
        with writing(path):
            fill(path)
    else:
        with staged(path) as draft:
            fill(draft)
