"""The array in which a whole boundary is held, filled block by block."""

from collections.abc import Iterable
from queue import Empty, SimpleQueue
from weakref import WeakValueDictionary

import numpy as np

from csp_vs.learner.blocks import most_held
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.model.packed import Packed
from csp_vs.runtime.bits import Words

#: An array starts with room for this many words, and grows by this factor. Memory that is never
#: written is never used, so a generous guess is free, and a small one costs copies.
_FIRST_WORDS, _GROWTH = 1 << 18, 256


class Store:
    """For blocks that have no more than `most_held` members in all."""

    def __init__(self, graph: Hypergraph) -> None:
        self._graph, self._width = graph, graph.edges.shape[1]
        self._words, self._size = np.empty((0, self._width), np.int64), 0
        #: Buffers that are free to be used again. Fresh memory would cost as much as the copying.
        self._free: SimpleQueue[Words] = SimpleQueue()
        #: By their `id`. A block may be dropped on its way here, and its buffer then goes too.
        self._lent: WeakValueDictionary[int, Words] = WeakValueDictionary()

    def rows_for_block(self, count: int, is_next: bool) -> Words:
        """At least so many rows for any thread to write a block in.

        `is_next` promises that `filled` has had all earlier blocks, and is waiting for this one.
        It then gets the array's own rows, and needs no copying. So nothing between a search and
        `filled` may read ahead, or keep a block.
        """
        if is_next and self._size + count <= len(self._words):
            return self._words[self._size : self._size + count]
        try:
            rows = self._free.get_nowait()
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
            if (buffer := self._lent.pop(id(block.words.base), None)) is not None:
                self._free.put(buffer)
        # The only views of the array are spent blocks, which nothing reads again.
        self._words.resize((self._size, self._width), refcheck=False)
        return self._graph.packed(self._words)

    def _grow(self, needed: int) -> None:
        room = max(needed, _FIRST_WORDS // self._width, _GROWTH * len(self._words))
        grown = np.empty((min(most_held(self._graph), room), self._width), np.int64)
        grown[: self._size] = self._words[: self._size]
        self._words = grown
