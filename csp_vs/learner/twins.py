"""Twins: vertices that are in exactly the same edges, and so can be searched as one.

A minimal hitting set has at most one of a class of twins, and any one will do. A hitting set
that need not be minimal may have any non-empty part of the class in its place.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from math import prod
from typing import Self

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.expansion import expanded
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints, Words

#: With fewer vertices, any search is over in about the time that it takes to look for twins.
_FEW_VERTICES = 24
#: Merging pays if it removes this share of the vertices. With fewer twins, the search finds sets
#: about as fast as they can be expanded.
_WORTH_MERGING = 0.2
#: The edges are folded onto this many rows, once for each. They have no common factor, so that
#: edges in a regular pattern do not cancel out every time.
_FOLDS = (61, 63, 64)
_HASH_FACTOR = 0x2545F4914F6CDD1D


class Twins:
    """A hypergraph with each class of twins merged into its first vertex."""

    def __init__(self, whole: Hypergraph, first: Ints) -> None:
        """`first` gives, for each vertex, the first of its class."""
        is_first = first == np.arange(len(whole))
        self._first = first
        self.graph = whole.restricted(is_first)
        #: How many twins each vertex of the merged graph stands for.
        self.sizes: Ints = np.bincount(first, minlength=len(whole))[is_first]

    @classmethod
    def of(cls, graph: Hypergraph, capped: bool = False, largest: int | None = None) -> Self:
        """Merged only if that pays. A class of over `largest` vertices is merged in pieces.

        If sets are `capped`, twins must also add alike to the number of attributes constrained.
        """
        alone = np.arange(len(graph))
        if len(graph) < _FEW_VERTICES:
            return cls(graph, alone)
        active = _in_some_edges(graph)
        candidates, too_few = _candidates(graph, active), _WORTH_MERGING * len(active)
        if len(candidates) <= too_few:
            return cls(graph, alone)
        first = _first_twins(graph, candidates, capped, largest)
        pays = np.count_nonzero(first != alone) > too_few
        return cls(graph, first if pays else alone)

    @property
    def are_merged(self) -> bool:
        return len(self.graph) < len(self._first)

    def expanded(self, blocks: Iterable[Words]) -> Iterable[Words]:
        """The minimal hitting sets of the whole graph, from those of the merged one."""
        return expanded(blocks, self._first) if self.are_merged else blocks

    @cached_property
    def by_size(self) -> dict[int, Words]:
        """For each size over 1, the set of the merged vertices that have it."""
        sizes = sorted(set(self.sizes.tolist()) - {1})
        return {size: bits.pack((self.sizes == size)[None])[0] for size in sizes}

    def count_expanded(self, block: Words) -> int:
        """How many sets `expanded` would make of these."""
        taken = [_shared_counts(block, vertices) for vertices in self.by_size.values()]
        largest = prod(size ** int(own.max(initial=0)) for size, own in zip(self.by_size, taken))
        ways = np.ones(len(block), np.int64 if largest * len(block) < 1 << 63 else object)
        for size, own in zip(self.by_size, taken):
            powers = [size**power for power in range(int(own.max(initial=0)) + 1)]
            ways *= np.array(powers, ways.dtype)[own]
        return int(ways.sum())


def _first_twins(graph: Hypergraph, candidates: Ints, capped: bool, largest: int | None) -> Ints:
    """For each vertex, the first of its class. Only the candidates are compared, and exactly."""
    # Under a cap, a vertex that shares its attribute can stand in only for one of that attribute.
    groups = np.where(capped & _shares_attribute(graph), graph.attribute, -1)[candidates]
    keys = zip(groups.tolist(), map(bytes, _columns(graph.edges, candidates)))
    first = np.arange(len(graph))
    classes: dict[tuple[int, bytes], list[int]] = {}
    for vertex, key in zip(candidates.tolist(), keys):
        if key not in classes or len(classes[key]) == largest:
            classes[key] = []
        classes[key].append(vertex)
        first[vertex] = classes[key][0]
    return first


def _shared_counts(block: Words, vertices: Words) -> Ints:
    """How many of the vertices each set has."""
    counts = np.zeros(len(block), np.intp)
    for word in np.flatnonzero(vertices):
        counts += np.bitwise_count((block[:, word] & vertices[word]).view(np.uint64))
    return counts


def _shares_attribute(graph: Hypergraph) -> Bools:
    return np.bincount(graph.attribute)[graph.attribute] > 1


def _in_some_edges(graph: Hypergraph) -> Ints:
    """The vertices that are in some edges but not all. The others cost a search nothing."""
    union, common = (
        combine.reduce(_folded(graph.edges, _FOLDS[0], combine))
        for combine in (np.bitwise_or, np.bitwise_and)
    )
    return np.flatnonzero(bits.unpack((union & ~common)[None], len(graph))[0])


def _candidates(graph: Hypergraph, vertices: Ints) -> Ints:
    """Of these, all that have a twin and seldom any other, by a hash of each vertex's edges.

    Only a vertex that is a chain by itself counts as a twin.
    """
    is_single = graph.parent < 0
    is_single[graph.parent[~is_single]] = False
    vertices = vertices[is_single[vertices]]
    hashes = np.zeros(len(vertices), np.int64)
    for rows in _FOLDS:
        # Twins are still twins in the exclusive or of some edges.
        folded = bits.unpack(_folded(graph.edges, rows, np.bitwise_xor), len(graph))
        hashes = hashes * _HASH_FACTOR + bits.pack(folded.T[vertices])[:, 0]
    _, kind, repeats = np.unique(hashes, return_inverse=True, return_counts=True)
    return vertices[repeats[kind] > 1]


def _folded(edges: Words, rows: int, combine: np.ufunc) -> Words:
    """The edges combined into so many rows. Edge number i goes into row i % `rows`."""
    whole = len(edges) // rows * rows
    folded: Words = combine.reduce(edges[:whole].reshape(-1, rows, edges.shape[1]))
    top = folded[: len(edges) - whole]
    combine(top, edges[whole:], out=top)
    return folded


def _columns(edges: Words, vertices: Ints) -> Iterator[Words]:
    """For each of the vertices, the set of its edges."""
    size = 64 * edges.shape[1]
    parts = [
        bits.pack(bits.unpack(edges[rows], size).T[vertices])
        for rows in bits.slices(len(edges), size)
    ]
    return iter(np.concatenate(parts, axis=1))
