"""From a grid to unlabelled instances of a known problem, one for each row."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.tables import layout
from csp_vs.formats.tables.columns import by_folded_name
from csp_vs.formats.tables.domains import encode_column
from csp_vs.formats.tables.grid import Grid
from csp_vs.formats.tables.instance_rows import instance_rows, is_known
from csp_vs.model.origin import origin_of
from csp_vs.model.problem import Problem
from csp_vs.runtime.bits import Ints
from csp_vs.text.cells import fold
from csp_vs.text.messages import listing, mention

#: Rows enough to tell which of a few layouts fits best.
_SAMPLE_ROWS = 50


@dataclass(frozen=True)
class Instances:
    points: Ints
    #: The rows as they were given, with a named column for each attribute that they have.
    grid: Grid
    #: The attributes that have no column. Their cells count as missing.
    absent: tuple[int, ...] = ()
    #: The rows with all of their columns. One that has no name and is no attribute has "".
    table: Grid | None = None

    def cells(self, row: int) -> dict[str, str]:
        return dict(zip(self.grid.names or [], self.grid.row(row)))


def match_instances(grid: Grid, problem: Problem, needed: Collection[int] | None) -> Instances:
    """Columns are matched by name or, with no header, by position. Others are ignored.

    A header must name the `needed` attributes, or all of them if that is None.
    """
    language = problem.language
    names, body = instance_rows(grid, language)
    if any(names):
        columns = _by_name(names, problem, range(len(language)) if needed is None else needed)
    elif len(body):
        columns = dict(enumerate(_by_position(body, problem)))
    else:
        columns = {}
    points = np.empty((len(body), len(language)), language.point_type, order="F")
    points[:] = language.missing
    for at, column in columns.items():
        points[:, at] = encode_column(body, *body.column(column), language[at], language.spelling)
    own = replace(
        body,
        cells=body.cells[:, list(columns.values())],
        lengths=np.full(len(body), len(columns)),
        names=[language.names[at] for at in columns],
    )
    absent = tuple(at for at in range(len(language)) if at not in columns)
    if not any(names):
        matched = {column: language.names[at] for at, column in columns.items()}
        names = [matched.get(column, "") for column in range(body.width)]
    return Instances(points, own, absent, replace(body, names=names))


def _by_name(names: list[str], problem: Problem, needed: Collection[int]) -> dict[int, int]:
    """The column of each attribute that has one."""
    places = by_folded_name(names)
    columns, attributes = {}, set(problem.language.names)
    for at, name in enumerate(problem.language.names):
        alike = places.get(fold(name), [])
        exact = [column for column in alike if names[column] == name]
        alike = exact or [column for column in alike if names[column] not in attributes]
        if len(alike) == 1:
            columns[at] = alike[0]
        elif alike or at in needed:
            many = "more than one column" if alike else "no column"
            raise InputError(f"there is {many} named {mention(name)}: found {listing(names)}")
    return columns


def _by_position(body: Grid, problem: Problem) -> list[int]:
    """Of the layouts with this many columns, the one under which most cells are known values."""
    attributes, origin = problem.language.names, origin_of(problem)
    unlabelled = [name for name in origin.columns if name != origin.target]
    plain = [attributes, list(origin.columns), unlabelled, [*attributes, ""]]
    if len(unlabelled) > len(attributes):
        plain.insert(1, unlabelled)
    with_id = [["", *attributes], ["", *attributes, ""]]
    has_id = len(unlabelled) == len(attributes) and layout.looks_like_id(body, 0)
    rows = [body.row(row) for row in range(min(len(body), _SAMPLE_ROWS))]

    def known_cells(columns: list[int]) -> int:
        pairs = list(zip(columns, problem.language))
        if not len(problem):
            # Without examples, as in a saved model, no number is more familiar than another.
            return sum(is_known(row[at], a) for row in rows for at, a in pairs)
        return sum(fold(row[at]) in a.spellings for row in rows for at, a in pairs)

    for present in (list(range(body.width)), layout.used_columns([""] * body.width, body)):
        places = (
            dict(zip(names, present))
            for names in (with_id + plain if has_id else plain + with_id)
            if len(names) == len(present)
        )
        if fitting := [[place[name] for name in attributes] for place in places]:
            return _checked(max(fitting, key=known_cells), body, problem)
    raise InputError(
        f"the instances have {body.width} columns and no header, but there are"
        f" {len(attributes)} attributes: add a header with {listing(attributes)}"
    )


def _checked(columns: list[int], body: Grid, problem: Problem) -> list[int]:
    """Refuse a first row that is more likely a header with other names than an instance."""

    def is_familiar(row: int) -> bool:
        cells = body.row(row)
        return any(is_known(cells[at], a) for at, a in zip(columns, problem.language))

    first = body.row(0)
    has_gap = any(first[at] in problem.language.spelling.missing for at in columns)
    wordy = not has_gap and any(text[:1].isalpha() for text in first)
    if body.names is None and len(body) > 1 and wordy and is_familiar(1) and not is_familiar(0):
        raise InputError(
            f"line {body.lines[0]} holds neither known values nor the attributes' names:"
            f" start the file with a header of {listing(problem.language.names)}"
        )
    return columns
