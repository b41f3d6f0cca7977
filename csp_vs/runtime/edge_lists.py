"""Numbered lists of edges, and the few passes over them of which every search is made.

Each function here is the meaning of an operation, and is what the interpreter runs.
`lowering/lists.py` and `lowering/avx512.py` give the machine code. There the lists lie end to
end like a stack, so writing list n discards every later one.
"""

from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from csp_vs.runtime.bits import Ints, Words, elements, to_masks
from csp_vs.runtime.vertex_sets import VertexSet, Width

EdgeLists = dict[int, list[VertexSet]]
#: Edges of up to this many words are copied into the lists. Longer ones are listed by number.
WORDS_IN_A_SLOT = 2


class Kept(NamedTuple):
    """What a pass learns, at no further cost, about the list that it writes."""

    length: int
    #: The vertices in all of its edges, and those in some.
    common: VertexSet
    union: VertexSet


def edge_lists(width: Width, edges: Words, slots: Ints, bounds: Ints) -> EdgeLists:
    """List i holds edges[bounds[i]:bounds[i + 1]], as far as the edges go. Later lists are ours.

    `slots` and the rest of `bounds` are the memory that the compiled form works in.
    """
    masks, ends = to_masks(edges), bounds[:3].tolist()
    return {0: masks[: ends[1]], 1: masks[ends[1] : ends[2]]}


def _written(lists: EdgeLists, target: int, edges: list[VertexSet]) -> Kept:
    lists[target] = edges
    return Kept(len(edges), reduce(and_, edges, -1), reduce(or_, edges, 0))


def keep_missing(lists: EdgeLists, source: int, target: int, vertices: VertexSet) -> Kept:
    """Keep the edges that have none of these vertices."""
    return _written(lists, target, [edge for edge in lists[source] if not edge & vertices])


def keep_meeting(
    lists: EdgeLists, source: int, target: int, vertices: VertexSet, but_not: VertexSet
) -> Kept:
    """Keep the edges that have some of these vertices, and none of the others."""
    return _written(lists, target, [e for e in lists[source] if e & vertices and not e & but_not])


def drop_supersets(lists: EdgeLists, number: int, within: VertexSet) -> None:
    """Rewrite a list without the edges that, within a set, contain another. Of equals the last
    stays."""
    edges, kept = lists[number], list[VertexSet]()
    for index, edge in enumerate(edges):
        if all(other & within & ~edge for other in (*kept, *edges[index + 1 :])):
            kept.append(edge)
    lists[number] = kept


def count_missing(lists: EdgeLists, number: int, vertices: VertexSet) -> int:
    return sum(not edge & vertices for edge in lists[number])


def shortest(lists: EdgeLists, number: int, within: VertexSet, first: int) -> VertexSet:
    """Of the first so many edges take the vertices within a set, and give the first smallest."""
    return min((edge & within for edge in lists[number][:first]), key=int.bit_count)


def in_at_most(lists: EdgeLists, number: int, most: int, among: VertexSet) -> VertexSet:
    """Those of some vertices that lie in at most this many edges, which is not negative."""
    return sum(1 << v for v in elements(among) if sum(e >> v & 1 for e in lists[number]) <= most)


def length(lists: EdgeLists, number: int) -> int:
    return len(lists[number])


def total_length(lists: EdgeLists, first: int, stop: int) -> int:
    return sum(len(lists[number]) for number in range(first, stop))


def edge_at(lists: EdgeLists, number: int, index: int) -> VertexSet:
    return lists[number][index]
