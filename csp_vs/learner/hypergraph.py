"""The negative rows as a hypergraph, whose minimal hitting sets are G.

A vertex is a literal that covers S. A negative row is an edge: the literals that reject it.
A hypothesis is consistent when its literals hit every edge.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from csp_vs.model import bits, limits
from csp_vs.model.bits import Bools, Ints, Words
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.packed import Atom, Packed
from csp_vs.model.problem import present_points
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.kernel import Kernel, pointer, width_of

#: Edges are tested for redundancy against this many of the shortest, which keeps it linear.
_SHORTEST_EDGES = 1024
_THINNING_ABOVE_BITS = 1 << 26
_THINNING_ROUNDS = 300


@dataclass(frozen=True, eq=False)
class Hypergraph:
    language: Language
    #: For each vertex: its attribute, its literal there, and the next looser vertex or -1.
    attribute: Ints
    literal: Ints
    parent: Ints
    edges: Words
    #: For each edge, the negative row that it came from, counting negative rows only.
    origin: Ints

    @classmethod
    def above(cls, floor: Hypothesis, negatives: Ints, useful_only: bool = True) -> "Hypergraph":
        """The hypergraph of the generalisations of `floor`, less redundant edges.

        Counting needs every literal. G needs only the useful: those first to reject some row.
        """
        language = floor.language
        free = range(len(language)) if floor.is_empty else floor.constraints
        chosen = {at: language[at].literals.containing(floor.constraint(at)) for at in free}
        if (covered := floor.coverage(negatives)).any():
            # One empty edge says it all: nothing is consistent.
            nothing = cls._of_literals(language, {})
            return replace(
                nothing, edges=bits.from_masks([0], 0), origin=np.flatnonzero(covered)[:1]
            )
        origin = _thinned(language, chosen, negatives)
        if len(origin) < len(negatives):
            negatives = negatives[origin]
        graph = cls._of_literals(language, chosen)
        if useful_only:
            graph = graph.restricted(graph._first_to_reject(negatives))
        limits.require_at_most(
            len(negatives) * len(graph), limits.MATRIX_BITS, "negative rows × literals"
        )
        graph = replace(graph, edges=graph.rejecting(negatives), origin=origin).reduced()
        if useful_only and graph.has_chains:
            remaining = negatives[np.searchsorted(origin, graph.origin)]
            graph = graph.restricted(graph._first_to_reject(remaining))
        return graph

    @classmethod
    def of_language(cls, language: Language) -> "Hypergraph":
        """Every literal, and no edges."""
        every = {at: np.arange(len(attribute.literals)) for at, attribute in enumerate(language)}
        return cls._of_literals(language, every)

    @classmethod
    def _of_literals(cls, language: Language, chosen: Mapping[int, Ints]) -> "Hypergraph":
        none: Ints = np.zeros(0, np.int64)
        attribute, literal, parent, count = [none], [none], [none], 0
        for at, indices in chosen.items():
            above = language[at].literals.parent[indices]
            attribute.append(np.full(len(indices), at))
            literal.append(indices)
            parent.append(np.where(above < 0, -1, count + np.searchsorted(indices, above)))
            count += len(indices)
        columns = (np.concatenate(attribute), np.concatenate(literal), np.concatenate(parent))
        return cls(language, *columns, np.zeros((0, bits.words_for(count)), np.int64), none)

    def __len__(self) -> int:
        return len(self.parent)

    @property
    def has_chains(self) -> bool:
        return bool((self.parent >= 0).any())

    @cached_property
    def atoms(self) -> list[Atom]:
        return [(at, self.constraint(vertex)) for vertex, at in enumerate(self.attribute.tolist())]

    @cached_property
    def constraint(self) -> Callable[[int], int]:
        """The constraint of a vertex."""
        language, attribute, literal = self.language, self.attribute.tolist(), self.literal.tolist()
        return cache(lambda v: language[attribute[v]].literals.constraint(literal[v]))

    def packed(self, words: Words) -> Packed:
        return Packed(self.language, self.atoms, words)

    def hypothesis(self, vertices: Iterable[int]) -> Hypothesis:
        constraints: dict[int, int] = {}
        for vertex in vertices:
            at = int(self.attribute[vertex])
            constraints[at] = constraints.get(at, -1) & self.constraint(vertex)
        return Hypothesis(self.language, constraints)

    def by_attribute(self) -> Iterator[tuple[int, slice]]:
        """Each attribute that has vertices, and their range."""
        starts = np.flatnonzero(np.diff(self.attribute, prepend=-1)).tolist()
        for start, stop in zip(starts, [*starts[1:], len(self)]):
            yield int(self.attribute[start]), slice(start, stop)

    def rejecting(self, points: Ints) -> Words:
        """For each encoded instance, the vertices that reject it."""
        parts = []
        for rows in bits.slices(len(points), len(self) // 8):
            check_time()
            flags = np.empty((len(points[rows]), len(self)), np.bool_, order="F")
            for at, vertices in self.by_attribute():
                literals = self.language[at].literals
                flags[:, vertices] = literals.rejects(self.literal[vertices], points[rows, at])
            parts.append(bits.pack(flags))
        return np.concatenate(parts)

    def _first_to_reject(self, negatives: Ints) -> Bools:
        rejected = np.zeros(len(self) + 1, np.int64)
        for at, vertices in self.by_attribute():
            present = present_points(negatives[:, at], self.language[at])
            rejected[vertices] = self.language[at].literals.rejection_counts(present)[
                self.literal[vertices]
            ]
        return rejected[:-1] > rejected[self.parent]

    def restricted(self, keep: Bools) -> "Hypergraph":
        """Only these vertices. A vertex whose parent goes hangs from the next one above."""
        if keep.all():
            return self
        kept = np.flatnonzero(keep)
        nearest = np.append(np.where(keep, np.arange(len(self)), self.parent), -1)
        while not np.array_equal(nearest, nearest[nearest]):
            nearest = nearest[nearest]
        parent = np.append(np.cumsum(keep) - 1, -1)[nearest[self.parent[kept]]]
        edges = bits.select_columns(self.edges, kept)
        return Hypergraph(
            self.language, self.attribute[kept], self.literal[kept], parent, edges, self.origin
        )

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
        return [
            replace(self, edges=self.edges[rows[root]], origin=self.origin[rows[root]]).restricted(
                bits.to_flags(groups[root], len(self))
            )
            for root in sorted(rows)
        ]


def _thinned(language: Language, chosen: Mapping[int, Ints], negatives: Ints) -> Ints:
    """The rows worth keeping, found without the matrix, which long chains would make huge.

    Each round takes the row nearest to S and drops the rows that it shields from S.
    """
    kept = np.arange(len(negatives))
    literal_count = sum(map(len, chosen.values()))
    if literal_count < 64 * len(chosen) or len(kept) * literal_count <= _THINNING_ABOVE_BITS:
        return kept
    distance = np.zeros(len(negatives), np.int64)
    for at, indices in chosen.items():
        literals, points = language[at].literals, negatives[:, at]
        for inside in (True, False):
            some = indices[literals.inside[indices] == inside]
            started = np.searchsorted(np.sort(literals.low[some]), points, "right")
            within = started - np.searchsorted(np.sort(literals.high[some]), points)
            distance += len(some) - within if inside else within
    kept = np.argsort(distance, kind="stable")
    for done in range(_THINNING_ROUNDS):
        if done >= len(kept):
            break
        check_time()
        shielded = kept[done + 1 :]
        for at, indices in chosen.items():
            literals = language[at].literals
            hit = np.zeros(len(literals) + 1, np.bool_)
            hit[indices] = literals.rejects(indices, negatives[kept[done : done + 1], at])[0]
            loosest = np.flatnonzero(hit[:-1] & ~hit[literals.parent])
            shielded = shielded[literals.rejects(loosest, negatives[shielded, at]).all(axis=1)]
        kept = kept[~np.isin(kept, shielded)]
    return np.sort(kept)


def first_subset(edges: Words, sets: Words, tried: Ints) -> Ints:
    """For set i, the index of the first of edges[:tried[i]] that lies inside it, or -1."""
    found = np.empty(len(sets), np.int64)
    width = width_of(edges.shape[1])
    for rows in bits.slices(len(sets), int(tried.max(initial=0)) // 16):
        check_time()
        scan = _first_subset.pick(int(tried[rows].sum()) // 4)
        scan(width, edges, sets[rows], tried[rows], found[rows])
    return found


@Kernel
def _first_subset(
    width: Sized, edge_rows: Words, set_rows: Words, tried: Ints, found: Ints
) -> None:
    words, edges, sets = len(width), pointer(edge_rows), pointer(set_rows)
    for row in range(len(found)):
        found[row] = -1
        for edge in range(tried[row]):
            w = 0
            while w < words and edges[edge * words + w] & ~sets[row * words + w] == 0:
                w += 1
            if w == words:
                found[row] = edge
                break
