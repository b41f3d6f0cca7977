"""A hypergraph, one edge a line, as the problem whose G is its minimal hitting sets.

Each vertex is an attribute with the values 1 and 0. The positive row is all 1, and each edge
is a negative row that is 0 on the edge's vertices.
"""

import re

import numpy as np

from csp_vs.formats.grid import require_size
from csp_vs.formats.options import Options
from csp_vs.formats.source import Source
from csp_vs.model.bits import Ints
from csp_vs.model.errors import InputError
from csp_vs.model.kinds import kind_named
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem
from csp_vs.model.text import mention

ORDER = 40
_SPACES = bytes.maketrans(b",\t", b"  ")
_LONGEST_NUMBER = 18


def recognises(source: Source, options: Options) -> bool:
    """A `.dat` file of numbers that, unlike a table, has no repeat in a line and no label."""
    table_options = (options.schema, options.target, options.positive, options.header)
    if source.suffix != ".dat" or any(option is not None for option in table_options):
        return False
    rows = [line.split() for line in source.text[:20_000].split("\n")[:50] if line.strip()]
    return all(
        "".join(row).isdigit() and len(set(row[:-1])) == len(row) - 1 for row in rows
    ) and not {row[-1] for row in rows} <= {"0", "1"}


def read(source: Source, options: Options) -> Problem:
    if options.ignored or options.target or options.positive or options.schema:
        raise InputError("--schema, --target, --positive and --ignore do not apply to a hypergraph")
    edge, vertex, edges = parse_sets(source.text)
    if vertex.max(initial=0) < 8 * len(vertex):
        used = np.bincount(vertex) > 0
        vertices, column = np.flatnonzero(used), (np.cumsum(used) - 1)[vertex]
    else:
        vertices, column = np.unique(vertex, return_inverse=True)
    require_size(edges + 1, len(vertices))
    kind = kind_named(options.kind or "value")
    kind.suits(["0", "1"])
    language = Language(tuple(kind(str(name), ["0", "1"]) for name in vertices.tolist()))
    points = np.ones((edges + 1, len(vertices)), np.uint8)
    points[edge + 1, column] = 0
    labels = np.arange(edges + 1) == 0
    note = "a hypergraph, one edge a line"
    return Problem(language, points, labels, options.terms, is_hypergraph=True, notes=(note,))


def parse_sets(text: str) -> tuple[Ints, Ints, int]:
    """Every number, the set that it is in, and how many sets there are. Blank lines are none."""
    if "#" in text:
        text = re.sub(r"(?m)#.*", "", text)
    raw = text.encode(errors="replace").translate(_SPACES)
    codes = np.frombuffer(b" " + raw + b"\n", np.uint8)
    is_digit = codes >= ord("0")
    starts = np.flatnonzero(is_digit[1:] > is_digit[:-1]) + 1
    lengths = np.flatnonzero(is_digit[1:] < is_digit[:-1]) + 1 - starts
    if raw.translate(None, b"0123456789 \n") or lengths.max(initial=0) > _LONGEST_NUMBER:
        fault = re.search(rf"[^ ,\t\n]*?[^0-9 ,\t\n][^ ,\t\n]*|\d{{{_LONGEST_NUMBER + 1},}}", text)
        assert fault is not None
        line = text.count("\n", 0, fault.start()) + 1
        raise InputError(f"line {line}: {mention(fault.group())} is not a vertex number")
    numbers = (codes[starts] - ord("0")).astype(np.int64)
    for place in range(1, int(lengths.max(initial=0))):
        digit = codes.take(starts + place, mode="clip") - np.uint8(ord("0"))
        numbers = np.where(lengths > place, 10 * numbers + digit, numbers)
    per_line = np.diff(np.searchsorted(starts, np.flatnonzero(codes == ord("\n"))), prepend=0)
    per_set = per_line[per_line > 0]
    return np.repeat(np.arange(len(per_set)), per_set), numbers, len(per_set)
