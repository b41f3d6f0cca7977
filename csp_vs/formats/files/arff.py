"""Weka's ARFF, dense or sparse. Nominal attributes are declared, numeric ones are intervals."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from csp_vs.formats.grid import Grid
from csp_vs.formats.options import Options
from csp_vs.formats.source import Source
from csp_vs.model.attribute import Attribute
from csp_vs.model.errors import InputError
from csp_vs.model.kinds.interval import Interval
from csp_vs.model.kinds.value import Value
from csp_vs.model.text import cell_text

ORDER = 10
_DECLARATION = r"""(?im)^([ \t]*@attribute)[ \t]+('[^'\n]*'|"[^"\n]*"|[^\s{]+)[ \t]*"""


def recognises(source: Source, options: Options) -> bool:
    return source.suffix == ".arff" or bool(re.match(r"(?i)(\s|%.*)*+@relation\s", source.text))


def read(source: Source, options: Options) -> Grid:
    import arff

    # Weka takes all of these. The library refuses ranges and dates, and truncates integers.
    text = re.sub(
        _DECLARATION + r"(?<=\s)(integer|real|numeric)\b.*", r"\1 \2 numeric", source.text
    )
    text = re.sub(_DECLARATION + r"(?<=\s)date\b.*", r"\1 \2 string", text)
    text = re.sub(_DECLARATION, r"\1 \2 ", text)
    line = 0

    def lines() -> Iterator[str]:
        nonlocal line
        for text_of_line in text.split("\n"):
            line += 1
            yield text_of_line.strip()

    try:
        content = arff.load(lines(), return_type=arff.DENSE_GEN)
        grid = Grid.of((line, list(map(cell_text, row))) for row in content["data"])
    except InputError:
        raise
    except (arff.ArffException, ValueError, LookupError, OverflowError) as error:
        cause = re.sub(r",? (at|in) line %d", "", getattr(error, "message", None) or str(error))
        raise InputError(f"line {line} is not valid ARFF: {cause[:200]}") from None
    declared: dict[str, Attribute] = {}
    for name, domain in content["attributes"]:
        if isinstance(domain, list):
            declared[name] = Value(name, domain)
        elif domain == "NUMERIC":
            declared[name] = Interval(name, [], declared=False)
    names = [name for name, _ in content["attributes"]]
    cells = grid.cells if len(grid) else np.zeros((0, len(names)), np.uint8)
    return replace(grid, cells=cells, names=names, declared=declared, notes=("ARFF",))
