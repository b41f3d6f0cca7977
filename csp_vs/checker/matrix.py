"""The negative rows and the claimed members, as sets of literals. Built from the rows alone.

A hypothesis is written as the set of all literals that contain it. It is then more general
than another exactly when it is a subset, and consistent when it meets every row's set.

The learner's hypergraph holds the same sets. They are built again here on purpose, so that a
mistake in it cannot confirm itself.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from csp_vs.checker.meaning import literals_of
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.packed import Packed
from csp_vs.model.problem import present_points
from csp_vs.runtime import bits, limits
from csp_vs.runtime.bits import Bools, Ints, Words
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.vertex_sets import padded

# These two shape the formulas, so they are part of the certificate format.
#: An attribute with more points than this has so many literals that dropping rows pays.
_LONG_RANGE = 500
#: Each row that is tried against the others costs a pass over them, so only this many are.
_ROWS_TO_TRY = 200

#: The matrix is built this many literals at a time, which is a whole number of words. A wide table
#: then needs no more passes over its attributes than a narrow one.
_BAND = 256


@dataclass(frozen=True, eq=False)
class LiteralList:
    """Some literals of a language, numbered from 0 and each after its parent."""

    #: For each literal: its attribute, its number there, and the next looser literal or -1.
    attribute: Ints
    index: Ints
    parent: Ints

    @property
    def literal_count(self) -> int:
        return len(self.parent)

    @cached_property
    def subtree_end(self) -> Ints:
        """Literal l and all that are tighter than it are l..subtree_end[l]-1."""
        end = list(range(1, self.literal_count + 1))
        for literal, above in reversed(list(enumerate(self.parent.tolist()))):
            if above >= 0:
                end[above] = max(end[above], end[literal])
        return np.array(end, np.int64)

    @cached_property
    def has_chains(self) -> bool:
        return bool((self.parent >= 0).any())

    @cached_property
    def shares_attributes(self) -> bool:
        return bool((self.attribute[1:] == self.attribute[:-1]).any())

    @cached_property
    def follows_parent(self) -> Bools:
        return np.asarray((self.parent >= 0) & (self.parent == np.arange(self.literal_count) - 1))

    def hypothesis(self, language: Language, literals: Ints | list[int]) -> Hypothesis:
        pairs = zip(self.attribute[literals].tolist(), self.index[literals].tolist())
        atoms = ((at, literals_of(language[at]).constraint(index)) for at, index in pairs)
        return Hypothesis.of_atoms(language, atoms)

    def sets_of(self, members: Packed) -> tuple[Words, Bools]:
        """Each member's set, and whether it has a constraint that these literals cannot make."""
        language, width = members.language, bits.words_for(self.literal_count)
        # One more word marks the atoms that cannot be made.
        by_atom = np.zeros((64 * members.words.shape[1], width + 1), np.int64)
        for number, (at, constraint) in enumerate(members.atoms):
            check_time()
            literals = literals_of(language[at])
            containing = literals.containing(constraint)
            own = np.arange(*np.searchsorted(self.attribute, [at, at + 1]))
            own = own[np.isin(self.index[own], containing)]
            by_atom[number] = bits.from_pairs(np.zeros_like(own), own, 1, 64 * (width + 1))[0]
            needed = literals.tightest(containing)
            is_made = literals.intersection(needed.tolist()) == constraint
            by_atom[number, width] = not (is_made and np.isin(needed, self.index[own]).all())
        foreign = np.zeros(len(members), np.bool_)
        if _is_each_atom_its_own_literal(members, by_atom):
            # A large G then need not be held twice.
            return members.words, foreign
        sets = np.zeros((len(members), width), np.int64)
        # Eight atoms at a time: `union` holds the set for each of the 256 values of their byte.
        as_bytes = np.ascontiguousarray(members.words).view(np.uint8)
        for byte in range((len(members.atoms) + 7) // 8):
            check_time()
            union = np.zeros((1, width + 1), np.int64)
            for atom in by_atom[8 * byte : 8 * byte + 8]:
                union = np.concatenate([union, union | atom])
            for w in np.flatnonzero(union[-1, :width]):
                sets[:, w] |= union[:, w].copy()[as_bytes[:, byte]]
            if union[-1, width]:
                foreign |= union[:, width].astype(np.bool_)[as_bytes[:, byte]]
        return sets, foreign


@dataclass(frozen=True, eq=False)
class RejectionMatrix(LiteralList):
    """Plain arrays, so that a part of a proof can travel to another process or machine."""

    #: For each distinct negative row, the literals that reject it.
    rows: Words
    #: With no positive row literals can conflict. This then holds each one's (low, high, inside,
    #: size of the domain), and is otherwise empty.
    ranges: Ints

    @classmethod
    def above(cls, S: Hypothesis, negatives: Ints) -> "RejectionMatrix":
        """Over the literals that contain `S` and reject some row that their parent does not.

        No maximal hypothesis needs another: its parent would do as well.
        """
        language, negatives = S.language, _without_implied_rows(S, negatives)
        found: list[tuple[int, int, int]] = []
        for at in range(len(language)) if S.is_empty else S.constraints:
            check_time()
            literals = literals_of(language[at])
            present = present_points(negatives[:, at], language[at])
            # The last entry, at index -1, is for `?`: the parent of a chain's first literal.
            rejected = [*literals.rejection_counts(present).tolist(), 0]
            parents, nearest = literals.parent.tolist(), {-1: -1}
            for index in literals.containing(S.constraint(at)).tolist():
                nearest[index] = nearest[parents[index]]
                if rejected[index] > rejected[parents[index]]:
                    found.append((at, index, nearest[index]))
                    nearest[index] = len(found) - 1
        attribute, indices, parent = np.array(found, np.int64).reshape(-1, 3).T.copy()
        limits.require_at_most(
            len(negatives) * len(found), limits.MATRIX_BITS, "negative rows × literals"
        )
        bands = [slice(start, start + _BAND) for start in range(0, max(1, len(found)), _BAND)]
        parts = [_rejections(S, attribute[b], indices[b], negatives) for b in bands]
        ranges = [
            (own.low[index], own.high[index], own.inside[index], own.size)
            for at, index, _ in (found if S.is_empty else [])
            for own in [literals_of(language[at])]
        ]
        distinct = np.unique(np.concatenate(parts, axis=1), axis=0)
        return cls(attribute, indices, parent, distinct, np.array(ranges, np.int64).reshape(-1, 4))

    @cached_property
    def padded_rows(self) -> Words:
        return padded(self.rows)

    def loosest(self, rows: Words) -> Bools:
        """Of the literals that reject each row, those whose parent does not."""
        flags = bits.unpack(rows, self.literal_count)
        if (self.parent < 0).all():
            return flags
        loosest: Bools = flags & ~(flags[:, self.parent] & (self.parent >= 0))
        return loosest

    def within(self, kept: Ints, rows: Ints) -> "RejectionMatrix":
        """Only these literals, which are whole chains in ascending order, and these rows."""
        parent = self.parent[kept]
        return replace(
            self,
            attribute=self.attribute[kept],
            index=self.index[kept],
            parent=np.where(parent < 0, -1, np.searchsorted(kept, parent)),
            rows=bits.select_columns(self.rows[rows], kept),
        )


def _rejections(S: Hypothesis, attribute: Ints, indices: Ints, negatives: Ints) -> Words:
    """For each row, which of these literals reject it."""
    parts = []
    for rows in bits.slices(len(negatives), len(indices)):
        check_time()
        flags = np.empty((len(negatives[rows]), len(indices)), np.bool_)
        for at in np.unique(attribute).tolist():
            own = slice(*np.searchsorted(attribute, [at, at + 1]))
            flags[:, own] = literals_of(S.language[at]).rejects(indices[own], negatives[rows, at])
        parts.append(bits.pack(flags))
    return np.concatenate(parts)


def _is_each_atom_its_own_literal(members: Packed, by_atom: Words) -> bool:
    """Whether every bit that some member has set stands for the literal of that number alone."""
    words = members.words.shape[1]
    used = np.flatnonzero(bits.unpack(np.bitwise_or.reduce(members.words)[None], 64 * words))
    own = bits.from_pairs(np.arange(len(used)), used, len(used), 64 * (words + 1))
    return np.array_equal(by_atom[used], own)


def _without_implied_rows(S: Hypothesis, negatives: Ints) -> Ints:
    """Fewer rows with the same version space, where long ranges would make the matrix huge.

    A row can go if every literal that rejects some kept row rejects it too.
    """
    language = S.language
    ranged = [at for at in S.constraints if language[at].size > _LONG_RANGE]
    if not ranged:
        return negatives
    # The rows nearest to S are rejected by the fewest literals, so they imply the most others.
    distance = np.zeros(len(negatives), np.int64)
    for at in ranged:
        points, held = negatives[:, at].astype(np.int64), S.constraints[at]
        distance += np.abs(points - points.clip(bits.lowest(held), held.bit_length() - 1))
    rows = negatives[np.argsort(distance, kind="stable")]
    allowed = {at: literals_of(language[at]).containing(c) for at, c in S.constraints.items()}
    for kept in range(_ROWS_TO_TRY):
        if kept >= len(rows):
            break
        check_time()
        implied = np.arange(kept + 1, len(rows))
        for at, own in allowed.items():
            literals = literals_of(language[at])
            against = own[literals.rejects(own, rows[kept : kept + 1, at])[0]]
            loosest = against[~np.isin(literals.parent[against], against, kind="table")]
            implied = implied[literals.rejects(loosest, rows[implied, at]).all(axis=1)]
        rows = np.delete(rows, implied, axis=0)
    return rows
