"""Weka's ARFF, dense or sparse. Numeric and date attributes are intervals."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.options import TABLE_OPTIONS, Options
from csp_vs.formats.source import Source, located
from csp_vs.formats.syntax.arff_header import Declaration, cell_of, read_header, without_weight
from csp_vs.formats.syntax.arff_tokens import tokens, unquoted
from csp_vs.formats.tables.grid import Grid
from csp_vs.model.attribute import Attribute
from csp_vs.model.kinds import measured_attribute, plain_attribute
from csp_vs.text.cells import trim
from csp_vs.text.messages import counted, listing, mention

ORDER = 10
OPTIONS = TABLE_OPTIONS | {"encoding"}
#: A row with none of these is split at its commas, which is several times faster than `tokens`.
_NOT_PLAIN = re.compile(r"""[\x00- '"{}%]""")
_SIMPLE_CELL = r"""(?:'[^\x00- '",\\]++'|[^\x00- '",{}%]++)"""
_SIMPLY_QUOTED = re.compile(rf"{_SIMPLE_CELL}(?:,{_SIMPLE_CELL})*+")


def recognises(source: Source, options: Options) -> bool:
    return source.suffix == ".arff" or bool(re.match(r"(?i)(\s|%.*)*+@relation\s", source.text))


def read(source: Source, options: Options) -> Grid:
    lines = source.numbered_lines()
    columns = read_header(lines)
    grid = Grid.of(_rows(lines, columns))
    if not len(grid):
        grid = replace(grid, cells=np.zeros((0, len(columns)), np.uint8))

    marks = options.missing_marks or ()
    has_quoted_mark = "?" in grid.texts
    wants_plain = options.kind is not None and options.kind_class.is_plain
    declared: dict[str, Attribute] = {}
    for at, column in enumerate(columns):
        if column.type == "nominal":
            with located(f"line {column.line}"):
                declared[column.name] = _nominal(column, marks, has_quoted_mark)
            _check_values(grid, at, declared[column.name], marks)
        elif column.type == "numeric":
            _check_numbers(grid, at, column.name, marks)
        if column.type in ("numeric", "date") and not wants_plain:
            declared[column.name] = measured_attribute(column.name)

    # The file's own `?` cells are empty by now. Unless `?` is also a value here, it goes on
    # marking a missing cell in the instances that are classified later.
    mark_is_value = has_quoted_mark or any("?" in known.values for known in declared.values())
    return replace(
        grid,
        names=[column.name for column in columns],
        declared=declared,
        missing=() if mark_is_value else ("?",),
        notes=("ARFF",),
    )


def _rows(
    lines: Iterator[tuple[int, str]], columns: list[Declaration]
) -> Iterator[tuple[int, list[str]]]:
    width = len(columns)
    zeros = [column.zero for column in columns]
    dates = {at: column.read_date for at, column in enumerate(columns) if column.read_date}
    for line, text in lines:
        if text[0] == "%":
            continue
        try:
            row = _plain_row(text)
            if len(row) != width:
                row = _row(tokens(text), zeros)
            elif "?" in text:
                row = ["" if cell == "?" else cell for cell in row]
            for at, read_date in dates.items():
                # A sparse row's zero is told by identity, as it is in no declared format.
                if row[at] and row[at] is not zeros[at]:
                    row[at] = read_date(row[at])
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None
        yield line, row


def _plain_row(text: str) -> list[str]:
    """The cells of a row of simple words, which needs no tokens. Nothing, for any other row."""
    if not _NOT_PLAIN.search(text):
        return text.split(",")
    if _SIMPLY_QUOTED.fullmatch(text) and "'?'" not in text:
        return text.replace("'", "").split(",")
    return []


def _row(words: list[str], zeros: list[str]) -> list[str]:
    words = without_weight(words)
    if words[:1] == ["{"]:
        return _sparse_row(words, zeros)
    if "{" in words or "}" in words:
        raise InputError("a value that holds a brace needs quotes")
    if len(words) != len(zeros):
        words = [word for word in words if word]  # To Weka, two commas are as one.
    if len(words) != len(zeros):
        raise InputError(
            f"the row has {counted(len(words), 'value')}, not {len(zeros)}"
            " (a value that holds a space, comma or % needs quotes)"
        )
    return list(map(cell_of, words))


def _sparse_row(words: list[str], zeros: list[str]) -> list[str]:
    pairs = words[1:-1]
    if words[-1] != "}" or len(pairs) % 2 or "{" in pairs or "}" in pairs:
        raise InputError("a sparse row is pairs of an index and a value, such as {0 a, 3 b}")
    row, seen = zeros.copy(), set()
    for index, token in zip(pairs[::2], pairs[1::2]):
        at = int(index) if index.isdecimal() and len(index) < 10 else -1
        if not 0 <= at < len(row):
            raise InputError(f"{mention(index)} is not an index from 0 to {len(row) - 1}")
        if at in seen:
            raise InputError(f"the index {at} is given twice")
        seen.add(at)
        row[at] = cell_of(token)
    return row


def _nominal(column: Declaration, marks: tuple[str, ...], has_quoted_mark: bool) -> Attribute:
    """Many files list a bare `?` among the values only to say that cells may be missing."""
    listed = [trim(unquoted(word)) for word in column.values if word != "?" or has_quoted_mark]
    values = [value for value in listed if value not in marks]
    if "" in values:
        raise InputError(
            f"{mention(column.name)} declares an empty value, but an empty cell is missing:"
            " rename the value, or agree with --missing ''"
        )
    return plain_attribute(column.name, values)


def _check_values(grid: Grid, at: int, attribute: Attribute, marks: tuple[str, ...]) -> None:
    """This also covers the label, where a typo would otherwise count as one more class."""
    texts, which = grid.column(at)
    allowed = {"", *attribute.values, *marks}
    for index, text in enumerate(texts):
        if text not in allowed:
            fault = f"{mention(text)} is not declared for {mention(attribute.name)}"
            raise grid.error_at(which, index, f"{fault}, which has {listing(attribute.values)}")


def _check_numbers(grid: Grid, at: int, name: str, marks: tuple[str, ...]) -> None:
    """Also empties the cells that are NaN, which is how Weka itself holds a missing number."""
    texts, which = grid.column(at)
    for index, text in enumerate(texts):
        if text in ("NaN", "nan"):
            grid.cells[which == index, at] = 0
        elif text and text not in marks:
            try:
                float(text)
            except ValueError:
                fault = f"{mention(text)} is not a number, and {mention(name)} is numeric"
                advice = "if it stands for a missing cell, use --missing"
                raise grid.error_at(which, index, f"{fault} ({advice})") from None
