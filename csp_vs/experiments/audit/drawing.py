"""Seeded inputs, which grow until G has hundreds of members, with long ones among them.

A large G does not need a large version space. Those here have few rows and few consistent
hypotheses, so that even a learner by brute force finishes them.
"""

from itertools import combinations
from math import comb
from random import Random
from typing import Literal

from csp_vs.experiments.audit.cases import Edges, Examples

Size = Literal["small", "medium", "large"]
#: A set of columns: those in which a negative row differs from the first positive one.
Edge = frozenset[int]

_DOMAINS = [
    ("Sky", ("Sunny", "Rainy", "Cloudy")),
    ("Size", ("Small", "Large", "Medium")),
    ("Colour", ("Red", "Green", "Blue")),
    ("Shape", ("Round", "Square", "Flat")),
    ("Wind", ("Strong", "Weak", "Calm")),
]
#: The least and most columns that decide G.
_WIDTHS = {"small": (2, 5), "medium": (6, 10), "large": (15, 15)}
#: The chances, one drawn for each small table, that a cell is drawn afresh and not copied from the
#: first positive row. A low one gives near misses, and a high one a general S.
_CHANGE_CHANCES = (0.3, 0.5, 0.8)
#: The shares of tables with one label flipped, so that collapses are tested too.
_NOISY_SHARES = {"small": 0.25, "medium": 0.1, "large": 0.0}
#: Blocks (n, k), whose edges are all sets of k out of n columns. These have many minimal hitting
#: sets for the number of all their hitting sets.
_DENSE_BLOCKS = ((3, 2), (3, 2), (4, 2), (4, 3), (5, 3))
_BLOCK_DRAWS = 12
#: The most consistent hypotheses of a large table.
_LARGEST_SPACE = 1500


def size_of(number: int, count: int) -> Size:
    """The size of the input with this number, from 1, out of so many."""
    if 2 * number <= count:
        return "small"
    return "medium" if 20 * number <= 17 * count else "large"


def random_table(random: Random, size: Size, columns: int | None) -> Examples:
    """Always with a positive row. Negatives are near misses, which give G many members."""
    width = _width(random, size, columns)
    named = list(map(_column, range(columns or width)))
    domains = [values[: random.randint(2, 3)] for _, values in named]
    positive = [random.choice(domain) for domain in domains]
    deciding = random.sample(range(len(named)), width)
    if size == "small":
        rows, labels = _planted_rows(random, positive, domains, deciding)
    else:
        rows, labels = _near_misses(random, size, positive, domains, deciding)
    if random.random() < _NOISY_SHARES[size]:
        labels[-1] = not labels[-1]
    order = random.sample(range(len(rows)), len(rows))
    names = [name for name, _ in named]
    return Examples(names, [rows[at] for at in order], [labels[at] for at in order])


def random_edges(random: Random, size: Size, columns: int | None) -> Edges:
    width = _width(random, size, columns)
    vertices = range(columns or width)
    edges = _edges(random, size, random.sample(vertices, width))
    # The vertices left over go in an edge that contains another, and so changes nothing.
    if unused := frozenset(vertices).difference(*edges):
        edges.append(edges[0] | unused)
    random.shuffle(edges)
    return Edges([sorted(vertex + 1 for vertex in edge) for edge in edges])


def _width(random: Random, size: Size, columns: int | None) -> int:
    width = random.randint(*_WIDTHS[size])
    return min(width, columns or width)


def _column(at: int) -> tuple[str, tuple[str, ...]]:
    if at < len(_DOMAINS):
        return _DOMAINS[at]
    return f"Part{at + 1}", tuple(f"{word}{at + 1}" for word in ("Low", "High", "Mid"))


def _planted_rows(
    random: Random, positive: list[str], domains: list[tuple[str, ...]], deciding: list[int]
) -> tuple[list[list[str]], list[bool]]:
    """A few rows near the positive one, labelled by a hidden conjunction."""
    concept = random.sample(deciding, random.randint(1, len(deciding)))
    change = random.choice(_CHANGE_CHANCES)
    rows = [positive]
    for _ in range(random.randint(1, 7)):
        changed = {at: random.choice(domains[at]) for at in deciding if random.random() < change}
        rows.append([changed.get(at, cell) for at, cell in enumerate(positive)])
    return rows, [all(row[at] == positive[at] for at in concept) for row in rows]


def _near_misses(
    random: Random,
    size: Size,
    positive: list[str],
    domains: list[tuple[str, ...]],
    deciding: list[int],
) -> tuple[list[list[str]], list[bool]]:
    """One negative row for each edge, and positive rows that free the columns in no edge."""

    def differing(edge: Edge) -> list[str]:
        others = {at: [v for v in domains[at] if v != positive[at]] for at in sorted(edge)}
        return [random.choice(others.get(at, [cell])) for at, cell in enumerate(positive)]

    edges = _edges(random, size, deciding)
    freed = [frozenset(range(len(positive))).difference(*edges)]
    if size == "medium":
        # Such a row also takes members out of G, if it comes after the negatives.
        freed += [frozenset({at}) for at in random.sample(deciding, random.randint(0, 1))]
    positives = [positive, *map(differing, filter(None, freed))]
    labels = [True] * len(positives) + [False] * len(edges)
    return [*positives, *map(differing, edges)], labels


def _edges(random: Random, size: Size, columns: list[int]) -> list[Edge]:
    if size == "large" and len(columns) >= 3:
        return _block_edges(random, columns)
    count = random.randint(1, 5) if size == "small" else random.randint(4, 12)
    return [_random_edge(random, columns, 1 if size == "small" else 2) for _ in range(count)]


def _random_edge(random: Random, columns: list[int], shortest: int) -> Edge:
    length = random.randint(shortest, max(3, len(columns) // 2))
    return frozenset(random.sample(columns, min(length, len(columns))))


def _block_edges(random: Random, columns: list[int]) -> list[Edge]:
    """Independent blocks, whose numbers of members multiply, and a few edges across them."""
    draws = [_blocks(random, len(columns)) for _ in range(_BLOCK_DRAWS)]
    _, blocks = max(draws)
    edges, start = list[Edge](), 0
    for n, k in blocks:
        edges += map(frozenset, combinations(columns[start : start + n], k))
        start += n
    across = [_random_edge(random, columns[:start], 3) for _ in range(random.randint(0, 2))]
    return edges + across


def _blocks(random: Random, width: int) -> tuple[int, list[tuple[int, int]]]:
    """The size of G, and blocks that fit in the width and keep the version space small."""
    members, space, blocks = 1, 1, []
    for n, k in random.choices(_DENSE_BLOCKS, k=width):
        # A hitting set leaves out fewer than k columns, and a minimal one exactly k - 1.
        hitting = sum(comb(n, left_out) for left_out in range(k))
        if n <= width and space * hitting <= _LARGEST_SPACE:
            blocks.append((n, k))
            width, space, members = width - n, space * hitting, members * comb(n, k - 1)
    return members, blocks or [(3, 2)]
