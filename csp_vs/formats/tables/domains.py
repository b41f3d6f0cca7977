"""From the cells of the attributes' columns to a language and its points."""

import re

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.options import Options
from csp_vs.formats.tables.columns import Columns
from csp_vs.formats.tables.grid import Grid
from csp_vs.model.attribute import Attribute
from csp_vs.model.kinds import plain_attribute, recast
from csp_vs.model.language import Language
from csp_vs.runtime.bits import Ints
from csp_vs.text.messages import listing, mention
from csp_vs.text.numbers import parse_number
from csp_vs.text.spelling import Spelling

#: This many of a column's values are enough to tell whether it holds measurements.
_SAMPLE_VALUES = 100
#: A number, perhaps with a currency before it, marks between its thousands, and a unit after it.
#: Marks stand before three digits (or two, in `1,00,000`), so the version `1.2.3` is no amount.
_AMOUNT = re.compile(
    r"(-?[$€£¥]\s?)?[+-]?\d++(?:[.,'’\s]\d{3}(?!\d)|,\d\d(?=,))*+(?:[.,]\d++)?"
    r"(\s?(?:[%$€£¥]|°?[^\W\d]{1,4}))?"
)


def encode_columns(columns: Columns, wanted: list[int]) -> tuple[Language, Ints, list[str]]:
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
    in_file = columns.body.declared.get(name)
    if in_schema is not None and in_file is not None and not in_schema.values:
        # A schema that gives only the kind keeps the order of an ordered categorical.
        ordered = recast(in_file, in_schema.kind, present)
        if ordered.kind == in_schema.kind and not all(map(in_schema.admits, present)):
            return ordered
    if in_schema is not None:
        return declared_kind(in_schema, present, options)
    base = in_file or plain_attribute(name)
    if options.kind is None:
        return base
    attribute = recast(base, options.kind, present)
    if attribute.is_plain and not attribute.declared and orders_numbers(options):
        _refuse_amounts(columns, at, present)
    return attribute


def declared_kind(attribute: Attribute, present: list[str], options: Options) -> Attribute:
    """A schema's attribute. `--kind` applies to it only if the schema cannot state kinds."""
    if options.kind is None or options.declared.states_kinds:
        return attribute
    return recast(attribute, options.kind, present)


def orders_numbers(options: Options) -> bool:
    """Whether `--kind` picks out columns of numbers, so that the user means numbers to count."""
    kind = options.kind_class
    return kind.suits(["1", "2"]) and not kind.suits(["red", "green"])


def _refuse_amounts(columns: Columns, at: int, present: list[str]) -> None:
    """Numbers with a unit or with marks between thousands would stay unordered, in silence."""
    sample = present[:_SAMPLE_VALUES]
    amounts = [match for text in sample if (match := _AMOUNT.fullmatch(text))]
    units = {match.groups() for match in amounts}
    # Codes such as `1st` and `2nd` differ in their endings, and `2wd` and `4wd` are too few.
    could_be_codes = len(amounts) <= 2 and any(unit and unit.isalpha() for _, unit in units)
    is_measure = len(units) == 1 and not could_be_codes
    odd = [match[0] for match in amounts if parse_number(match[0]) is None]
    if is_measure and odd and 2 * len(amounts) > len(sample):
        texts, which = columns.body.column(at)
        message = (
            f"{mention(odd[0])} is not a plain number, so --kind {columns.options.kind} cannot"
            f" order column {columns.mention(at)}: remove units and marks between thousands, or"
            ' give the column the kind "value" in a --schema'
        )
        raise columns.body.error_at(which, texts.index(odd[0]), message)


def require_kind(language: Language, options: Options) -> None:
    if options.kind is not None and all(a.kind != options.kind for a in language):
        raise InputError(
            f"--kind {options.kind} applies to none of {listing(language.names, 6)}: each has a"
            " declared kind, or no cells that suit this one. A --schema can give kinds and values"
        )


def decimal_advice(language: Language) -> list[str]:
    names = [a.name for a in language if a.is_plain and not a.declared and _has_decimals(a)]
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
