"""What the commands that read a table share."""

import io
import json
import os
import sys
from argparse import Namespace
from dataclasses import fields
from itertools import count
from pathlib import Path
from typing import Any, Protocol

from csp_vs.cli.status import remark, until_pipe_closes
from csp_vs.errors import InputError
from csp_vs.formats.models.loading import is_json
from csp_vs.formats.options import Options
from csp_vs.formats.reader import read, read_before_instances
from csp_vs.formats.source import Source
from csp_vs.model.origin import origin_of
from csp_vs.model.problem import Problem
from csp_vs.runtime.files import is_open_as, path_of


def reading_options(args: Namespace) -> dict[str, Any]:
    return {field.name: getattr(args, field.name) for field in fields(Options)}


_INPUTS = ("data", "schema", "claim", "instances", "pool", "test")
#: Endings that promise a format. Others, such as `.txt`, promise none.
_FORMAT_SUFFIXES = {
    *(".json", ".csv", ".tsv", ".xls", ".xlsx", ".ods", ".arff", ".parquet", ".sql", ".db"),
    *(".tex", ".py", ".dot", ".cnf", ".svg", ".png", ".jpg", ".pdf", ".htm", ".html", ".md"),
    *(".xml", ".yml", ".yaml", ".toml", ".pkl", ".gz", ".zip"),
}


def _protect(inputs: list[str], out: str) -> None:
    """Refuse an `--out` that is one of the inputs, by any name or route."""
    for path in inputs:
        if path != "-":
            same = os.path.exists(path) and os.path.samefile(path, out)
        elif not (same := is_open_as(out, 0)):
            # Only its content shows which file a pipe was fed from.
            data = Source.open(path).data
            sys.stdin = io.TextIOWrapper(io.BytesIO(data))
            same = os.path.getsize(out) == len(data) > 0 and Path(out).read_bytes() == data
        if same:
            name = "the file on standard input" if path == "-" else f"the input {path}"
            raise InputError(f"--out would overwrite {name}")


def open_data(args: Namespace) -> Source:
    """DATA, read once because it may be a pipe, after `--out` is checked against every input."""
    inputs = [path for name in _INPUTS if (path := getattr(args, name, None))]
    if inputs.count("-") > 1:
        raise InputError("only one file can be standard input")
    out = getattr(args, "out", None)
    if out is not None and path_of(out).is_file():
        _protect(inputs, out)
    return Source.open(args.data, args.encoding)


def require_table(source: Source) -> Source:
    if is_json(source):
        raise InputError(
            f"{source.name} is JSON, not a table: only `predict` and `export` take a saved model"
        )
    return source


def require_suffix(out: str | None, own: str, written: str) -> None:
    """Refuse an `--out` whose name promises a format other than the one that is written."""
    suffix = Path(out or "").suffix.lower()
    if suffix in _FORMAT_SUFFIXES and suffix != own:
        raise InputError(f"--out writes {written}, not {suffix}: name the file {own}")


def read_problem(args: Namespace, source: Source | None = None) -> Problem:
    source = require_table(source or open_data(args))
    has_instances = any(getattr(args, name, None) for name in ("instances", "pool"))
    reader = read_before_instances if has_instances else read
    problem = reader(source, **reading_options(args))
    for note in origin_of(problem).notes:
        remark(note)
    return problem


class Answer(Protocol):
    def to_json(self) -> Any: ...


def show(args: Namespace, answer: Answer) -> None:
    with until_pipe_closes():
        print(json.dumps(answer.to_json()) if args.json else answer)


def unused_name(args: Namespace, ending: str) -> Path:
    """A file name in the current folder, made from the data's, that nothing has yet."""
    stem = "stdin" if args.data == "-" else Path(args.data).stem
    names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}{ending}") for n in count(1))
    return next(name for name in names if not name.exists())
