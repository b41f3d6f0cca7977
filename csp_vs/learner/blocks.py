"""Streams of packed blocks: cutting one short, and holding one as a single array."""

from collections.abc import Iterable, Iterator

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.model.packed import Packed
from csp_vs.runtime import limits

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


def concatenated(graph: Hypergraph, blocks: Iterable[Packed]) -> Packed:
    """The blocks as one. They must have no more than `most_held` members in all."""
    width = graph.edges.shape[1]
    words, size = np.empty((0, width), np.int64), 0
    for block in blocks:
        start, size = size, size + len(block)
        if size > len(words):
            room = max(size, _FIRST_WORDS // width, _GROWTH * len(words))
            grown = np.empty((min(most_held(graph), room), width), np.int64)
            grown[:start] = words[:start]
            words = grown
        words[start:size] = block.words
    words.resize((size, width), refcheck=False)
    return graph.packed(words)


def leading(blocks: Iterable[Packed], most: int) -> Iterator[Packed]:
    """The blocks, up to so many members in all."""
    for block in blocks:
        yield block.select(slice(most))
        most -= len(block)
        if most <= 0:
            return
