"""From a grid to a problem: which columns are what, in the order that it is decided."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.options import Options
from csp_vs.formats.tables import layout
from csp_vs.formats.tables.classes import all_classes, two_classes
from csp_vs.formats.tables.columns import Columns
from csp_vs.formats.tables.domains import (
    decimal_advice,
    declared_kind,
    encode_columns,
    require_kind,
)
from csp_vs.formats.tables.grid import Grid
from csp_vs.formats.tables.header import find_columns
from csp_vs.formats.tables.ids import is_id, is_named_id
from csp_vs.formats.tables.labels import positive_rows, require_labels
from csp_vs.formats.tables.table_origin import TableOrigin
from csp_vs.formats.tables.target import find_target, target_advice
from csp_vs.model.language import Language
from csp_vs.model.origin import ReadProblem
from csp_vs.model.problem import Problem
from csp_vs.runtime.bits import Bools, Ints
from csp_vs.text.cells import fold
from csp_vs.text.numbers import parse_number


class _Labels(NamedTuple):
    is_positive: Bools
    classes: tuple[str, ...]
    note: str
    row_classes: Ints | None = None


def read_examples(grid: Grid, options: Options, for_rules: bool = False) -> Problem:
    """For rules, every class is read unless `--positive` names one, and every row is positive."""
    if options.id_column is not None:
        grid = replace(grid, has_id=options.id_column)
    grid = layout.trimmed(grid)
    if not grid.width or not (len(grid) or grid.names):
        return _without_table(options)
    columns, header_notes = find_columns(grid, options)
    target = find_target(columns)
    labels = _read_labels(columns, target, every_class=for_rules and options.positive is None)
    used = layout.used_columns(columns.names, columns.body)
    attributes, id_notes = _attribute_columns(columns, used, target, int(labels.is_positive.sum()))
    if for_rules:
        for at in _later_ids(columns, attributes):
            attributes.remove(at)
            id_notes.append(f"column {at + 1} is an id")

    columns = _with_every_name(columns, attributes, target)
    language, points, spelling_notes = encode_columns(columns, attributes)
    require_kind(language, options)
    names = dict(enumerate(columns.names)) | dict(zip(attributes, language.names))
    notes = [*grid.notes, *header_notes, *id_notes, labels.note, *spelling_notes]
    origin = TableOrigin(
        target=names[target],
        columns=tuple(names[at] for at in used),
        notes=(", ".join(notes), *decimal_advice(language)),
        classes=labels.classes,
        row_classes=labels.row_classes,
        spellings=_other_spellings(columns, attributes, language),
        has_decimal_commas=any("," in x and parse_number(x) is not None for x in grid.texts),
        fixed_kinds=_fixed_kinds(language, options),
        has_max_negatives=options.max_negatives is not None,
    )
    return ReadProblem(
        language, points, labels.is_positive, options.terms, options.tolerance, origin
    )


def _without_table(options: Options) -> Problem:
    """An empty file is a problem with no rows, if a schema gives its attributes."""
    if not options.declared.attributes:
        raise InputError("there is no table here: no header and no rows")
    about_columns = (options.target, options.positive, options.ignore or None)
    if options.header or options.id_column or any(given is not None for given in about_columns):
        raise InputError(
            "there is no table here, so --target, --positive, --ignore, --header and --id-column"
            " do not apply"
        )
    declared = options.declared.attributes.values()
    problem = Problem.of([declared_kind(a, [], options) for a in declared], terms=options.terms)
    problem = replace(problem, tolerance=options.tolerance)
    require_kind(problem.language, options)
    return problem


def _read_labels(columns: Columns, target: int, every_class: bool) -> _Labels:
    if len(columns.names) == 1:
        raise InputError("there is no attribute beside the label (is the --separator right?)")
    try:
        require_labels(columns, target)
        if every_class:
            classes, row_classes, note = all_classes(columns, target)
            return _Labels(np.ones(len(row_classes), np.bool_), classes, note, row_classes)
        is_positive, note = positive_rows(columns, target)
        return _Labels(is_positive, two_classes(columns, target, is_positive), note)
    except InputError as error:
        raise InputError(f"{error}{target_advice(columns, target)}") from None


def _attribute_columns(
    columns: Columns, used: list[int], target: int, positives: int
) -> tuple[list[int], list[str]]:
    """All but the label, the ignored columns and an id, with a note if there is an id."""
    attributes = [at for at in used if at != target and at not in columns.ignored]
    notes = []
    if columns.options.id_column and used[:1] == [target]:
        raise InputError(
            f"--id-column makes column {columns.mention(target)} an id, but it is the label."
            " To leave out another column, use --ignore"
        )
    if attributes and attributes[0] == used[0] and is_id(columns, attributes, positives):
        notes.append(f"column {attributes.pop(0) + 1} is an id")
    if not attributes:
        raise InputError("no attribute is left beside the label, the id and the ignored columns")
    return attributes, notes


def _later_ids(columns: Columns, attributes: list[int]) -> list[int]:
    """Ids past the first column. In a table sorted by class, a range of ids would fit perfectly."""
    if columns.options.id_column is False:
        return []
    declared = set(map(fold, [*columns.options.declared.attributes, *columns.body.declared]))
    undeclared = (at for at in attributes if fold(columns.names[at]) not in declared)
    ids = [at for at in undeclared if is_named_id(columns, at)]
    return ids if len(ids) < len(attributes) else []


def _fixed_kinds(language: Language, options: Options) -> frozenset[str]:
    if options.kind is not None:
        return frozenset(language.names)
    stated = set(map(fold, options.declared.attributes)) if options.declared.states_kinds else set()
    return frozenset(name for name in language.names if fold(name) in stated)


def _other_spellings(
    columns: Columns, attributes: list[int], language: Language
) -> dict[str, tuple[str, ...]]:
    spellings = {}
    for at, attribute in zip(attributes, language):
        if not attribute.on_scale:
            others = set(columns.values(at)).difference(attribute.values)
            if others:
                spellings[attribute.name] = tuple(sorted(others))
    return spellings


def _with_every_name(columns: Columns, attributes: list[int], target: int) -> Columns:
    """With no header, a schema names the attributes in order, unless it uses default names."""
    declared = list(columns.options.declared.attributes)
    names = [name or f"a{at + 1}" for at, name in enumerate(columns.names)]
    names[target] = columns.names[target] or "label"
    if not any(columns.names) and not set(declared) <= set(names):
        if len(declared) != len(attributes):
            raise InputError(
                f"the table has no header and {len(attributes)} attributes, but the schema has"
                f" {len(declared)}: add a header, or declare them all in order"
            )
        for at, name in zip(attributes, declared):
            names[at] = name
    return replace(columns, names=names)
