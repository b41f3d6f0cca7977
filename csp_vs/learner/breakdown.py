"""How many members of G have each size, or constrain each attribute.

G comes as factors: a member is the conjunction of one set from each. Each factor is tallied as
its blocks stream by, and the tallies are multiplied, so the product is never listed.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.model.packed import Packed
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints, Words
from csp_vs.runtime.budget import timed

#: Numbers of sets, by the shared attributes that they constrain (a mask) and how many others.
Polynomial = Counter[tuple[int, int]]


class Factor(NamedTuple):
    graph: Hypergraph
    blocks: Iterable[Packed]

    @property
    def attributes(self) -> list[int]:
        return [at for at, _ in self.graph.by_attribute()]


def _constrained(graph: Hypergraph, words: Words) -> Iterator[tuple[int, Bools]]:
    """Each attribute of the graph, and which of the sets have a vertex of it."""
    columns = np.ascontiguousarray(words.view(np.uint64).T)
    for at, vertices in graph.by_attribute():
        mask = bits.span(vertices.start, vertices.stop - 1)
        used = np.zeros(len(words), np.bool_)
        for word in range(vertices.start // 64, bits.words_for(vertices.stop)):
            used |= (columns[word] & np.uint64((mask >> 64 * word) % 2**64)) != 0
        yield at, used


def has_one_vertex_per_attribute(graph: Hypergraph) -> bool:
    return bool(np.diff(graph.attribute).all())


def constraint_counts(graph: Hypergraph, words: Words) -> Ints:
    """How many attributes each set of vertices constrains."""
    if has_one_vertex_per_attribute(graph):
        return bits.sizes(words)
    counts = np.zeros(len(words), np.int32)
    for _, used in _constrained(graph, words):
        counts += used
    return counts


def by_attribute(factors: Iterable[Factor]) -> dict[int, int]:
    """A member leaves an attribute free only if its set from each factor does."""
    tallies = [_tally_attributes(factor) for factor in factors]
    total = prod(count for count, _ in tallies)
    if total == 0:
        return {}
    free: dict[int, int] = {}
    for count, users in tallies:
        for at, using in users.items():
            free[at] = free.get(at, total) // count * (count - using)
    return {at: total - count for at, count in free.items()}


def _tally_attributes(factor: Factor) -> tuple[int, dict[int, int]]:
    """How many sets the factor has, and how many of them constrain each attribute."""
    graph, attributes = factor.graph, factor.attributes
    count, users = 0, np.zeros(len(attributes), np.int64)
    for block in factor.blocks:
        count += len(block)
        if has_one_vertex_per_attribute(graph):
            users += bits.column_counts(block.words, len(graph))
        else:
            users += [np.count_nonzero(used) for _, used in _constrained(graph, block.words)]
    return count, dict(zip(attributes, users.tolist()))


def by_size(factors: Sequence[Factor]) -> dict[int, int]:
    """Sizes add up, except that an attribute of several factors must count only once.

    So such an attribute is carried by name until its last factor, and is counted there.
    """
    factors_left = Counter(at for factor in factors for at in factor.attributes)
    shared = {at for at, count in factors_left.items() if count > 1}
    product: Polynomial = Counter({(0, 0): 1})
    for factor in factors:
        factors_left.subtract(factor.attributes)
        finished = sum(1 << at for at in factor.attributes if not factors_left[at])
        own = _tally_sizes(factor, [at for at in factor.attributes if at in shared])
        product = _multiplied(product, own, finished)
    return {size: count for (_, size), count in sorted(product.items())}


def _multiplied(first: Polynomial, second: Polynomial, finished: int) -> Polynomial:
    product: Polynomial = Counter()
    for (first_mask, first_size), first_count in timed(first.items()):
        for (second_mask, second_size), second_count in second.items():
            mask = first_mask | second_mask
            size = first_size + second_size + (mask & finished).bit_count()
            product[mask & ~finished, size] += first_count * second_count
    return product


def _tally_sizes(factor: Factor, shared: list[int]) -> Polynomial:
    tally: Polynomial = Counter()
    for block in factor.blocks:
        sizes = constraint_counts(factor.graph, block.words)
        if not shared:
            counts = np.bincount(sizes).tolist()
            tally.update({(0, size): count for size, count in enumerate(counts) if count})
            continue
        used = dict(_constrained(factor.graph, block.words))
        table = np.column_stack([sizes, *(used[at] for at in shared)])
        kinds, repeats = np.unique(table, axis=0, return_counts=True)
        for (size, *flags), count in zip(kinds.tolist(), repeats.tolist()):
            mask = sum(flag << at for flag, at in zip(flags, shared))
            tally[mask, size - mask.bit_count()] += count
    return tally
