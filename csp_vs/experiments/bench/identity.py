"""What a contestant is made of, so that a change to it makes its tasks new."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import PathFinder
from importlib.metadata import entry_points
from itertools import pairwise
from pathlib import Path

from csp_vs.experiments.bench.contestants import Contestant
from csp_vs.experiments.bench.environment import library_versions
from csp_vs.experiments.validation.estimators import EstimatorLearner
from csp_vs.representations import ENTRY_POINT_GROUP

_PACKAGE = str(Path(__file__).parents[2])
_OUR_NAME = re.compile(rb"csp[-_]vs")
#: A script that runs our code says so within this many bytes.
_SCRIPT_BYTES = 1 << 16
#: A file that a shell is told to write is no part of the program.
_REDIRECTION = re.compile(r">+\s*\S+")


def fingerprint(contestant: Contestant) -> list[str]:
    """The hash of each file that it runs or names, and the libraries that Python would use."""
    if contestant.command:
        files = [file for words in contestant.commands().values() for file in _named_by(words)]
        texts = [*map(os.fsencode, contestant.words), *map(_head, files)]
        is_ours = any(map(_OUR_NAME.search, texts))
    elif isinstance(contestant.learner, EstimatorLearner):
        files, is_ours = _module(contestant.learner.path.partition(":")[0]), True
    else:
        plugins = entry_points(group=ENTRY_POINT_GROUP, name=contestant.run)
        files, is_ours = [file for plugin in plugins for file in _module(plugin.module)], True
    if is_ours:
        files += _sources([_PACKAGE])
    uses_python = is_ours or "{python}" in contestant.words
    return [*map(_hash, files), str(library_versions()) if uses_python else ""]


def _named_by(command: list[str]) -> Iterator[Path]:
    program = sys.executable if command[0] == "{python}" else shutil.which(command[0])
    names = [program or ""]
    for word in command[1:]:
        # A path may be a whole word, the value of an option, or part of a shell's command line.
        parts = [word, *_REDIRECTION.sub("", word).split()]
        names += [name.strip("'\";") for part in parts for name in (part, part.partition("=")[2])]
    readable = (name for name in names if os.path.isfile(name) and os.access(name, os.R_OK))
    yield from map(Path, dict.fromkeys(readable))
    for option, name in pairwise(command):
        if option == "-m":
            yield from _module(name)


def _module(name: str) -> list[Path]:
    """The source of a Python module, with all of its package. Nothing is imported."""
    spec = PathFinder.find_spec(name.partition(".")[0], [os.getcwd(), *sys.path])
    if spec is None:
        return []
    if spec.submodule_search_locations:
        return _sources(spec.submodule_search_locations)
    return [Path(spec.origin)] if spec.origin else []


def _sources(folders: Iterable[str]) -> list[Path]:
    return [file for folder in folders for file in sorted(Path(folder).rglob("*.py"))]


def _head(path: Path) -> bytes:
    with open(path, "rb") as file:
        return file.read(_SCRIPT_BYTES)


def _hash(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
