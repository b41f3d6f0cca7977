"""From a grid to unlabelled instances of a known problem."""

import numpy as np

from csp_vs.formats import layout
from csp_vs.formats.examples import encode_column
from csp_vs.formats.grid import Grid
from csp_vs.model.bits import Ints
from csp_vs.model.errors import InputError
from csp_vs.model.problem import Problem
from csp_vs.model.text import fold, listing, mention


def encode_instances(grid: Grid, problem: Problem) -> Ints:
    """Columns are matched by name or, with no header, by position. Others are ignored."""
    language = problem.language
    grid = layout.trimmed(grid, {value for attribute in language for value in attribute.values})
    if not len(grid):
        return np.zeros((0, len(language)), language.point_type)
    has_header = bool(grid.names) if grid.names is not None else _has_header(grid, problem)
    names, body = layout.split_header(grid, has_header)
    columns = _by_name(names, problem) if has_header else _by_position(body, problem)
    encoded = [
        encode_column(body, *body.column(at), attribute, language.spelling)
        for at, attribute in zip(columns, language)
    ]
    return np.array(encoded, language.point_type).reshape(len(language), len(body)).T


def _has_header(grid: Grid, problem: Problem) -> bool:
    first, names = set(map(fold, grid.row(0))), set(map(fold, problem.language.names))
    values = {value for attribute in problem.language for value in attribute.spellings}
    return names <= first or bool(first & names - values)


def _by_name(names: list[str], problem: Problem) -> list[int]:
    places: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        places.setdefault(fold(name), []).append(at)
    columns = []
    for name in problem.language.names:
        alike = places.get(fold(name), [])
        alike = [at for at in alike if names[at] == name] or alike
        if len(alike) != 1:
            many = "more than one column" if alike else "no column"
            raise InputError(f"there is {many} named {mention(name)}: found {listing(names)}")
        columns.append(alike[0])
    return columns


def _by_position(body: Grid, problem: Problem) -> list[int]:
    """Of the layouts with this many columns, the one under which most cells are known values."""
    attributes = problem.language.names
    unlabelled = [name for name in problem.columns if name != problem.target]
    plain = [attributes, list(problem.columns), unlabelled, [*attributes, ""]]
    if len(unlabelled) > len(attributes):
        plain.insert(1, unlabelled)
    with_id = [["", *attributes], ["", *attributes, ""]]
    has_id = len(unlabelled) == len(attributes) and layout.looks_like_id(body, 0, None)
    rows = [body.row(row) for row in range(min(len(body), 50))]

    def known_cells(columns: list[int]) -> int:
        pairs = list(zip(columns, problem.language))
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
        return any(fold(cells[at]) in a.spellings for at, a in zip(columns, problem.language))

    wordy = any(text[:1].isalpha() for text in body.row(0))
    if body.names is None and len(body) > 1 and wordy and is_familiar(1) and not is_familiar(0):
        raise InputError(
            f"line {body.lines[0]} holds neither known values nor the attributes' names:"
            f" start the file with a header of {listing(problem.language.names)}"
        )
    return columns
