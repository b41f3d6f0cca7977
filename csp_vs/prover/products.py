"""A boundary as a product of lists of sets of literals, and what one has that another lacks.

Sets are compared by a hash. A collision could hide a missing member, which the solver would then
find. It cannot make one up.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import prod

import numpy as np
from numpy.typing import NDArray

from csp_vs.runtime.bits import Bools, Words
from csp_vs.runtime.budget import check_time

#: An odd multiplier and a shift, which spread each bit over the hash.
_MULTIPLIER, _SHIFT = np.uint64(0xD6E8FEB86659FD93), np.uint64(32)


class Family:
    """One list, and the literals that its members use."""

    def __init__(self, members: Words) -> None:
        self.members = members
        self.scope: Words = np.bitwise_or.reduce(members, axis=0)

    def _keys(self, sets: Words) -> NDArray[np.uint64]:
        keys = np.zeros(len(sets), np.uint64)
        for word in np.flatnonzero(self.scope):
            check_time()
            keys = (keys ^ (sets[:, word] & self.scope[word]).view(np.uint64)) * _MULTIPLIER
            keys = (keys ^ keys >> _SHIFT) * _MULTIPLIER
        return keys

    @cached_property
    def _sorted_keys(self) -> NDArray[np.uint64]:
        return np.sort(self._keys(self.members))

    def holds(self, sets: Words) -> Bools:
        """Whether each set, cut down to the scope, is a member."""
        keys = self._keys(sets)
        places = np.searchsorted(self._sorted_keys, keys)
        return np.asarray(self._sorted_keys.take(places, mode="clip") == keys)

    def distinct(self) -> int:
        keys = self._sorted_keys
        return len(keys) - int((keys[1:] == keys[:-1]).sum())

    def meets(self, other: "Family") -> bool:
        return bool((self.scope & other.scope).any())


class Product:
    """Each member is the union of one set from every factor. Their scopes are disjoint."""

    def __init__(self, factors: Sequence[Family]) -> None:
        self.factors = factors
        self.size = prod(len(factor.members) for factor in factors)

    def holds(self, sets: Words) -> Bools:
        if not self.size:
            return np.zeros(len(sets), np.bool_)
        held = np.ones(len(sets), np.bool_)
        scope = np.zeros(sets.shape[1], np.int64)
        for factor in self.factors:
            held &= factor.holds(sets)
            scope |= factor.scope
        return np.asarray(held & ~(sets & ~scope).any(axis=1))

    @cached_property
    def _first(self) -> Words:
        return np.asarray(np.bitwise_or.reduce([factor.members[0] for factor in self.factors]))

    def listed(self, varying: Sequence[Family], most: int) -> Words:
        """Some members, which all take the first set of each factor that is not varying."""
        sets = self._first[None]
        for factor in varying:
            if len(sets) >= most:
                break
            choices = factor.members[: most // len(sets) + 1]
            sets = ((sets & ~factor.scope)[None] | choices[:, None]).reshape(-1, sets.shape[1])
        return sets[:most]

    def _meeting(self, family: Family) -> list[Family]:
        return [factor for factor in self.factors if factor.meets(family)]

    def outside(self, other: "Product", wanted: int) -> Iterator[Words]:
        """Runs of members that the other lacks, which may overlap.

        A member is lacking because of one factor of the other, or has a literal that none uses.
        So only a few factors need vary at a time, however large the two products are.
        """
        if not self.size:
            return
        if len(other.factors) == 1 or not other.size:
            trials = [(self.factors, other.size)]
        else:
            trials = [(self._meeting(own), len(own.members)) for own in other.factors]
            trials += [([own], len(own.members)) for own in self.factors]
        for varying, could_be_held in trials:
            sets = self.listed(varying, could_be_held + wanted)
            yield sets[~other.holds(sets)][:wanted]

    def shared_with(self, other: "Product", most: int) -> int | None:
        """How many members both have, or None if that takes listing more than `most`."""
        if not (self.size and other.size):
            return 0
        groups = [self._meeting(own) for own in other.factors]
        grouped = [factor for group in groups for factor in group]
        if len(set(grouped)) < len(grouped):
            smaller, larger = sorted([self, other], key=lambda product: product.size)
            if smaller.size > most:
                return None
            return _held_by(larger, smaller.listed(smaller.factors, most))
        if any(factor.scope.any() for factor in set(self.factors).difference(grouped)):
            return 0
        pairs = zip(groups, other.factors)
        return prod(_held_by(Product(group), own.members) for group, own in pairs)


def _held_by(product: Product, sets: Words) -> int:
    return Family(sets[product.holds(sets)]).distinct()
