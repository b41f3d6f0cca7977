"""The negative rows as a hypergraph, whose minimal hitting sets are G.

A vertex is a literal that covers S. A negative row is an edge: the literals that reject it.
A hypothesis is consistent when its literals hit every edge.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from csp_vs.learner.kernels.subsets import first_subset
from csp_vs.learner.redundant_rows import rows_to_keep
from csp_vs.learner.vertices import Vertices
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.instance_space import InstanceSpace
from csp_vs.model.language import Language
from csp_vs.model.literals import Literals
from csp_vs.model.packed import Atom, Packed
from csp_vs.runtime import bits, limits
from csp_vs.runtime.bits import Bools, Ints, Words
from csp_vs.runtime.budget import check_time, timed

#: Edges are tested for redundancy against this many of the shortest, which keeps it linear.
_SHORTEST_EDGES = 1024


@dataclass(frozen=True, eq=False)
class Hypergraph:
    language: InstanceSpace
    vertices: Vertices
    edges: Words
    #: For each edge, the negative row that it came from, counting negative rows only.
    origin: Ints

    @classmethod
    def above(cls, S: Hypothesis, negatives: Ints, useful_only: bool = True) -> "Hypergraph":
        """The hypergraph of the generalisations of S, less redundant edges.

        Counting needs every literal. G needs only the useful: those first to reject some row.
        """
        language, vertices = S.language, Vertices.above(S)
        origin = rows_to_keep(vertices, negatives)
        if len(origin) < len(negatives):
            negatives = negatives[origin]
        if useful_only and len(vertices.parent) > len(language):
            vertices = vertices.select(vertices.first_to_reject(language, negatives))
        size = len(negatives) * len(vertices.parent)
        limits.require_at_most(size, limits.MATRIX_BITS, "negative rows × literals")
        edges = rejecting(vertices, negatives)
        # One empty edge says it all: nothing is consistent.
        filled = edges.any(axis=1)
        kept = slice(None) if filled.all() else [int(np.argmin(filled))]
        graph = cls(language, vertices, edges[kept], origin[kept]).reduced()
        if not useful_only:
            return graph
        if not graph.has_chains:
            return graph.restricted(bits.unpack(np.bitwise_or.reduce(edges)[None], len(graph))[0])
        remaining = negatives[np.searchsorted(origin, graph.origin)]
        return graph.restricted(vertices.first_to_reject(language, remaining))

    @classmethod
    def of_language(cls, language: Language) -> "Hypergraph":
        """Every literal, and no edges."""
        return cls.above(language.empty, np.zeros((0, len(language)), np.uint8), useful_only=False)

    @property
    def attribute(self) -> Ints:
        return self.vertices.attribute

    @property
    def literal(self) -> Ints:
        return self.vertices.literal

    @property
    def parent(self) -> Ints:
        return self.vertices.parent

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def has_chains(self) -> bool:
        return bool((self.parent >= 0).any())

    @property
    def is_one_edge(self) -> bool:
        """Whether this is one short edge of all the vertices, whose answers need no search."""
        is_one_word = self.edges.shape == (1, 1) and not self.has_chains
        return is_one_word and int(self.edges[0, 0]) == (1 << len(self)) - 1

    @cached_property
    def atoms(self) -> list[Atom]:
        attribute, constraint = self.attribute.tolist(), cache(Literals.constraint)
        tables = [self.language.attributes[at].literals for at in attribute]
        return list(zip(attribute, map(constraint, tables, self.literal.tolist())))

    @cached_property
    def constraint(self) -> Callable[[int], int]:
        """The constraint of a vertex."""
        language, attribute, literal = self.language, self.attribute.tolist(), self.literal.tolist()
        return cache(lambda v: language[attribute[v]].literals.constraint(literal[v]))

    def packed(self, words: Words) -> Packed:
        return Packed(self.language, self.atoms, words)

    def hypothesis(self, vertices: Iterable[int]) -> Hypothesis:
        atoms = ((int(self.attribute[vertex]), self.constraint(vertex)) for vertex in vertices)
        return Hypothesis.of_atoms(self.language, atoms)

    def by_attribute(self) -> Iterator[tuple[int, slice]]:
        """Each attribute that has vertices, and their range."""
        starts = np.flatnonzero(np.diff(self.attribute, prepend=-1)).tolist()
        for start, stop in zip(starts, [*starts[1:], len(self)]):
            yield int(self.attribute[start]), slice(start, stop)

    def rejecting(self, points: Ints) -> Words:
        """For each encoded instance, the vertices that reject it."""
        return rejecting(self.vertices, points)

    def drop_implied(self, sets: Bools) -> None:
        """In each row of flags, clear each vertex that is followed by a child, which implies it."""
        follows_parent = self.parent[1:] == np.arange(len(self) - 1)
        sets[:, :-1] &= ~(sets[:, 1:] & follows_parent)

    def restricted(self, keep: Bools) -> "Hypergraph":
        if keep.all():
            return self
        edges = bits.select_columns(self.edges, np.flatnonzero(keep))
        return Hypergraph(self.language, self.vertices.select(keep), edges, self.origin)

    def reduced(self) -> "Hypergraph":
        """Shortest edges first, without repeats and most of those that contain another."""
        sizes = bits.sizes(self.edges)
        order = np.lexsort((*self.edges.T[::-1], sizes))
        edges = self.edges[order]
        fresh = np.append(True, (edges[1:] != edges[:-1]).any(axis=1))[: len(edges)]
        order, edges = order[fresh], edges[fresh]
        shorter = np.minimum(np.searchsorted(sizes[order], sizes[order]), _SHORTEST_EDGES)
        needed = first_subset(edges, edges, shorter) < 0
        return replace(self, edges=edges[needed], origin=self.origin[order[needed]])

    def components(self) -> list["Hypergraph"]:
        """Independent parts, each with at least one edge. Vertices in no part are free."""
        leader = [v if above < 0 else above for v, above in enumerate(self.parent.tolist())]

        def find(vertex: int) -> int:
            while leader[vertex] != vertex:
                leader[vertex] = vertex = leader[leader[vertex]]
            return vertex

        groups: dict[int, int] = {}
        for vertex in range(len(self)):
            groups[find(vertex)] = groups.get(find(vertex), 0) | 1 << vertex
        firsts = []
        for edge in bits.to_masks(self.edges):
            if len(groups) == 1:
                return [self]
            firsts.append(bits.lowest(edge))
            root = find(firsts[-1])
            while outside := edge & ~groups[root]:
                other = find(bits.lowest(outside))
                leader[other] = root
                groups[root] |= groups.pop(other)
        rows: dict[int, list[int]] = {}
        for row, first in enumerate(firsts):
            rows.setdefault(find(first), []).append(row)
        members: dict[int, list[int]] = {}
        for vertex in range(len(self)):
            members.setdefault(find(vertex), []).append(vertex)
        return [self._part(rows[root], np.array(members[root])) for root in timed(sorted(rows))]

    def _part(self, rows: list[int], kept: Ints) -> "Hypergraph":
        """These edges over these vertices, among which is the parent of each."""
        own = Vertices._make(column[kept] for column in self.vertices)
        parent = np.where(own.parent < 0, -1, np.searchsorted(kept, own.parent))
        edges = bits.select_columns(self.edges[rows], kept)
        return Hypergraph(self.language, own._replace(parent=parent), edges, self.origin[rows])


def rejecting(vertices: Vertices, points: Ints) -> Words:
    parts = []
    for rows in bits.slices(len(points), 8 * max(len(vertices.parent), points.shape[1])):
        check_time()
        parts.append(bits.pack(vertices.reject(points[rows])))
    return np.concatenate(parts)
