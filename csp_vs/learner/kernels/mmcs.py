"""Minimal hitting sets, after the MMCS algorithm.

Murakami and Uno, "Efficient algorithms for dualizing large-scale hypergraphs" (2014).
"""

from collections.abc import Callable, Sized
from typing import Literal

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.forced import find_forced, keep_unhit, update_critical
from csp_vs.learner.kernels.search import FINISHED, LEVEL_FIELDS, STACK_FULL
from csp_vs.learner.kernels.size_cap import apply_cap
from csp_vs.learner.kernels.wordsets import (
    SETS_PER_LEVEL,
    contains,
    discard,
    first_of,
    handle_of,
    hits,
    pause,
    shortest_edge,
    word_of,
)
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.kernel import Kernel, bit, first_bit, pointer, popcount, scratch, shift_up

_BLOCK_WORDS = 1 << 19
#: With fewer unhit edges than this, looking for more forced vertices costs more than it saves.
_FORCING_EDGES = 12
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")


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
    shape_rows: Words,
    peer_rows: Ints,
    cap: int,
    out_rows: Words,
) -> tuple[int, int]:
    """Count the minimal hitting sets, and write them to `out_rows` unless that has no rows.

    An edge is *critical* for a chosen vertex if no other chosen vertex hits it, and the
    vertex's parent would not. Invariant: every chosen vertex has a critical edge, and would
    keep one if any single candidate were chosen too. So no set is ever tested for minimality.

    Each level keeps its candidates, its branches to come and its chosen vertices in `sets`. On
    the stack it keeps its unhit edges, then a list of critical edges, led by its length, for
    each chosen vertex that could still lose them all.
    """
    words, total = len(width), len(edge_rows)
    edges, parent, path = pointer(edge_rows), pointer(parents), pointer(path_array)
    stack, levels, sets = pointer(stack_array), pointer(level_array), pointer(set_array)
    linked, roots, out = pointer(shape_rows[0]), pointer(shape_rows[1]), pointer(out_rows)
    candidates, in_all, useful = scratch(width), scratch(width), scratch(width)
    fatal, chosen, forced = scratch(width), scratch(width), scratch(width)
    peers, capped = pointer(peer_rows), cap < len(parents)
    writing, room = len(out_rows) > 0, len(out_rows) - len(parents) - 1

    for w in range(words):
        candidates[w], in_all[w], chosen[w] = -1, -1, 0
    for edge in range(total):
        stack[edge] = handle_of(edges, words, edge)
        for w in range(words):
            in_all[w] &= edges[edge * words + w]
    depth, start, count, lists, end = 0, 0, total, total, total
    found, work = 0, 0

    while True:
        if capped:
            apply_cap(cap, edges, words, stack, start, count, candidates, sets, path, depth, peers)

        # A candidate in every unhit edge completes a set, unless its parent does too.
        if not resume_depth:
            for w in range(words):
                finishing = in_all[w] & candidates[w]
                while finishing:
                    vertex = 64 * w + first_bit(finishing)
                    finishing &= ~bit(vertex)
                    above = parent[vertex]
                    if above >= 0 and contains(in_all, words, above):
                        continue
                    if writing:
                        for x in range(words):
                            out[found * words + x] = chosen[x]
                        out[found * words + w] |= bit(vertex)
                    found += 1
        for w in range(words):
            candidates[w] &= ~in_all[w]

        # Some other candidate must hit the edge that has the fewest.
        branch, branches = shortest_edge(edges, words, stack, start, count, candidates), 0
        for w in range(words):
            branches += popcount(word_of(edges, words, branch, w) & candidates[w])
        worthwhile = branches == 1 and count > _FORCING_EDGES and not capped
        if worthwhile and find_forced(edges, words, stack, start, count, candidates, roots, forced):
            work += (count + end - lists) * words * (-3 if resume_depth else 1)
            for w in range(words):
                chosen[w] |= forced[w]
                candidates[w] &= ~forced[w]
            kept = update_critical(edges, words, stack, lists, end, forced, candidates, fatal)
            count = keep_unhit(edges, words, stack, start, count, start, forced, in_all)
            if kept >= 0 and count:
                end = kept
                continue
            for w in range(words):
                candidates[w] = 0
                if kept >= 0 and writing:
                    out[found * words + w] = chosen[w]
            found += kept >= 0

        level, own = depth * LEVEL_FIELDS, depth * SETS_PER_LEVEL * words
        levels[level], levels[level + 1] = start, count
        levels[level + 2], levels[level + 3] = lists, end
        for w in range(words):
            sets[own + w], sets[own + 2 * words + w] = candidates[w], chosen[w]
            sets[own + words + w] = word_of(edges, words, branch, w) & candidates[w]

        while True:
            own = depth * SETS_PER_LEVEL * words
            vertex = first_of(sets, own + words, words)
            if vertex < 0:
                depth -= 1
                if depth < floor:
                    return FINISHED, found
                continue
            discard(sets, own, vertex)
            discard(sets, own + words, vertex)
            if depth < resume_depth and vertex != path[depth]:
                continue
            path[depth] = vertex
            if not resume_depth and (work > allowance or (writing and found > room)):
                return pause(sets, words, depth, following), found
            if depth + 1 == resume_depth:
                resume_depth = 0

            # Choosing the vertex splits the unhit edges: the rest, and those critical for it.
            level = depth * LEVEL_FIELDS
            old_start, old_count = levels[level], levels[level + 1]
            old_lists, start = levels[level + 2], levels[level + 3]
            if 2 * start + 2 * old_count + 2 - old_lists > len(stack_array):
                return STACK_FULL, 0
            lists = start + old_count
            count, end, above = 0, lists + 1, parent[vertex]
            for w in range(words):
                in_all[w], useful[w], fatal[w] = -1, 0, -1
            for i in range(old_start, old_start + old_count):
                handle = stack[i]
                hit = hits(edges, words, handle, vertex)
                critical = hit if above < 0 else hit & ~hits(edges, words, handle, above)
                stack[start + count], stack[end] = handle, handle
                count += 1 + hit
                end -= critical
                for w in range(words):
                    word = word_of(edges, words, handle, w)
                    in_all[w] &= word | hit
                    fatal[w] &= word | ~critical
                    useful[w] |= word & ~hit & ~(shift_up(word) & linked[w])
            stack[lists] = end - lists - 1
            remaining = 0
            for w in range(words):
                candidates[w] = sets[own + w] & useful[w] & ~fatal[w]
                remaining |= candidates[w]
            # Replaying earns allowance, so that it never takes most of the time.
            work += (old_count + start - old_lists + 8) * words * (-3 if resume_depth else 1)

            # Earlier vertices lose the critical edges that this one hits.
            at = old_lists
            while at < start and remaining:
                length, head, safe = stack[at], end, False
                end += 1
                for w in range(words):
                    fatal[w] = -1
                for i in range(at + 1, at + 1 + length):
                    handle = stack[i]
                    hit = hits(edges, words, handle, vertex)
                    stack[end] = handle
                    end += 1 + hit
                    threats = hit
                    for w in range(words):
                        word = word_of(edges, words, handle, w)
                        fatal[w] &= word | hit
                        threats |= word & candidates[w]
                    safe |= threats == 0
                stack[head] = end - head - 1
                end = head if safe else end
                remaining = 0
                for w in range(words):
                    candidates[w] &= ~fatal[w]
                    remaining |= candidates[w]
                at += length + 1
            if remaining:
                break

        for w in range(words):
            chosen[w] = sets[own + 2 * words + w] | (bit(vertex) if w == vertex >> 6 else 0)
        depth += 1


class HittingSets:
    """Blocks of minimal hitting sets, for a hypergraph that has edges."""

    kernel = _search

    def __init__(self, graph: Hypergraph, max_size: int | None = None) -> None:
        self._graph = graph
        # Vertices that directly follow their parent: a shift then finds a chain's first in an edge.
        follows = (graph.parent >= 0) & (graph.parent == np.arange(len(graph)) - 1)
        sides = [np.searchsorted(graph.attribute, graph.attribute, side) for side in _SIDES]
        cap = len(graph) if max_size is None else min(max_size, len(graph))
        self._own = (bits.pack(np.array([follows, graph.parent < 0])), np.column_stack(sides), cap)

    def run(self, call: Callable[..., int], work: int) -> Words:
        words = self._graph.edges.shape[1]
        out = np.empty((min(work, _BLOCK_WORDS) // words + len(self._graph) + 2, words), np.int64)
        return out[: call(*self._own, out)]

    def counting(self) -> "HittingSetCounts":
        return HittingSetCounts(*self._own)


class HittingSetCounts:
    """The sizes of the same blocks, without writing them."""

    kernel = _search

    def __init__(self, shape: Words, peers: Ints, max_size: int) -> None:
        self._own = (shape, peers, max_size, shape[:0])

    def run(self, call: Callable[..., int], work: int) -> int:
        return call(*self._own)
