"""What the commands that read a table share."""

import json
import os
from argparse import Namespace
from dataclasses import fields
from itertools import count
from pathlib import Path
from typing import Any, Protocol

from csp_vs.cli.status import remark
from csp_vs.formats.options import Options
from csp_vs.formats.reader import read
from csp_vs.model.errors import InputError
from csp_vs.model.problem import Problem


def reading_options(args: Namespace) -> dict[str, Any]:
    return {field.name: getattr(args, field.name) for field in fields(Options)}


def read_problem(args: Namespace) -> Problem:
    inputs = [
        getattr(args, name, None) for name in ("data", "schema", "claim", "instances", "pool")
    ]
    if inputs.count("-") > 1:
        raise InputError("only one file can be standard input")
    out = getattr(args, "out", None)
    if out and os.path.isfile(out):
        for path in filter(os.path.exists, filter(None, inputs)):
            if os.path.samefile(path, out):
                raise InputError(f"--out would overwrite the input {path}")
    problem = read(args.data, **reading_options(args))
    for note in problem.notes:
        remark(note)
    return problem


class Answer(Protocol):
    def to_json(self) -> Any: ...


def show(args: Namespace, answer: Answer) -> None:
    print(json.dumps(answer.to_json()) if args.json else answer)


def unused_name(args: Namespace, ending: str) -> Path:
    """A file name in the current folder, made from the data's, that nothing has yet."""
    stem = "stdin" if args.data == "-" else Path(args.data).stem
    names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}{ending}") for n in count(1))
    return next(name for name in names if not name.exists())
