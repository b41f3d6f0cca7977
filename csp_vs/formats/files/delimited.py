"""Text separated by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from csp_vs.errors import InputError
from csp_vs.formats.options import TABLE_OPTIONS, Options
from csp_vs.formats.source import Source
from csp_vs.formats.syntax import single_quotes
from csp_vs.formats.tables.grid import Grid
from csp_vs.formats.tables.labels import known_positive
from csp_vs.runtime import limits
from csp_vs.text.messages import mention, needs_spreadsheet_guard

ORDER = 100
OPTIONS = TABLE_OPTIONS | {"encoding", "header", "separator"}
_NAMES = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar", " ": "space"}
#: The separator is judged on the start of the file: far enough to pass any titles.
_SAMPLE_ROWS = 60
_SAMPLE_CHARACTERS = 20_000
_LINE = re.compile(r"[^\n]*\n|[^\n]+")


def recognises(source: Source, options: Options) -> bool:
    return True


def read(source: Source, options: Options) -> Grid:
    by_name = {name: separator for separator, name in _NAMES.items()} | {"\\t": "\t"}
    separator = by_name.get(options.separator or "", options.separator) or _separator(source.text)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"{mention(separator)} is not a separator: give one character, or `tab`")
    grid = Grid.of(_rows(source.text, separator))
    note = f"{_NAMES.get(separator, mention(separator))}-separated {source.encoding}"
    if separator != "'" and "'" in source.text and any(map(single_quotes.opens_quote, grid.texts)):
        requoted = single_quotes.double_quoted(source.text, separator)
        if requoted != source.text:
            quoted = Grid.of(_rows(requoted, separator))
            if single_quotes.are_quotes(grid, quoted):
                grid, note = quoted, f"{note} in single quotes"
    for at, text in enumerate(grid.texts):
        if "\n" in text and text.count(separator) >= max(1, grid.width - 1):
            line = grid.lines[(grid.cells == at).any(axis=1)][0]
            raise InputError(f"line {line}: a quote is not closed, and swallows the next row")
    texts = [x[1:] if x[:1] == "'" and needs_spreadsheet_guard(x[1:]) else x for x in grid.texts]
    return replace(grid, texts=texts, notes=(note,))


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines: Iterator[str] = map(re.Match.group, _LINE.finditer(text))
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"line {line}: a cell is longer than the limit of {limits.FIELD_CHARACTERS:,}"
            " characters (is a quote not closed?)"
        ) from None


def _separator(text: str) -> str:
    """The one that gives the most rows of one length. Values hold spaces, so those come last."""
    head = text[:_SAMPLE_CHARACTERS]
    if len(head) < len(text):
        head = head.rpartition("\n")[0]

    def merit(separator: str) -> tuple[bool, float, bool]:
        best = merit_in(text, separator)
        if "'" in head:
            best = max(best, merit_in(single_quotes.double_quoted(head, separator), separator))
        return best

    def merit_in(sample: str, separator: str) -> tuple[bool, float, bool]:
        try:
            filled = (row for _, row in _rows(sample, separator) if any(row))
            rows = list(islice(filled, _SAMPLE_ROWS))
        except InputError:
            return False, 0, False
        lengths = Counter(len(row) for row in rows if len(row) > 1)
        share = max(lengths.values(), default=0) / max(1, len(rows))
        labelled = known_positive(row[-1].strip() for row in rows[-2:]) is not None
        return separator != " " and lengths.total() > len(rows) / 2, share, labelled

    best = max(_NAMES, key=merit)
    # Spaces occur in any text, so they must split half of the rows alike. Other signs are rare.
    least_share = 0.5 if best == " " else 0.01
    _, share, _ = merit(best)
    return best if share >= least_share else ","
