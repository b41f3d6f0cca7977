"""From a grid to a problem: the attributes, their domains and the encoded rows."""

from dataclasses import replace

import numpy as np

from csp_vs.formats import layout
from csp_vs.formats.columns import Columns
from csp_vs.formats.grid import Grid
from csp_vs.formats.header import find_columns
from csp_vs.formats.ids import is_id
from csp_vs.formats.labels import positive_rows, require_labels
from csp_vs.formats.options import Options
from csp_vs.formats.target import find_target, target_advice
from csp_vs.model.attribute import Attribute
from csp_vs.model.bits import Bools, Ints
from csp_vs.model.errors import InputError
from csp_vs.model.kinds import recast
from csp_vs.model.kinds.value import Value
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem
from csp_vs.model.spelling import Spelling
from csp_vs.model.text import listing, mention, parse_number

#: This many of a column's values are enough to tell whether it holds measurements.
_SAMPLE_VALUES = 100


def read_examples(grid: Grid, options: Options) -> Problem:
    if options.id_column is not None:
        grid = replace(grid, has_id=options.id_column)
    grid = layout.trimmed(grid)
    if not grid.width or not (len(grid) or grid.names):
        return _without_table(options)
    columns, header_notes = find_columns(grid, options)
    target = find_target(columns)
    labels, label_note = _read_labels(columns, target)
    used = layout.used_columns(columns.names, columns.body)
    attributes, id_notes = _attribute_columns(columns, used, target, int(labels.sum()))

    columns = _with_every_name(columns, attributes, target)
    language, points, spelling_notes = _encode_columns(columns, attributes)
    _require_kind(language, options)
    names = dict(enumerate(columns.names)) | dict(zip(attributes, language.names))
    notes = [*grid.notes, *header_notes, *id_notes, label_note, *spelling_notes]
    return Problem(
        language,
        points,
        labels,
        options.terms,
        target=names[target],
        columns=tuple(names[at] for at in used),
        notes=(", ".join(notes), *_decimal_advice(language)),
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
    problem = Problem.of([_declared_kind(a, [], options) for a in declared], terms=options.terms)
    _require_kind(problem.language, options)
    return problem


def _read_labels(columns: Columns, target: int) -> tuple[Bools, str]:
    if len(columns.names) == 1:
        raise InputError("there is no attribute beside the label (is the --separator right?)")
    try:
        require_labels(columns, target)
        return positive_rows(columns, target)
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


def _encode_columns(columns: Columns, wanted: list[int]) -> tuple[Language, Ints, list[str]]:
    """The language and the points of these columns, with notes on what became of the cells."""
    body, spelling = columns.body, columns.options.spelling
    schema = _schema_by_column(columns, set(wanted))
    attributes, encoded, merged = [], [], []
    for at in wanted:
        texts, which = body.column(at)
        present = [text for text in texts if text not in spelling.missing]
        attribute = _attribute(columns, at, schema.pop(at, None), present)
        # A cell that the kind does not admit is best reported with its row, which encoding does.
        attribute = spelling.widened(attribute, list(filter(attribute.admits, present)))
        attributes.append(attribute)
        encoded.append(encode_column(body, texts, which, attribute, spelling))
        if len(attribute.values) < len(present):
            merged.append(attribute.name)
    notes = [f"like spellings are one value in {listing(merged)}"] if merged else []

    # What is left of the schema declares the label, an id or an ignored column.
    for at, attribute in schema.items():
        encode_column(body, *body.column(at), attribute, spelling)
        notes.append(f"{mention(attribute.name)} fits the schema but is no attribute")
    language = Language(tuple(attributes), spelling)
    return language, np.array(encoded, language.point_type).T, notes


def _schema_by_column(columns: Columns, attributes: set[int]) -> dict[int, Attribute]:
    schema: dict[int, Attribute] = {}
    for name, attribute in columns.options.declared.attributes.items():
        alike = columns.named(name)
        if not alike:
            names = listing(columns.names)
            raise InputError(f"the schema declares {mention(name)}, but the columns are {names}")
        at = next((at for at in alike if at in attributes), alike[0])
        if at in schema:
            raise InputError(f"the schema declares column {columns.mention(at)} twice")
        schema[at] = attribute
    return schema


def _attribute(
    columns: Columns, at: int, in_schema: Attribute | None, present: list[str]
) -> Attribute:
    """The attribute of a column, before it has seen the cells."""
    name, options = columns.names[at], columns.options
    if in_schema is not None:
        return _declared_kind(in_schema, present, options)
    base = columns.body.declared.get(name) or Value(name, [], declared=False)
    return base if options.kind is None else recast(base, options.kind, present)


def _declared_kind(attribute: Attribute, present: list[str], options: Options) -> Attribute:
    """A schema's attribute. `--kind` applies to it only if the schema cannot state kinds."""
    if options.kind is None or options.declared.states_kinds:
        return attribute
    return recast(attribute, options.kind, present)


def _require_kind(language: Language, options: Options) -> None:
    if options.kind is not None and all(a.kind != options.kind for a in language):
        raise InputError(
            f"--kind {options.kind} applies to none of {listing(language.names, 6)}: each has a"
            " declared kind, or no cells that suit this one. A --schema can give kinds and values"
        )


def _decimal_advice(language: Language) -> list[str]:
    names = [a.name for a in language if a.kind == "value" and not a.declared and _has_decimals(a)]
    if not names:
        return []
    return [f"decimals in {listing(names)} are plain values: try --kind interval"]


def _has_decimals(attribute: Attribute) -> bool:
    """Whether most values are numbers, and not all of those are whole."""
    sample = attribute.values[:_SAMPLE_VALUES]
    numbers = [number for number in map(parse_number, sample) if number is not None]
    return 2 * len(numbers) > len(sample) and not all(isinstance(n, int) for n in numbers)


def encode_column(
    body: Grid, texts: list[str], which: Ints, attribute: Attribute, spelling: Spelling
) -> Ints:
    """The point of each cell of a column, as `Grid.column` gave it."""
    points = []
    for at, text in enumerate(texts):
        try:
            points.append(spelling.point(attribute, text))
        except InputError as error:
            raise body.error_at(which, at, error) from None
    return np.array(points, np.min_scalar_type(attribute.size))[which]
