"""Machine code for `edge_lists.py`: plain loops, or `avx512.py` where that is faster.

List n fills the slots from bounds[n] to bounds[n + 1]. An edge of one or two words lies in its
slot. A longer one stays in the table of edges, and its slot holds its number.
"""

from typing import Any, NamedTuple

from numba import types

from csp_vs.runtime import edge_lists
from csp_vs.runtime.edge_lists import Kept
from csp_vs.runtime.instructions import Pointer, helper, not_unrolled, pointer
from csp_vs.runtime.lowering import avx512, wide
from csp_vs.runtime.lowering.sets import VectorRows, intersected_if, united_if, with_word, word_at
from csp_vs.runtime.lowering.words import compiled, has_feature
from csp_vs.runtime.vertex_sets import below, highest, is_empty, lowest, meets, set_rows, size


class Lists(NamedTuple):
    width: Any
    slots: Pointer
    bounds: Pointer
    #: The edges as sets. These are the slots again, if that is where the edges lie.
    edges: Any


def in_slots(width: Any) -> bool:
    return isinstance(width, types.BaseTuple) and len(width) <= edge_lists.WORDS_IN_A_SLOT


def _by_processor(lists: Any, vector_code: Any, plain_code: Any) -> Any:
    return vector_code if in_slots(lists[0]) and has_feature("avx512f") else plain_code


@compiled(edge_lists.edge_lists)
def _open(width: Any, edges: Any, slots: Any, bounds: Any) -> Any:
    def copied(width: Any, edges: Any, slots: Any, bounds: Any) -> Lists:
        memory, given = pointer(slots), pointer(edges)
        for w in range(edges.size):
            memory[w] = given[w]
        return Lists(width, memory, pointer(bounds), set_rows(width, slots))

    def numbered(width: Any, edges: Any, slots: Any, bounds: Any) -> Lists:
        memory = pointer(slots)
        for edge in range(len(edges)):
            memory[edge] = edge
        return Lists(width, memory, pointer(bounds), set_rows(width, edges))

    return copied if in_slots(width) else numbered


def row_of(lists: Any, place: int) -> Any:
    """Which row of `lists.edges` holds the edge in a slot."""


@compiled(row_of)
def _compile_row(lists: Any, place: Any) -> Any:
    if in_slots(lists[0]):
        return lambda lists, place: place
    return lambda lists, place: lists.slots[place]


def _edge(lists: Any, place: int) -> Any:
    """The edge in a slot, to be read only."""


@compiled(_edge)
def _compile_edge(lists: Any, place: Any) -> Any:
    if isinstance(lists[3], VectorRows):
        return lambda lists, place: lists.edges[row_of(lists, place)]
    return lambda lists, place: wide.borrowed(lists.edges, row_of(lists, place))


def _copy(lists: Any, place: int, edge: Any, target: int) -> None:
    """Put the edge from one slot in another too."""


@compiled(_copy)
def _compile_copy(lists: Any, place: Any, edge: Any, target: Any) -> Any:
    def whole(lists: Any, place: int, edge: Any, target: int) -> None:
        lists.edges[target] = edge

    def number(lists: Any, place: int, edge: Any, target: int) -> None:
        lists.slots[target] = lists.slots[place]

    return whole if in_slots(lists[0]) else number


@helper
def _keep_by_edges(lists: Any, source: int, target: int, test: Any) -> Kept:
    bounds = lists.bounds
    start = end = bounds[target]
    common, union = ~below(lists.width, 0), below(lists.width, 0)
    for place in range(bounds[source], bounds[source + 1]):
        edge = _edge(lists, place)
        kept = not meets(edge, test[0])
        if len(test) > 1:
            kept &= meets(edge, test[-1])
        # Every edge is copied, and the next overwrites one that is not kept: no branch.
        _copy(lists, place, edge, end)
        end += kept
        common, union = intersected_if(kept, common, edge), united_if(kept, union, edge)
    bounds[target + 1] = end
    return Kept(end - start, common, union)


@helper
def _keep_by_words(lists: Any, source: int, target: int, test: Any) -> Kept:
    """`_keep_by_edges` for edges of one word, which is a tenth quicker on plain integers."""
    bounds, slots = lists.bounds, lists.slots
    missing, meeting = word_at(test[0], 0), word_at(test[-1], 0)
    start = end = bounds[target]
    common, union, nothing = -1, 0, below(lists.width, 0)
    for place in range(bounds[source], bounds[source + 1]):
        edge = slots[end] = slots[place]
        dropped = -int((edge & missing != 0) | (len(test) > 1 and edge & meeting == 0))
        end += 1 + dropped
        common, union = common & (edge | dropped), union | edge & ~dropped
    bounds[target + 1] = end
    return Kept(end - start, with_word(nothing, 0, common), with_word(nothing, 0, union))


def _keep(lists: Any, source: int, target: int, test: Any) -> Any:
    """`test` is the vertices that an edge must miss and, if there are two, those it must meet."""


@compiled(_keep)
def _compile_keep(lists: Any, source: Any, target: Any, test: Any) -> Any:
    def by_blocks(lists: Any, source: int, target: int, test: Any) -> Kept:
        bounds = lists.bounds
        start = bounds[target]
        end, common, union = avx512.keep(
            lists.slots, bounds[source], bounds[source + 1], start, test
        )
        bounds[target + 1] = end
        return Kept(end - start, common, union)

    def by_numbers(lists: Any, source: int, target: int, test: Any) -> Kept:
        """Most tests are about one word, so only the edges that are kept are read whole."""
        bounds, slots, words = lists.bounds, lists.slots, lists.edges.words
        tested = test[0] | test[-1]
        if is_empty(tested) or lowest(tested) >> 6 != highest(tested) >> 6:
            return _keep_by_edges(lists, source, target, test)
        index = lowest(tested) >> 6
        missing, meeting = word_at(test[0], index), word_at(test[-1], index)
        start = end = bounds[target]
        for place in range(bounds[source], bounds[source + 1]):
            not_unrolled()
            number = slots[end] = slots[place]
            word = lists.edges.data[number * words + index]
            end += (word & missing == 0) & (len(test) == 1 or word & meeting != 0)
        bounds[target + 1] = end
        common, union = ~below(lists.width, 0), below(lists.width, 0)
        for place in range(start, end):
            not_unrolled()
            edge = _edge(lists, place)
            common, union = intersected_if(True, common, edge), united_if(True, union, edge)
        return Kept(end - start, common, union)

    if not in_slots(lists[0]):
        return by_numbers
    return _by_processor(lists, by_blocks, _keep_by_words if len(lists[0]) == 1 else _keep_by_edges)


@compiled(edge_lists.keep_missing)
def _keep_missing(lists: Any, source: Any, target: Any, vertices: Any) -> Any:
    return lambda lists, source, target, vertices: _keep(lists, source, target, (vertices,))


@compiled(edge_lists.keep_meeting)
def _keep_meeting(lists: Any, source: Any, target: Any, vertices: Any, but_not: Any) -> Any:
    def code(lists: Any, source: int, target: int, vertices: Any, but_not: Any) -> Any:
        return _keep(lists, source, target, (but_not, vertices))

    return code


@compiled(edge_lists.drop_supersets)
def _drop_supersets(*_: Any) -> Any:
    def code(lists: Any, number: int, within: Any) -> None:
        start, stop = lists.bounds[number], lists.bounds[number + 1]
        end = start
        for place in range(start, stop):
            edge = _edge(lists, place)
            outside = within & ~edge
            if _all_meet(lists, start, end, outside) and _all_meet(lists, place + 1, stop, outside):
                _copy(lists, place, edge, end)
                end += 1
        lists.bounds[number + 1] = end

    return code


@helper
def _all_meet(lists: Any, start: int, stop: int, vertices: Any) -> bool:
    while start < stop and meets(_edge(lists, start), vertices):
        start += 1
    return start >= stop


@compiled(edge_lists.count_missing)
def _count_missing(lists: Any, number: Any, vertices: Any) -> Any:
    def by_blocks(lists: Any, number: int, vertices: Any) -> Any:
        bounds = lists.bounds
        return avx512.count_missing(lists.slots, bounds[number], bounds[number + 1], vertices)

    def by_edges(lists: Any, number: int, vertices: Any) -> int:
        count = 0
        for place in range(lists.bounds[number], lists.bounds[number + 1]):
            count += not meets(_edge(lists, place), vertices)
        return count

    return _by_processor(lists, by_blocks, by_edges)


@compiled(edge_lists.shortest)
def _shortest(lists: Any, number: Any, within: Any, first: Any) -> Any:
    def by_blocks(lists: Any, number: int, within: Any, first: int) -> Any:
        start = lists.bounds[number]
        place = avx512.place_of_shortest(lists.slots, start, start + first, within)
        return _edge(lists, place) & within

    def by_edges(lists: Any, number: int, within: Any, first: int) -> Any:
        # An edge's size goes in the high bits of a key and its place in the low: the least wins.
        best = 1 << 62
        for place in range(lists.bounds[number], lists.bounds[number] + first):
            not_unrolled()
            best = min(best, size(_edge(lists, place) & within) << 36 | place)
        return _edge(lists, best & (1 << 36) - 1) & within

    return _by_processor(lists, by_blocks, by_edges)


@compiled(edge_lists.length)
def _length(lists: Any, number: Any) -> Any:
    return lambda lists, number: lists.bounds[number + 1] - lists.bounds[number]


@compiled(edge_lists.total_length)
def _total_length(lists: Any, first: Any, stop: Any) -> Any:
    return lambda lists, first, stop: lists.bounds[stop] - lists.bounds[first]


@compiled(edge_lists.edge_at)
def _edge_at(lists: Any, number: Any, index: Any) -> Any:
    return lambda lists, number, index: _edge(lists, lists.bounds[number] + index)
