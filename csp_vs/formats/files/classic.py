"""The classic `samples.txt`: the number of rows, then rows of value indices ending in 1 or 0."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.options import TABLE_OPTIONS, Options
from csp_vs.formats.source import Source
from csp_vs.formats.tables.grid import Grid
from csp_vs.text.messages import mention

ORDER = 20
OPTIONS = TABLE_OPTIONS | {"encoding"}
_NUMBER = re.compile(r"[0-9]{1,9}")


def recognises(source: Source, options: Options) -> bool:
    return options.schema is not None and bool(re.match(r"\s*\d+[ \t]*(\n|$)", source.text))


def read(source: Source, options: Options) -> Grid:
    attributes = list(options.declared.attributes.values())
    if not attributes:
        raise InputError("rows of value indices need a --schema")
    lines = source.numbered_lines()
    line, stated = next(lines, (1, ""))
    if not _NUMBER.fullmatch(stated):
        raise InputError(f"line {line}: expected the number of rows, found {mention(stated)}")

    def rows() -> Iterator[tuple[int, list[str]]]:
        for line, text in lines:
            *indices, label = text.split()
            if len(indices) != len(attributes) or label not in ("0", "1"):
                raise InputError(f"line {line}: expected {len(attributes)} indices, then 1 or 0")
            for index, attribute in zip(indices, attributes):
                if not _NUMBER.fullmatch(index) or not 1 <= int(index) <= len(attribute.values):
                    raise InputError(
                        f"line {line}: {mention(index)} is not an index of"
                        f" {mention(attribute.name)}, which has {len(attribute.values)} values"
                    )
            yield line, [*(a.values[int(i) - 1] for i, a in zip(indices, attributes)), label]

    grid = Grid.of(rows())
    if len(grid) != int(stated):
        raise InputError(f"line {line} promises {stated} rows, but {len(grid)} follow")
    names = [*options.declared.attributes, ""]
    cells = grid.cells if len(grid) else np.zeros((0, len(names)), np.uint8)
    return replace(grid, cells=cells, names=names, notes=("classic rows of value indices",))
