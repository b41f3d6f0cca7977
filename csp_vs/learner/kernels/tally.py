"""Counts all hitting sets, minimal or not, by branching on the shortest edge."""

from collections.abc import Callable, Sized
from math import prod

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.search import FINISHED, LEVEL_FIELDS, STACK_FULL
from csp_vs.learner.kernels.wordsets import (
    SETS_PER_LEVEL,
    discard,
    discard_range,
    first_of,
    handle_of,
    hits,
    pause,
    shortest_edge,
    size_in_range,
    word_of,
)
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.kernel import Kernel, Pointer, first_bit, helper, pointer, popcount, scratch

_LIMB_BITS = 30
#: Inclusion-exclusion takes 2^n steps for n edges; the kernel never uses it on more than this.
_FEW_EDGES = 16


@helper
def _add_ways(
    free: Pointer,
    at: int,
    words: int,
    sign: int,
    single: Pointer,
    chains: Pointer,
    chain_count: int,
    limbs: int,
    tally: Pointer,
) -> None:
    """Add or subtract the ways to settle the free vertices: 2 for each single one, times
    one more than the free levels of each chain. The first row of `tally` is workspace."""
    power = 0
    for w in range(words):
        power += popcount(free[at + w] & single[w])
    if chain_count == 0:
        tally[power + 1] += sign
        return
    for limb in range(limbs):
        tally[limb] = limb == 0
    for chain in range(chain_count):
        factor = 1 + size_in_range(free, at, chains[2 * chain], chains[2 * chain + 1])
        carry = 0
        for limb in range(limbs):
            carry += tally[limb] * factor
            tally[limb] = carry & (1 << _LIMB_BITS) - 1
            carry >>= _LIMB_BITS
    for limb in range(limbs):
        tally[(power + 1) * limbs + limb] += sign * tally[limb]


@Kernel
def _search(
    width: Sized,
    edge_rows: Words,
    parents: Ints,
    path_array: Ints,
    following: Ints,
    resume_depth: int,
    floor: int,
    allowance: int,
    stack_array: Ints,
    level_array: Ints,
    set_array: Words,
    extent_rows: Ints,
    single_row: Words,
    chain_rows: Ints,
    work_rows: Words,
    tally_rows: Ints,
) -> tuple[int, int]:
    """Tally the sets of vertices that hit every edge and contain each member's parent.

    Invariant: a node stands for every way to settle its free vertices so as to hit its unhit
    edges. Its branches part these by the first vertex of one edge that is chosen.
    """
    words, total = len(width), len(edge_rows)
    edges, path, extent = pointer(edge_rows), pointer(path_array), pointer(extent_rows)
    stack, levels, sets = pointer(stack_array), pointer(level_array), pointer(set_array)
    single, chains, rest = pointer(single_row), pointer(chain_rows), pointer(work_rows)
    tally, limbs, chain_count = pointer(tally_rows), tally_rows.shape[1], len(chain_rows)
    free = scratch(width)

    for w in range(words):
        sets[w] = -1
    discard_range(sets, 0, len(parents), 64 * words)
    for edge in range(total):
        stack[edge] = handle_of(edges, words, edge)
    depth, start, count, work = 0, 0, total, 0

    while True:
        if depth >= resume_depth:
            resume_depth = 0
        own = depth * SETS_PER_LEVEL * words
        levels[depth * LEVEL_FIELDS], levels[depth * LEVEL_FIELDS + 1] = start, count
        for w in range(words):
            free[w], sets[own + words + w] = sets[own + w], 0
        branches = 0
        if count > 3:
            branch = shortest_edge(edges, words, stack, start, count, free)
            for w in range(words):
                sets[own + words + w] = word_of(edges, words, branch, w) & free[w]
                branches += popcount(sets[own + words + w])

        # A few long edges are cheaper by inclusion-exclusion. Row k of `rest` holds what stays
        # free when the latest subset of k edges is left unhit.
        if count <= 3 or (count <= _FEW_EDGES and 1 << count <= 4 * branches * branches):
            for w in range(words):
                rest[w], sets[own + words + w] = free[w], 0
            _add_ways(rest, 0, words, 1, single, chains, chain_count, limbs, tally)
            for subset in range(1, 1 << count):
                size, handle = popcount(subset), stack[start + first_bit(subset)]
                at, sign = size * words, 1 - 2 * (size & 1)
                for w in range(words):
                    rest[at + w] = rest[at - words + w] & ~word_of(edges, words, handle, w)
                _add_ways(rest, at, words, sign, single, chains, chain_count, limbs, tally)
            work += (words + chain_count * limbs) << count

        while True:
            own = depth * SETS_PER_LEVEL * words
            vertex = first_of(sets, own + words, words)
            if vertex < 0:
                depth -= 1
                if depth < floor:
                    return FINISHED, 0
                continue
            # In this branch the vertex and its ancestors are chosen. In later ones it is not
            # chosen, so neither are its descendants.
            child = own + SETS_PER_LEVEL * words
            for w in range(words):
                sets[child + w] = sets[own + w]
            if chain_count:
                discard_range(sets, child, extent[2 * vertex], vertex + 1)
                discard_range(sets, own, vertex, extent[2 * vertex + 1])
                discard_range(sets, own + words, vertex, extent[2 * vertex + 1])
            else:
                discard(sets, child, vertex)
                discard(sets, own, vertex)
                discard(sets, own + words, vertex)
            if depth >= resume_depth or vertex == path[depth]:
                break

        path[depth] = vertex
        if not resume_depth and work > allowance:
            return pause(sets, words, depth, following), 0
        old_start, old_count = levels[depth * LEVEL_FIELDS], levels[depth * LEVEL_FIELDS + 1]
        start, count = old_start + old_count, 0
        if start + old_count > len(stack_array):
            return STACK_FULL, 0
        for i in range(old_start, start):
            stack[start + count] = stack[i]
            count += 1 + hits(edges, words, stack[i], vertex)
        work += (old_count + 8) * words * (-3 if resume_depth else 1)
        depth += 1


def closed_set_count(graph: Hypergraph) -> int:
    """How many hypotheses the graph's vertices make, whatever the edges."""
    return prod((np.diff(_chain_starts(graph)) + 1).tolist())


def _chain_starts(graph: Hypergraph) -> Ints:
    return np.append(np.flatnonzero(graph.parent < 0), len(graph))


class Tally:
    """Partial counts of the hitting sets of a graph whose vertices form chains."""

    kernel = _search

    def __init__(self, graph: Hypergraph) -> None:
        starts = _chain_starts(graph)
        lengths = np.diff(starts)
        extents = np.column_stack([starts[:-1], starts[1:]])
        single = bits.pack(np.repeat(lengths == 1, lengths)[None])
        self._own = (np.repeat(extents, lengths, axis=0), single, extents[lengths > 1])
        limbs = prod((lengths[lengths > 1] + 1).tolist()).bit_length() // _LIMB_BITS + 1
        self._shape = (int((lengths == 1).sum()) + 2, limbs)

    def run(self, call: Callable[..., int], work: int) -> int:
        tally = np.zeros(self._shape, np.int64)
        call(*self._own, np.empty((_FEW_EDGES + 1, self._own[1].shape[1]), np.int64), tally)
        powers, limbs = np.nonzero(tally[1:])
        shifts = (powers + _LIMB_BITS * limbs).tolist()
        return sum(part << shift for part, shift in zip(tally[1:][powers, limbs].tolist(), shifts))
