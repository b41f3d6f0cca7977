"""The way in: choose a file's format, and read examples or instances from it."""

import importlib
import os
import pkgutil
from dataclasses import fields, replace
from typing import Any, Protocol, cast

from csp_vs.formats import files
from csp_vs.formats.examples import read_examples
from csp_vs.formats.frames import grid_of
from csp_vs.formats.grid import Grid
from csp_vs.formats.instances import encode_instances
from csp_vs.formats.options import Options
from csp_vs.formats.source import Source, located
from csp_vs.model.bits import Ints
from csp_vs.model.errors import InputError
from csp_vs.model.kinds import kind_named
from csp_vs.model.problem import Problem
from csp_vs.model.text import mention


class Format(Protocol):
    """A module in `csp_vs/formats/files/`. Its name is what `--format` takes."""

    #: Formats are asked in ascending order whether they recognise a file.
    ORDER: int

    def recognises(self, source: Source, options: Options) -> bool: ...

    def read(self, source: Source, options: Options) -> Grid | Problem: ...


FORMATS = {
    module.name: cast(Format, importlib.import_module(f"{files.__name__}.{module.name}"))
    for module in pkgutil.iter_modules(files.__path__)
}
_ALIASES = {"csv": "delimited", "tsv": "delimited"}


def read(data: Any, **options: Any) -> Problem:
    """A problem from a path, `-` for standard input, a DataFrame or a list of rows.

    The keywords are the fields of `Options`, which `docs/input.md` describes.
    """
    for unknown in sorted(options.keys() - {field.name for field in fields(Options)}):
        raise InputError(f"{mention(unknown)} is not an option of read()")
    chosen = Options(**options)
    if chosen.kind is not None:
        kind_named(chosen.kind)
    _ = chosen.declared  # A fault in the schema is reported under the schema's name.
    if not isinstance(data, str | os.PathLike):
        return read_examples(grid_of(data), chosen)
    source = Source.open(data, chosen.encoding)
    with located(source.name):
        found = _parse(source, chosen)
        problem = found if isinstance(found, Problem) else read_examples(found, chosen)
    first, *others = problem.notes or ("no rows",)
    return replace(problem, notes=(f"{source.name}: {first}", *others))


def read_instances(data: Any, problem: Problem, encoding: str | None = None) -> Ints:
    """Encoded instances from the same kinds of source."""
    if not isinstance(data, str | os.PathLike):
        return encode_instances(grid_of(data), problem)
    source = Source.open(data, encoding)
    with located(source.name):
        found = _parse(source, Options(header=False))
        assert isinstance(found, Grid), "only a hypergraph is no grid, and none is recognised here"
        return encode_instances(found, problem)


def _parse(source: Source, options: Options) -> Grid | Problem:
    if options.format is None:
        ordered = sorted(FORMATS.values(), key=lambda format: format.ORDER)
        return next(f for f in ordered if f.recognises(source, options)).read(source, options)
    name = _ALIASES.get(options.format, options.format)
    if name not in FORMATS:
        raise InputError(f"unknown format {mention(name)}: choose from {', '.join(FORMATS)}")
    return FORMATS[name].read(source, options)
