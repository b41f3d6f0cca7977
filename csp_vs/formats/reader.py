"""The way in: choose a file's format, and read examples or instances from it."""

import importlib
import os
import pkgutil
from collections.abc import Collection
from dataclasses import replace
from typing import Any, Protocol, cast

from csp_vs.errors import InputError, TooLarge
from csp_vs.formats import edges, files
from csp_vs.formats.files import hypergraph
from csp_vs.formats.options import TABLE_OPTIONS, Options, flag, options_of
from csp_vs.formats.source import Source, located
from csp_vs.formats.tables.examples import read_examples
from csp_vs.formats.tables.frames import grid_of
from csp_vs.formats.tables.grid import Grid
from csp_vs.formats.tables.instances import Instances, match_instances
from csp_vs.model.origin import Reading, ReadProblem, origin_of, with_origin
from csp_vs.model.problem import Problem
from csp_vs.text.messages import mention
from csp_vs.text.spelling import Spelling


class Format(Protocol):
    """A module in `csp_vs/formats/files/`. Its name is what `--format` takes."""

    #: Formats are asked in ascending order whether they recognise a file.
    ORDER: int
    #: The options that it takes besides those that every format does. The others are refused.
    OPTIONS: frozenset[str]

    def recognises(self, source: Source, options: Options) -> bool: ...

    def read(self, source: Source, options: Options) -> Grid | Problem: ...


FORMATS = {
    module.name: cast(Format, importlib.import_module(f"{files.__name__}.{module.name}"))
    for module in pkgutil.iter_modules(files.__path__)
}
_FOR_EVERY_FORMAT = {"kind", "terms", "min_positives", "max_negatives"}
_ALIASES = {"csv": "delimited", "tsv": "delimited"}


def read(data: Any, **options: Any) -> ReadProblem:
    """A problem from a path, `-` for standard input, a DataFrame, or a list of rows or edges.

    The keywords are the fields of `Options`, which `docs/input.md` describes.
    """
    return _read(data, _checked(options))


def read_for_rules(data: Any, **options: Any) -> ReadProblem:
    """As `read`, with any number of classes. They are in the problem's `TableOrigin`."""
    checked = _checked(options)
    if checked.terms is not None:
        raise InputError("--terms does not apply to rules: --smallest rules finds the fewest")
    return _read(data, checked, for_rules=True)


def read_before_instances(data: Any, **options: Any) -> ReadProblem:
    """As `read`, for a command whose one `--encoding` also serves a file of instances."""
    return _read(data, _checked(options), has_instances=True)


def _checked(given: dict[str, Any]) -> Options:
    options = options_of(given, "read()")
    # These are looked up now, so that a fault in them is not reported under the data's name.
    _ = options.kind_class, options.declared
    return options


def _read(
    data: Any, options: Options, has_instances: bool = False, for_rules: bool = False
) -> ReadProblem:
    has_chosen_marks = options.missing is not None
    if not isinstance(data, str | os.PathLike | Source):
        problem = _read_memory(data, options, for_rules)
        return _as_read(with_origin(problem, has_chosen_marks=has_chosen_marks), None, options)
    source = data if isinstance(data, Source) else Source.open(data, options.encoding)
    with located(source.name):
        name = _format_of(source, options)
        passes_encoding_on = has_instances and options.encoding is not None and not _is_text(name)
        if passes_encoding_on:
            options = replace(options, encoding=None)
        problem = _read_file(source, name, options, for_rules)
    first, *others = origin_of(problem).notes or ("no rows",)
    problem = with_origin(
        problem,
        notes=(f"{source.name}: {first}", *others),
        has_chosen_marks=has_chosen_marks,
        has_unused_encoding=passes_encoding_on,
    )
    return _as_read(problem, source, options)


def _as_read(problem: ReadProblem, source: Source | None, options: Options) -> ReadProblem:
    """Note what a certificate records about the input."""
    reading = Reading(source.file if source else None, options.declared.file, options.to_json())
    object.__setattr__(problem, "reading", reading)
    return problem


def _is_text(format_name: str) -> bool:
    return "encoding" in FORMATS[format_name].OPTIONS


def _read_memory(data: Any, options: Options, for_rules: bool) -> Problem:
    if options.format == "hypergraph":
        _require_only(options, frozenset({"format"}), "a list of edges")
        return edges.problem_of(edges.in_memory(data), options)
    _require_only(options, TABLE_OPTIONS | {"header"}, "a table in memory")
    return read_examples(grid_of(data), options, for_rules)


def _read_file(source: Source, name: str, options: Options, for_rules: bool) -> Problem:
    _require_only(options, FORMATS[name].OPTIONS | {"format"}, f"the format {name}")
    found = FORMATS[name].read(source, options)
    if isinstance(found, Problem):
        return found
    if found.missing is not None:
        # The format's own rule takes the place of the usual `?`. The user's marks hold as well.
        options = replace(options, missing=(*(options.missing_marks or ()), *found.missing))
    try:
        return read_examples(found, options, for_rules)
    except InputError as error:
        is_guess = name == "delimited" and set(options.given) <= hypergraph.OPTIONS
        if is_guess and not isinstance(error, TooLarge) and found and _may_be_edges(source):
            raise InputError(
                f"{error} (if each line is an edge, use --format hypergraph)"
            ) from None
        raise


def _may_be_edges(source: Source) -> bool:
    return source.suffix in (".dat", ".hgr") or hypergraph.resembles(source)


def _require_only(options: Options, taken: frozenset[str], what: str) -> None:
    for name in options.given:
        if name not in taken | _FOR_EVERY_FORMAT:
            raise InputError(f"{flag(name)} does not apply to {what}")


def _format_of(source: Source, options: Options) -> str:
    if options.format is None:
        ordered = sorted(FORMATS, key=lambda name: FORMATS[name].ORDER)
        return next(name for name in ordered if FORMATS[name].recognises(source, options))
    name = _ALIASES.get(options.format, options.format)
    if name not in FORMATS:
        raise InputError(f"unknown format {mention(name)}: choose from {', '.join(FORMATS)}")
    return name


def read_instances(
    data: Any, problem: Problem, needed: Collection[int] | None, encoding: str | None = None
) -> Instances:
    """From the same kinds of source. Only the `needed` attributes, or all, must have a column."""
    if not isinstance(data, str | os.PathLike):
        return match_instances(grid_of(data), problem, needed)
    source = Source.open(data, encoding)
    with located(source.name):
        grid = _instance_grid(source, problem)
        return match_instances(grid, _with_marks_of(grid, problem), needed)


def _instance_grid(source: Source, problem: Problem) -> Grid:
    """The cells of a file of instances, to which the examples' `--missing` applies too."""
    marks = [mark for mark in problem.language.spelling.missing if mark not in ("", "?")]
    options = Options(header=False, missing=marks or None)
    name = _format_of(source, options)
    if origin_of(problem).has_unused_encoding and not _is_text(name):
        raise InputError(f"--encoding does not apply to the format {name}")
    grid = FORMATS[name].read(source, options)
    assert isinstance(grid, Grid), "only a hypergraph is no grid, and none is recognised here"
    return grid


def _with_marks_of(grid: Grid, problem: Problem) -> Problem:
    """The problem, with `?` meaning what it means in this file of instances."""
    spelling = problem.language.spelling
    if grid.missing is not None:
        # The format has its own rule for `?`. The examples' other marks hold as well.
        marks = (*(mark for mark in spelling.missing if mark != "?"), *grid.missing)
    elif any(spelling.missing) or origin_of(problem).has_chosen_marks:
        return problem
    else:
        # Only the examples' format made `?` a value, as ARFF does in quotes. Here it is a mark.
        marks = Spelling().missing
    language = replace(problem.language, spelling=replace(spelling, missing=marks))
    return replace(problem, language=language)
