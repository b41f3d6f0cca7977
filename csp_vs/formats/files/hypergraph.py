"""A hypergraph, one edge a line, with numbers or names for vertices, or in PACE's format."""

import re

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.edges import Edges, named, numbered, problem_of
from csp_vs.formats.options import Options
from csp_vs.formats.source import Source
from csp_vs.formats.syntax.sets import parse_named_sets, parse_sets, words_of
from csp_vs.formats.tables.labels import known_positive
from csp_vs.model.origin import with_origin
from csp_vs.model.problem import Problem
from csp_vs.runtime.budget import check_time
from csp_vs.text.messages import counted

ORDER = 40
OPTIONS = frozenset({"encoding"})
#: Lines enough to tell a hypergraph from a table. A few will do if they are this long in all.
_SAMPLE_LINES, _FEW_LINES, _SAMPLE_CHARACTERS = 50, 3, 10_000
_PACE_HEADER = re.compile(
    r"(?:\s|c(?![^\s]).*)*+p[ \t]+hs[ \t]+(\d{1,18})[ \t]+(\d{1,18})[ \t]*$", re.M
)
_BLANK_LINE = re.compile(r"\n[ \t]*+(?=\n)")


def recognises(source: Source, options: Options) -> bool:
    table_options = (options.schema, options.target, options.positive, options.header)
    if any(option is not None for option in table_options):
        return False
    if _PACE_HEADER.match(source.text):
        return True
    if source.suffix != ".dat":
        return False
    lines = _sample(source)
    if any(sign in line for line in lines if line[0] != "{" for sign in ",;|"):
        return False
    if _could_be_labelled_too(source):
        raise InputError(
            "this could be a hypergraph, or a table with the labels 1 and 0:"
            " say which with --format hypergraph or --format delimited"
        )
    return _are_like_edges(lines)


def _sample(source: Source) -> list[str]:
    """The first lines that hold more than a comment, without their comments."""
    sample: list[str] = []
    for _, line in source.numbered_lines():
        if content := line.partition("#")[0].rstrip():
            sample.append(content)
            is_long = len(sample) >= _FEW_LINES and sum(map(len, sample)) > _SAMPLE_CHARACTERS
            if is_long or len(sample) == _SAMPLE_LINES:
                break
    return sample


def resembles(source: Source) -> bool:
    return _are_like_edges(_sample(source))


def _are_like_edges(lines: list[str]) -> bool:
    """Whether the lines, unlike a table's, repeat no word and do not end in a label."""
    if all(line.startswith("{") for line in lines) or {"{}", "∅"} & set(lines):
        return True
    rows = list(filter(None, map(words_of, lines)))
    if any(len(set(row[:-1])) < len(row) - 1 for row in rows):
        return False
    last, others = {row[-1] for row in rows}, set().union(*(row[:-1] for row in rows))
    is_ragged = len(set(map(len, rows))) > 1
    are_numbers = list(map(str.isdecimal, last | others))
    if all(are_numbers):
        has_repeat = any(row[-1] in row[:-1] for row in rows)
        return not last <= {"0", "1"} or (is_ragged and not has_repeat)
    # Titles, a header and broken rows have no label, so a third of the lines is enough.
    if 3 * sum(known_positive(row[-1:]) is not None for row in rows) >= len(rows):
        return False
    return not any(are_numbers) and (is_ragged or bool(last & others))


def _could_be_labelled_too(source: Source) -> bool:
    """Whether all lines are sets of numbers, of one size, that end in 1 or 0."""
    sizes = set()
    for _, line in source.numbered_lines():
        check_time()
        row = line.partition("#")[0].split()
        if row:
            sizes.add(len(row))
            is_set = "".join(row).isdecimal() and len(set(row)) == len(row)
            if not is_set or row[-1] not in ("0", "1") or len(sizes) > 1:
                return False
    return bool(sizes)


def read(source: Source, options: Options) -> Problem:
    text, note = source.text, "a hypergraph, one edge a line"
    if header := _PACE_HEADER.match(text):
        edges, note = _pace_edges(text, int(header[1]), int(header[2])), "a PACE hypergraph"
    elif _has_names(source):
        edges = named(parse_named_sets(text))
    else:
        edges = numbered(*parse_sets(text))
    if blank := len(_BLANK_LINE.findall("\n" + text.rstrip())):
        note += f", {counted(blank, 'blank line')} skipped (write {{}} for an empty edge)"
    return with_origin(problem_of(edges, options), notes=(note,))


def _has_names(source: Source) -> bool:
    """The first vertex decides, so that a stray word among numbers is an error."""
    words = (word for _, line in source.numbered_lines() for word in words_of(line))
    first = next((word for word in words if word not in ("{", "}", "∅")), "0")
    return not re.fullmatch(r"[-+0-9.;|]+", first)


def _pace_edges(text: str, vertices: int, size: int) -> Edges:
    """The PACE 2025 format: `p hs VERTICES EDGES`, the edges, and comments that start with c."""
    without_header = re.sub(r"(?m)^[ \t]*p[ \t].*", "", text, count=1)
    edge, vertex, found = parse_sets(re.sub(r"(?m)^[ \t]*c(?!\S).*", "", without_header))
    if found != size:
        raise InputError(f"the `p hs` line promises {counted(size, 'edge')}, but {found:,} follow")
    strays = np.flatnonzero((vertex < 1) | (vertex > vertices))
    if len(strays):
        raise InputError(
            f"edge {edge[strays[0]] + 1} has the vertex {vertex[strays[0]]},"
            f" but the `p hs` line allows 1 to {vertices}"
        )
    return numbered(edge, vertex, size)
