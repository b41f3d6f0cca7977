"""How the first row of a table compares with the rows below it, column by column."""

import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_lowercase

import numpy as np

from csp_vs.formats.options import Options
from csp_vs.formats.tables.grid import Grid
from csp_vs.formats.tables.labels import is_whole_pair
from csp_vs.text.cells import fold
from csp_vs.text.numbers import parse_number

#: A few rows show what a column holds. A wide table gets fewer, as it has more columns to tell.
_MOST_ROWS, _FEWEST_ROWS, _MOST_CELLS = 500, 10, 50_000
#: Fewer numbers than this often rise by chance.
_SHORTEST_SCALE = 4
_NUMBERED_NAME = re.compile(r"(\D+)(\d{1,9})")


@dataclass(frozen=True)
class Cell:
    """A cell of the first row."""

    text: str
    #: It comes again in its column, is a declared value, or is a number above numbers.
    is_familiar: bool = False
    #: It is a word above numbers, or a third word above a known pair such as yes and no.
    is_misfit: bool = False
    #: The chance that a data row has a value here that no other row has.
    chance: float = 1.0


def compare_cells(first: list[str], below: Grid, options: Options) -> list[Cell]:
    """`below` holds the other rows, and `first` has one text for each of its columns."""
    wanted = min(_MOST_ROWS, max(_FEWEST_ROWS, _MOST_CELLS // len(first)))
    # The rows are spread out, since a sorted table shows few of its values at the top.
    sample = below.cells[:: math.ceil(len(below) / wanted) or 1]
    declared = {value for a in options.declared.attributes.values() for value in a.values}
    cells = []
    for text, column in zip(first, sample.T.tolist()):
        if not text:
            cells.append(Cell(text))
        elif text in declared or text in options.spelling.missing:
            cells.append(Cell(text, is_familiar=True))
        else:
            counts = {below.texts[cell]: count for cell, count in Counter(column).items()}
            for mark in options.spelling.missing:
                counts.pop(mark, None)
            cells.append(_compare(text, counts))
    return cells


def _compare(text: str, counts: dict[str, int]) -> Cell:
    """`counts` says how often each value stands below the text."""
    values = list(counts)
    is_number = parse_number(text) is not None
    if is_number and any(parse_number(value) is not None for value in values):
        return Cell(text, is_familiar=True)
    if text in counts or fold(text) in map(fold, values):
        return Cell(text, is_familiar=True)
    above_numbers = bool(values) and all(parse_number(value) is not None for value in values)
    # This is Good and Turing's estimate: new values are about as common as those seen once.
    seen_once = sum(count == 1 for count in counts.values())
    chance = (seen_once + 1) / (sum(counts.values()) + 1)
    return Cell(text, is_misfit=above_numbers or is_whole_pair(values), chance=chance)


def without_copies(grid: Grid) -> Grid:
    """The rows below the first, but for copies of it, which would vouch for a repeated header."""
    differs = (grid.cells != grid.cells[0]).any(axis=1)
    return grid.select(slice(1, None) if differs[1:].all() else np.flatnonzero(differs))


def are_numbered_names(texts: list[str], below: Grid) -> bool:
    """Whether the texts run like `X1`, `X2`, and the next rows hold nothing of that form."""
    matches = [match for text in texts if (match := _NUMBERED_NAME.fullmatch(text))]
    stems = {match[1] for match in matches}
    if len(matches) < len(texts) or len(stems) != 1:
        return False
    nearby = (below.texts[cell] for cell in np.unique(below.cells[:_FEWEST_ROWS]).tolist())
    return not any((match := _NUMBERED_NAME.fullmatch(x)) and match[1] in stems for x in nearby)


def are_styled_as_names(first: list[str], target: int, below: Grid) -> bool:
    """Whether the cells alone have capitals, or run `a`, `b`, … and the label is a letter too."""
    # One row below shows no habit of writing for the first to depart from.
    if len(below) < 2:
        return False
    columns = [at for at, text in enumerate(first) if text and at != target]
    texts = [first[at] for at in columns]
    nearby = [below.texts[cell] for cell in np.unique(below.cells[:_FEWEST_ROWS, columns]).tolist()]
    if all(text[0].isupper() for text in texts) and not any(x[:1].isupper() for x in nearby):
        return True
    letters = list(ascii_lowercase[: len(texts)])
    is_lettered = list(map(fold, texts)) == letters and set(letters).isdisjoint(map(fold, nearby))
    return is_lettered and len(first[target]) == 1 and first[target].isalpha()


def are_evenly_spaced(texts: list[str]) -> bool:
    """Whether the texts are whole numbers that rise in equal steps, as positions and years do."""
    numbers = [number for number in map(parse_number, texts) if isinstance(number, int)]
    steps = {after - before for before, after in pairwise(numbers)}
    if len(numbers) < len(texts) or len(steps) != 1:
        return False
    # Any two numbers are evenly spaced, so two must be neighbours.
    return steps == {1} or (len(numbers) > 2 and min(steps) > 0)


def is_scale(texts: list[str], below: Grid) -> bool:
    """Whether the texts are rising numbers, as wavelengths are, and the next row's are not."""
    next_row = below.row(0)[: len(texts)] if len(below) else []
    return len(texts) >= _SHORTEST_SCALE and _rise(texts) and not _rise(next_row)


def _rise(texts: list[str]) -> bool:
    pairs = pairwise(map(parse_number, texts))
    return all(low is not None and high is not None and low < high for low, high in pairs)
