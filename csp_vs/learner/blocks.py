"""Streams of packed blocks: cutting one short, and holding one as a single array."""

from collections.abc import Iterable, Iterator
from queue import Empty, SimpleQueue

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.model.packed import Packed
from csp_vs.runtime import limits
from csp_vs.runtime.bits import Words

#: A larger array is refused, as it would exhaust an ordinary machine.
_ARRAY_BYTES = 8_000_000_000
#: An array starts with room for this many words, and grows by this factor. Memory that is never
#: written is never used, so a generous guess is free, and a small one costs copies.
_FIRST_WORDS, _GROWTH = 1 << 18, 256


def member_bytes(graph: Hypergraph) -> int:
    return int(8 * graph.edges.shape[1])


def most_held(graph: Hypergraph) -> int:
    """The limit on members in one array, which is lower where they are wide."""
    return min(limits.LISTED_MEMBERS, _ARRAY_BYTES // member_bytes(graph))


class Store:
    """One growing array, for blocks that have no more than `most_held` members in all."""

    def __init__(self, graph: Hypergraph) -> None:
        self._graph, self._width = graph, graph.edges.shape[1]
        self._words, self._size = np.empty((0, self._width), np.int64), 0
        #: Blocks that have been copied. Fresh memory for each would cost as much as the copy.
        self._used: SimpleQueue[Words] = SimpleQueue()
        self._lent: dict[int, Words] = {}

    def rows_for_block(self, count: int, is_next: bool) -> Words:
        """Rows to write a block in. The next block gets the array's own, and needs no copying."""
        if is_next and self._size + count <= len(self._words):
            return self._words[self._size : self._size + count]
        try:
            rows = self._used.get_nowait()
        except Empty:
            rows = self._words[:0]
        if len(rows) < count:
            rows = np.empty((count, self._width), np.int64)
        self._lent[id(rows)] = rows
        return rows

    def filled(self, blocks: Iterable[Packed]) -> Packed:
        for block in blocks:
            end = self._size + len(block)
            if end > len(self._words):
                self._grow(end)
            # numpy skips an assignment of memory to itself.
            self._words[self._size : end], self._size = block.words, end
            if id(block.words.base) in self._lent:
                self._used.put(self._lent.pop(id(block.words.base)))
        self._words.resize((self._size, self._width), refcheck=False)
        return self._graph.packed(self._words)

    def _grow(self, needed: int) -> None:
        room = max(needed, _FIRST_WORDS // self._width, _GROWTH * len(self._words))
        grown = np.empty((min(most_held(self._graph), room), self._width), np.int64)
        grown[: self._size] = self._words[: self._size]
        self._words = grown


def leading(blocks: Iterable[Packed], most: int) -> Iterator[Packed]:
    """The blocks, up to so many members in all."""
    for block in blocks:
        yield block.select(slice(most))
        most -= len(block)
        if most <= 0:
            return
