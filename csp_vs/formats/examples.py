"""From a grid to a problem: the header, the label, the attributes and their domains."""

import numpy as np

from csp_vs.formats import layout
from csp_vs.formats.grid import Grid
from csp_vs.formats.labels import is_label, read_labels
from csp_vs.formats.options import Column, Options
from csp_vs.model.attribute import Attribute
from csp_vs.model.bits import Ints
from csp_vs.model.errors import InputError
from csp_vs.model.kinds import recast
from csp_vs.model.kinds.interval import Interval
from csp_vs.model.kinds.value import Value
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem
from csp_vs.model.spelling import Spelling
from csp_vs.model.text import fold, listing, mention, parse_number


def read_examples(grid: Grid, options: Options) -> Problem:
    grid = layout.trimmed(grid)
    if not grid.width or not (len(grid) or grid.names):
        if not options.declared.attributes:
            raise InputError("there is no table here: no header and no rows")
        return Problem.of(options.declared.attributes.values(), terms=options.terms)
    notes = list(grid.notes)
    has_header = bool(grid.names) if grid.names is not None else _has_header(grid, options)
    if grid.names is None:
        notes.append(f"header on line {grid.lines[0]}" if has_header else "no header")
    names, body = layout.split_header(grid, has_header)

    used = layout.used_columns(names, body)
    ignored = {_find(column, names, grid, "--ignore") for column in options.ignored}
    target = _target(names, grid, options)
    columns = [at for at in used if at != target and at not in ignored]
    if columns[1:] and columns[0] == used[0] and _is_id(body, columns, names, has_header, options):
        notes.append(f"column {columns.pop(0) + 1} is an id")
    if not columns:
        raise InputError("there is no attribute beside the label (is the --separator right?)")

    if not has_header and options.declared.attributes:
        names = _named_by_schema(names, columns, options)
    names = [name or ("label" if at == target else f"a{at + 1}") for at, name in enumerate(names)]
    labels, note = read_labels(body, target, names[target], options)
    language, points, merged, decimal = _encode_columns(body, columns, names, options)
    notes += [note, *[f"like spellings are one value in {listing(merged)}"] * bool(merged)]
    advice = f"decimals in {listing(decimal)} are plain values: try --kind interval"
    return Problem(
        language,
        points,
        labels,
        options.terms,
        target=names[target],
        columns=tuple(names[at] for at in used),
        notes=(", ".join(notes), *[advice] * bool(decimal)),
    )


def _find(column: Column, names: list[str], grid: Grid, option: str) -> int:
    """A column by number from 1, or by name. Names that the format itself gives come first."""
    text = str(column).strip()
    alike = [at for at, name in enumerate(names) if name == text] or [
        at for at, name in enumerate(names) if fold(name) == fold(text)
    ]
    if _is_number(text, grid) and not (grid.names and alike):
        return int(text) - 1
    if len(alike) != 1:
        known = listing(names, 20) if any(names) else f"numbers 1 to {grid.width}"
        raise InputError(f"{option} {mention(column)} is not one of the columns: {known}")
    return alike[0]


def _is_number(column: Column, grid: Grid) -> bool:
    number = parse_number(str(column).strip())
    return isinstance(number, int) and str(column).strip().isdigit() and 1 <= number <= grid.width


def _target(names: list[str], grid: Grid, options: Options) -> int:
    if options.target is not None:
        return _find(options.target, names, grid, "--target")
    ignored = {_find(column, names, grid, "--ignore") for column in options.ignored}
    return max((at for at in range(grid.width) if at not in ignored), default=0)


def _has_header(grid: Grid, options: Options) -> bool:
    if options.header is not None:
        return options.header
    first = layout.header_names(grid)
    given = [*options.ignored, *([] if options.target is None else [options.target])]
    declared = set(map(fold, options.declared.attributes))
    if not all(_is_number(column, grid) for column in given):
        return True
    if len(declared) > 1 and declared <= set(map(fold, first)):
        return True
    target, below = _target(first, grid, options), grid.select(slice(1, None))
    if first[target] in options.spelling.missing:
        # Either a header that leaves the label unnamed, or a row that lacks its label.
        return not (below.cells == grid.cells[0])[:, grid.cells[0] > 0].any()
    return not is_label(first[target], below.column(target)[0], options)


def _is_id(
    body: Grid, columns: list[int], names: list[str], has_header: bool, options: Options
) -> bool:
    stated = body.has_id if options.id_column is None else options.id_column
    if stated is not None:
        return stated
    name, declared = names[columns[0]], options.declared.attributes
    if fold(name) in map(fold, [*declared, *body.declared]):
        return False
    if not has_header and declared:
        return len(columns) > len(declared) and layout.counts_up(body, columns[0])
    if options.kind == Interval.kind and (name or not has_header):
        return False
    return layout.looks_like_id(body, columns[0], name if has_header else None)


def _named_by_schema(names: list[str], columns: list[int], options: Options) -> list[str]:
    """With no header, a schema names the columns in order, unless it uses their default names."""
    declared = list(options.declared.attributes)
    if set(declared) <= {f"a{at + 1}" for at in columns}:
        return names
    if len(declared) != len(columns):
        raise InputError(
            f"the table has no header and {len(columns)} attributes, but the schema has"
            f" {len(declared)}: add a header, or declare them all in order"
        )
    named = dict(zip(columns, declared))
    return [named.get(at, "") for at in range(len(names))]


def _encode_columns(
    body: Grid, columns: list[int], names: list[str], options: Options
) -> tuple[Language, Ints, list[str], list[str]]:
    """Also names the attributes in which spellings were merged, and those that hold decimals."""
    schema = {_find_declared(name, names): a for name, a in options.declared.attributes.items()}
    attributes, encoded, decimal, merged = [], [], [], []
    for at in columns:
        texts, which = body.column(at)
        present = [text for text in texts if text not in options.spelling.missing]
        attribute = _attribute(names[at], schema.get(at), body, present, options)
        names[at] = attribute.name
        if isinstance(attribute, Interval) and not attribute.declared:
            # A word among the numbers is best reported with its row, which encoding does.
            attribute = attribute.widened([x for x in present if parse_number(x) is not None])
        else:
            attribute = options.spelling.widened(attribute, present)
            merged += [] if set(present) <= set(attribute.values) else [attribute.name]
        attributes.append(attribute)
        encoded.append(encode_column(body, texts, which, attribute, options.spelling))
        if isinstance(attribute, Value) and not attribute.declared and _has_decimals(present):
            decimal.append(attribute.name)
    language = Language(tuple(attributes), options.spelling)
    return language, np.array(encoded, language.point_type).T, merged, decimal


def _find_declared(name: str, names: list[str]) -> int:
    if name in names:
        return names.index(name)
    for at, known in enumerate(names):
        if fold(known) == fold(name):
            return at
    raise InputError(f"the schema declares {mention(name)}, but the columns are {listing(names)}")


def _attribute(
    name: str, in_schema: Attribute | None, body: Grid, present: list[str], options: Options
) -> Attribute:
    """The attribute of a column, before it has seen the cells."""
    if in_schema is not None and options.declared.states_kinds:
        return in_schema
    base = in_schema or body.declared.get(name) or Value(name, [], declared=False)
    return base if options.kind is None else recast(base, options.kind, present)


def _has_decimals(texts: list[str]) -> bool:
    numbers = map(parse_number, texts[:100])
    return Interval.suits(texts[:100]) and any(isinstance(number, float) for number in numbers)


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
