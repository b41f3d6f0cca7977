"""Seeded problems, as the files that a user would bring."""

from collections.abc import Callable, Iterable
from itertools import chain, product
from typing import Any, NamedTuple

import numpy as np

from csp_vs.render.spreadsheet import csv_text
from csp_vs.runtime.bits import Bools, Ints

Edge = tuple[int, ...]

_FANO_LINES = ((1, 2, 3), (1, 5, 6), (1, 4, 7), (2, 4, 5), (2, 6, 7), (3, 4, 6), (3, 5, 7))


class Generated(NamedTuple):
    data: bytes
    #: Keywords for `read`.
    options: dict[str, Any]
    #: The size of G, where it has a closed form.
    G_size: int | None = None


def _hypergraph(edges: Iterable[Iterable[int]], G_size: int | None = None) -> Generated:
    text = "".join(" ".join(map(str, edge)) + "\n" for edge in edges)
    return Generated(text.encode(), {"format": "hypergraph"}, G_size)


def _table(cells: Ints, labels: Bools, sizes: list[int], kind: str = "value") -> Generated:
    def entry(size: int) -> dict[str, Any]:
        if kind != "tree":
            return {"kind": kind, "values": list(range(size))}
        # A balanced binary taxonomy, numbered as a heap whose leaves are the values.
        names = [*(f"n{node}" for node in range(size)), *map(str, range(size))]
        return {"kind": kind, "parents": {names[n]: names[n // 2] for n in range(2, 2 * size)}}

    names = [f"x{at + 1}" for at in range(len(sizes))]
    rows = np.column_stack([cells, labels]).tolist()
    text = csv_text([[*names, "label"]]) + "".join(",".join(map(str, row)) + "\n" for row in rows)
    return Generated(text.encode(), {"schema": {"attributes": dict(zip(names, map(entry, sizes)))}})


def random(
    attributes: int,
    negatives: int,
    values: int = 2,
    kind: str = "value",
    positives: int = 1,
    seed: int = 0,
) -> Generated:
    """Uniform negatives, and `positives` copies of the row in the middle of every domain."""
    cells = np.random.default_rng(seed).integers(values, size=(negatives, attributes))
    cells = np.vstack([np.full((positives, attributes), values // 2), cells])
    return _table(cells, np.arange(len(cells)) < positives, [values] * attributes, kind)


def planted(
    attributes: int,
    rows: int,
    constraints: int = 3,
    values: int = 2,
    kind: str = "value",
    seed: int = 0,
) -> Generated:
    """Uniform rows labelled by a hidden conjunction. A tenth are made to satisfy it."""
    generator = np.random.default_rng(seed)
    cells = generator.integers(values, size=(rows, attributes))
    chosen = generator.choice(attributes, constraints, replace=False)
    wanted = generator.integers(values, size=constraints)
    cells[::10, chosen] = wanted
    return _table(cells, (cells[:, chosen] == wanted).all(axis=1), [values] * attributes, kind)


def sparse(vertices: int, edges: int, size: int, seed: int = 0) -> Generated:
    """Random edges of one size."""
    generator = np.random.default_rng(seed)
    return _hypergraph(
        sorted(generator.choice(vertices, size, replace=False) + 1) for _ in range(edges)
    )


def _pairs(count: int) -> list[tuple[int, int]]:
    return [(2 * pair + 1, 2 * pair + 2) for pair in range(count)]


def haussler(pairs: int) -> Generated:
    """Disjoint pairs: each negative row doubles G (Haussler, 1988)."""
    return _hypergraph(_pairs(pairs), 2**pairs)


def detour(pairs: int) -> Generated:
    """Haussler's rows, then rows that settle each pair: G swells to 2^pairs and ends at one."""
    return _hypergraph([*_pairs(pairs), *(pair[:1] for pair in _pairs(pairs))], 1)


def dual_matching(pairs: int) -> Generated:
    """The dual of `haussler`: 2^pairs edges, whose minimal hitting sets are the pairs."""
    return _hypergraph(product(*_pairs(pairs)), pairs)


def _threshold_edges(vertices: int) -> list[Edge]:
    return [(low, high) for high in range(2, vertices + 1, 2) for low in range(1, high)]


def threshold(vertices: int, seed: int | None = None) -> Generated:
    """TH, the threshold graph: an edge from each even vertex to every lower one.

    With a seed the vertices are numbered at random. The edges keep their order.
    """
    numbers = np.arange(vertices + 1)
    if seed is not None:
        np.random.default_rng(seed).shuffle(numbers[1:])
    edges = (sorted(numbers[list(edge)].tolist()) for edge in _threshold_edges(vertices))
    return _hypergraph(edges, vertices // 2 + 1)


def _self_dual(edges: Iterable[Edge], dual: Iterable[Edge], vertices: int) -> Generated:
    """A hypergraph and its dual, joined by the last two vertices into one that is its own dual.

    This is how Kavvadias and Stavropoulos made SDTH and SDFP, which Murakami and Uno also use.
    """
    joined = [
        (vertices - 1, vertices),
        *((*edge, vertices - 1) for edge in edges),
        *((*edge, vertices) for edge in dual),
    ]
    return _hypergraph(joined, len(joined))


def self_dual_threshold(vertices: int) -> Generated:
    """SDTH, made from the threshold graph on all vertices but two."""
    if vertices < 4 or vertices % 2:
        raise ValueError("vertices must be even, and at least 4")
    last = vertices - 2
    # A minimal cover leaves out all odd vertices, or one even vertex and the odd ones above it.
    covers = [(*range(1, even), *range(even + 2, last + 1, 2)) for even in range(0, last + 1, 2)]
    return _self_dual(_threshold_edges(last), covers, vertices)


def self_dual_fano(vertices: int) -> Generated:
    """SDFP, made from disjoint Fano planes on all vertices but two."""
    if vertices < 9 or vertices % 7 != 2:
        raise ValueError("vertices must be 2 more than a multiple of 7, and at least 9")
    planes = [
        [tuple(start + point for point in line) for line in _FANO_LINES]
        for start in range(0, vertices - 2, 7)
    ]
    # The plane is its own dual, so a minimal hitting set is one line from each plane.
    dual = (sum(lines, ()) for lines in product(*planes))
    return _self_dual(chain(*planes), dual, vertices)


def monks(rule: int, rows: int = 124, seed: int = 0) -> Generated:
    """A sample of the 432 robots of the MONK's problems (Thrun and others, 1991), without noise."""
    sizes = [3, 3, 2, 3, 4, 2]
    cells = np.random.default_rng(seed).permutation(list(product(*map(range, sizes))))[:rows]
    head, body, _, holding, jacket, _ = cells.T
    rules = {
        1: (head == body) | (jacket == 0),
        2: (cells == 0).sum(axis=1) == 2,
        3: ((jacket == 2) & (holding == 0)) | ((jacket != 3) & (body != 2)),
    }
    return _table(cells, rules[rule], sizes)


GENERATORS: dict[str, Callable[..., Generated]] = {
    generator.__name__: generator
    for generator in (
        *(random, planted, sparse, haussler, detour, monks),
        *(dual_matching, threshold, self_dual_threshold, self_dual_fano),
    )
}
