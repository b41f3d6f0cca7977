"""Minimal hitting sets, with sets in and sets out."""

import sys
from collections.abc import Hashable, Iterable, Iterator
from itertools import islice, pairwise
from os import PathLike
from time import monotonic

import numpy as np

from csp_vs.formats.edges import is_collection
from csp_vs.formats.reader import read
from csp_vs.learner.general import GeneralBoundary
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.model.vertex_language import VertexLanguage, VertexSet
from csp_vs.runtime import bits, limits
from csp_vs.runtime.budget import budget, check_time
from csp_vs.space.with_positives import WithPositives

#: Sets are made this many at a time, which keeps the garbage collector's work small.
_BATCH = 512
_SHOWN_SETS = 5


class HittingSets:
    """The minimal hitting sets of a hypergraph, found on demand and never stored.

    Each pass gives the same frozensets in the same order. Truth says whether there is any.
    """

    def __init__(
        self, problem: Problem, max_size: int | None, timeout: float | None, jobs: int | None
    ) -> None:
        assert isinstance(problem.language, VertexLanguage)
        self.problem, self.max_size = problem, max_size
        self._language, self._timeout, self._jobs = problem.language, timeout, jobs
        self._G: GeneralBoundary = WithPositives(problem).G.at_most(max_size)
        self._count: int | None = None

    @property
    def vertices(self) -> tuple[Hashable, ...]:
        return self._language.vertices

    def __iter__(self) -> Iterator[VertexSet]:
        """Only our own work counts against the timeout, and not the caller's between two sets."""
        batches, spent = self._batches(), 0.0
        while True:
            start = monotonic()
            with budget(self._timeout, self._jobs, spent):
                check_time()
                batch = next(batches, None)
            if batch is None:
                return
            spent += monotonic() - start
            yield from batch

    def _batches(self) -> Iterator[list[VertexSet]]:
        for block in self._G.blocks():
            own = np.fromiter((self.vertices[at] for at, _ in block.atoms), object)
            for start in range(0, len(block), _BATCH):
                yield _sets_of(block.select(slice(start, start + _BATCH)), own)

    def count(self) -> int:
        """How many there are, however many. They are not listed if that can be avoided."""
        if self._count is None:
            self._count = self._G.count(self._timeout, self._jobs)
        return self._count

    def __len__(self) -> int:
        limits.require_at_most(self.count(), sys.maxsize, "sets for len(), but not for count()")
        return self.count()

    def count_by_size(self) -> dict[int, int]:
        return self._G.count_by_size(self._timeout, self._jobs)

    def __bool__(self) -> bool:
        return next(iter(self), None) is not None

    def __contains__(self, candidate: object) -> bool:
        """By the definition, with no search: it hits each edge, and each vertex alone hits one."""
        if not is_collection(candidate):
            return False
        places = set()
        for vertex in candidate:
            place = self._language.place(vertex)
            if place is None or self.vertices[place] != vertex:
                return False
            places.add(place)
        if self.max_size is not None and len(places) > self.max_size:
            return False
        hits = self.problem.negatives[:, sorted(places)] == 0
        counts = hits.sum(axis=1)
        return bool(counts.all() and hits[counts == 1].any(axis=0).all())

    def __repr__(self) -> str:
        first = list(islice(self, _SHOWN_SETS + 1))
        shown = [self._shown(members) for members in first[:_SHOWN_SETS]]
        return f"HittingSets[{', '.join(shown + ['…'] * (len(first) > _SHOWN_SETS))}]"

    def _shown(self, members: VertexSet) -> str:
        return "{" + ", ".join(repr(v) for v in self.vertices if v in members) + "}"


def _sets_of(block: Packed, vertices: np.ndarray) -> list[VertexSet]:
    columns = np.flatnonzero(bits.unpack(block.words, len(vertices))) % max(1, len(vertices))
    members = vertices[columns].tolist()
    ends = np.cumsum(bits.sizes(block.words)).tolist()
    return [frozenset(members[start:stop]) for start, stop in pairwise([0, *ends])]


def hitting_sets(
    edges: Iterable[Iterable[Hashable]] | str | PathLike[str],
    *,
    max_size: int | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
) -> HittingSets:
    """The minimal sets of vertices that meet every edge. `edges` may also be a file.

    With `max_size`, larger sets are never produced. `timeout` holds for each pass or count.
    """
    with budget(timeout, jobs):
        return HittingSets(read(edges, format="hypergraph"), max_size, timeout, jobs)
