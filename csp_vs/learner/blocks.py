"""Streams of packed blocks: cutting one short, and how much of one can be held."""

from collections.abc import Iterable, Iterator

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.model.packed import Packed
from csp_vs.runtime import limits

#: A larger array is refused, as it would exhaust an ordinary machine.
_ARRAY_BYTES = 8_000_000_000


def member_bytes(graph: Hypergraph) -> int:
    return int(8 * graph.edges.shape[1])


def most_held(graph: Hypergraph) -> int:
    """The limit on members in one array, which is lower where they are wide."""
    return min(limits.LISTED_MEMBERS, _ARRAY_BYTES // member_bytes(graph))


def leading(blocks: Iterable[Packed], most: int) -> Iterator[Packed]:
    """The blocks, up to so many members in all."""
    for block in blocks:
        yield block.select(slice(most))
        most -= len(block)
        if most <= 0:
            return
