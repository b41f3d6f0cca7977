"""The shortest members of a G that is too large to list, by searches under rising caps.

To find even one shortest member is NP-hard. So the searches share an allowance of work, and when
it runs out the shortest members met so far are the answer.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from csp_vs.errors import Undecided
from csp_vs.learner.boundary import CappedBoundary
from csp_vs.learner.breakdown import constraint_counts
from csp_vs.learner.kernels.search import Job, Result, Search, Task
from csp_vs.model.packed import Packed
from csp_vs.runtime.bits import Words
from csp_vs.runtime.budget import check_time

#: Work is in words of edges passed over. All the searches together get some tenths of a second.
_WORK = 1 << 30
#: Slices start short, so that small problems stay interpreted, and end at a few milliseconds.
_FIRST_SLICE, _LONGEST_SLICE = 1 << 9, 1 << 23
#: Sorting holds the members, so a longer listing streams in the order of the search.
_MOST_SORTED = 1_000_000


class _OutOfWork(Exception):
    pass


@dataclass
class _Allowance:
    work: int


class _BoundedSearch(Search[Result]):
    """One core and a fixed series of slices, so that it stops at the same node on any machine."""

    def __init__(self, left: _Allowance, job: Job[Result], vertices: int, *lists: Words) -> None:
        super().__init__(job, vertices, *lists)
        self._left = left

    def __iter__(self) -> Iterator[Result]:
        tasks, work = [Task()], _FIRST_SLICE
        while tasks:
            check_time()
            cost = work + self._edges.size
            self._left.work -= cost
            if self._left.work < 0:
                raise _OutOfWork
            result, call = self._slice(self._job.kernel.pick(cost), tasks[0], work)
            tasks = call.rest()
            yield result
            work = min(_LONGEST_SLICE, 2 * work)


def shortest_first(G: CappedBoundary, limit: int) -> Iterator[Packed]:
    """All of G in its own order or, if it has over `limit` members, the shortest and one more."""
    if not 0 < limit <= _MOST_SORTED:
        yield from G.blocks()
        return
    held: list[Words] = []
    try:
        _gather(G.blocks(), limit + 1, held)
        if sum(map(len, held)) > limit:
            _add_shorter(G, limit, held)
    except Undecided:
        if held:
            yield G.graph.packed(_shortest(G, held, limit))
        raise
    yield from map(G.graph.packed, held)


def _add_shorter(G: CappedBoundary, limit: int, held: list[Words]) -> None:
    """Take in members of each size in turn, and keep in `held` the `limit` + 1 shortest."""
    held[:] = [_shortest(G, held, limit + 1)]
    sizes = constraint_counts(G.graph, held[0])
    # Where all members are long, one search saves a search for each size below theirs.
    shortest = int(sizes[0])
    complete_up_to = shortest - 1 if _has_none_within(G, shortest - 1) else 0
    cap, left = complete_up_to + 1, _WORK
    while cap < sizes[limit - 1] and left > G.graph.edges.size + _FIRST_SLICE:
        # To rule a size out can be far harder than to find members of the next, so half is kept.
        share = _Allowance(left // 2)
        capped = G.at_most(cap).searched_by(partial(_BoundedSearch, share))
        with suppress(_OutOfWork):
            _gather(_longer_than(capped, complete_up_to), limit, held)
            complete_up_to = cap
        if len(held) > 1:
            held[:] = [_shortest(G, held, limit + 1)]
            sizes = constraint_counts(G.graph, held[0])
        cap, left = cap + 1, left // 2 + share.work


def _has_none_within(G: CappedBoundary, cap: int) -> bool:
    """Whether a very brief search shows that no member is this short."""
    allowance = _Allowance(_FIRST_SLICE + 4 * G.graph.edges.size)
    try:
        return not G.searched_by(partial(_BoundedSearch, allowance)).at_most(cap)
    except _OutOfWork:
        return False


def _longer_than(G: CappedBoundary, size: int) -> Iterator[Packed]:
    for block in G.blocks():
        yield block.select(constraint_counts(G.graph, block.words) > size)


def _gather(blocks: Iterable[Packed], wanted: int, held: list[Words]) -> None:
    """Append the first members to `held`, where they outlast a search that is stopped."""
    for block in blocks:
        held.append(block.words[:wanted].copy())
        wanted -= len(held[-1])
        if not wanted:
            return


def _shortest(G: CappedBoundary, held: list[Words], count: int) -> Words:
    """So many distinct members, by size, and within a size in the order that they were met."""
    words = np.concatenate(held)
    words = words[np.sort(np.unique(words, axis=0, return_index=True)[1])]
    return words[np.argsort(constraint_counts(G.graph, words), kind="stable")[:count]]
