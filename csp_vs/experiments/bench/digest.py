"""A fingerprint of a family of hypotheses, which is the same in any order and any packing.

Each constraint has a key of 64 bits. A member's hash is the scrambled sum of its keys, and the
digest is the sum of the members' hashes, so that a repeated member changes it.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import islice
from operator import or_

import numpy as np
from numpy.typing import NDArray

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.packed import Packed
from csp_vs.runtime import bits

Hashes = NDArray[np.uint64]

#: So many members are hashed at a time, which keeps the arrays in the cache.
_ROWS = 1 << 14
#: Any number will do for the hash of ∅, which has no constraints to sum.
_EMPTY = 0x9E3779B97F4A7C15


def digest_of_packed(members: Packed, empties: int = 0) -> str:
    """`empties` is how many times the family holds ∅ besides."""
    return _text(_sum_of_hashes(members) + empties * _EMPTY)


def digest_of(members: Iterable[Hypothesis]) -> str:
    total, remaining = 0, iter(members)
    while batch := list(islice(remaining, _ROWS)):
        proper = [member for member in batch if not member.is_empty]
        total += _sum_of_hashes(Packed.of(batch[0].language, proper))
        total += (len(batch) - len(proper)) * _EMPTY
    return _text(total)


def _text(total: int) -> str:
    return f"{total % 2**64:016x}"


def _sum_of_hashes(members: Packed) -> int:
    keys, combined = np.zeros((len(members.atoms), 1), np.uint64), []
    for at, numbers, rejected, do_combine in _attributes(members):
        if do_combine:
            combined.append((at, _ByteTables(numbers, rejected, np.bitwise_or)))
        else:
            keys[numbers, 0] = _keys(at, rejected)
    sums, total = _ByteTables(np.arange(len(keys)), keys, np.add), 0
    for start in range(0, len(members), _ROWS):
        rows = np.ascontiguousarray(members.words[start : start + _ROWS]).view(np.uint8)
        hashes = sums.fold(rows)[:, 0]
        for at, unions in combined:
            hashes += _keys(at, unions.fold(rows))
        total += int(_scrambled(hashes).sum())
    return total


def _attributes(members: Packed) -> Iterator[tuple[int, bits.Ints, Hashes, bool]]:
    """Each attribute, the numbers of its atoms, the points that each rejects, and whether one
    member can hold two of them, as it can the two ends of an interval."""
    groups: dict[int, list[int]] = {}
    for number, (at, _) in enumerate(members.atoms):
        groups.setdefault(at, []).append(number)
    for at, numbers in groups.items():
        everything = members.language[at].any
        accepted = [members.atoms[number][1] for number in numbers]
        rejected = bits.from_masks([everything & ~x for x in accepted], everything.bit_length())
        overlap = sum(accepted) != reduce(or_, accepted)
        yield at, np.array(numbers), rejected.view(np.uint64), overlap


def _keys(attribute: int, rejected: Hashes) -> Hashes:
    """The key of each constraint, from the points that it rejects. That of `?` is 0."""
    salts = _scrambled(np.arange(rejected.shape[1], dtype=np.uint64) + np.uint64(attribute << 32))
    keys: Hashes = (_scrambled(rejected + salts) - _scrambled(salts)).sum(axis=1)
    return keys


def _scrambled(x: Hashes) -> Hashes:
    """One step of SplitMix64."""
    x = x + np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


class _ByteTables:
    """The sum or union of the values of a member's atoms, at one look-up for eight atoms."""

    def __init__(self, atoms: bits.Ints, values: Hashes, operation: np.ufunc) -> None:
        self._operation = operation
        self._places, which = np.unique(atoms // 8, return_inverse=True)
        by_bit = np.zeros((len(self._places), 8, values.shape[1]), np.uint64)
        by_bit[which, atoms % 8] = values
        self._tables = np.zeros_like(by_bit[:, :1])
        for bit in range(8):
            with_bit = operation(self._tables, by_bit[:, bit : bit + 1])
            self._tables = np.concatenate([self._tables, with_bit], axis=1)

    def fold(self, rows: NDArray[np.uint8]) -> Hashes:
        result = np.zeros((len(rows), self._tables.shape[2]), np.uint64)
        for place, table in zip(self._places, self._tables):
            self._operation(result, table.take(rows[:, place], axis=0), out=result)
        return result
