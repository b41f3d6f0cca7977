"""The classic list of examples: an id, the values and Yes or No on each line, closed by `end`."""

import re
from dataclasses import replace

from csp_vs.errors import InputError
from csp_vs.formats.options import TABLE_OPTIONS, Options
from csp_vs.formats.source import Source
from csp_vs.formats.tables.grid import Grid

ORDER = 30
OPTIONS = TABLE_OPTIONS | {"encoding", "header"}


def recognises(source: Source, options: Options) -> bool:
    # Only the tail is searched, since this is asked of every file, however long.
    closed = re.search(r"(?i)\n[ \t]*end\s*$", source.text[-1000:])
    return bool(closed and re.match(r"\s*\d+[ \t]", source.text))


def read(source: Source, options: Options) -> Grid:
    lines = list(source.numbered_lines())
    if not lines or lines.pop()[1].lower() != "end":
        raise InputError("the last line must be `end`")
    grid = Grid.of((line, text.split()) for line, text in lines)
    return replace(grid, has_id=True, notes=("classic numbered rows",))
