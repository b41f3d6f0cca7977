"""Literals of many attributes side by side, so that wide tables need no loop over attributes."""

from collections.abc import Iterable
from functools import cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.instance_space import InstanceSpace
from csp_vs.model.literals import Literals
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints


class Vertices(NamedTuple):
    """One entry per literal, as in `Literals`. `parent` numbers these vertices, or is -1."""

    attribute: Ints
    literal: Ints
    parent: Ints
    low: Ints
    high: Ints
    inside: Bools
    #: The point of a missing cell in the literal's attribute.
    missing: Ints

    @classmethod
    def of(cls, language: InstanceSpace, attributes: Iterable[int]) -> "Vertices":
        chosen = np.fromiter(attributes, np.int64)
        # Attributes with the same domain share one table, which is read only once.
        numbers: dict[Literals, int] = {}
        own = [language.attributes[at].literals for at in chosen.tolist()]
        table = np.array([numbers.setdefault(literals, len(numbers)) for literals in own], np.int64)
        lengths = np.array(list(map(len, numbers)), np.int64)
        counts = lengths[table]
        first = np.repeat(np.cumsum(counts) - counts, counts)
        literal = np.arange(len(first)) - first
        places = np.repeat((np.cumsum(lengths) - lengths)[table], counts) + literal

        def joined(field: str) -> Ints:
            columns = [getattr(literals, field) for literals in numbers]
            return np.concatenate([np.zeros(0, np.int64), *columns])[places]

        attribute, parent = np.repeat(chosen, counts), joined("parent")
        return cls(
            attribute,
            literal,
            np.where(parent < 0, -1, parent + first),
            joined("low").astype(language.point_type),
            joined("high").astype(language.point_type),
            joined("inside") > 0,
            language.missing[attribute].astype(language.point_type),
        )

    @classmethod
    def above(cls, S: Hypothesis) -> "Vertices":
        """The literals that contain S."""
        language = S.language
        if S.is_empty:
            return cls.of(language, range(len(language)))
        every, offsets = cls.of(language, S.constraints), _offsets(language)
        flags = cache(lambda constraint, size: bits.to_flags(constraint, size + 1).tobytes())
        constraints = map(S.constraints.get, range(len(language)), repeat(0))
        each = map(flags, constraints, language.missing.tolist())
        accepted = np.frombuffer(b"".join(each), np.bool_)
        return every.select(every._rejection_counts(accepted, offsets) == 0)

    def select(self, keep: Bools) -> "Vertices":
        """A vertex whose parent goes hangs from the next one above."""
        kept = Vertices._make(column[keep] for column in self)
        if (kept.parent < 0).all():
            return kept
        nearest = np.append(np.where(keep, np.arange(len(keep)), self.parent), -1)
        while not np.array_equal(nearest, nearest[nearest]):
            nearest = nearest[nearest]
        return kept._replace(parent=np.append(np.cumsum(keep) - 1, -1)[nearest[kept.parent]])

    def reject(self, instances: Ints) -> Bools:
        """A matrix with a row for each encoded instance and a column for each vertex."""
        # Tables are stored by columns, and so is this matrix.
        at = instances.T[self.attribute].astype(self.low.dtype, copy=False)
        # Points have no sign, so one below `low` wraps round to above the range.
        rejected: Bools = at - self.low[:, None] > (self.high - self.low)[:, None]
        outside = np.flatnonzero(~self.inside)
        rejected[outside] = ~rejected[outside] | (at[outside] == self.missing[outside, None])
        return rejected.T

    def rows_rejected(self, language: InstanceSpace, instances: Ints) -> Ints:
        """How many of the instances each vertex rejects."""
        offsets = _offsets(language)
        cells = np.zeros(offsets[-1], np.int64)
        for rows in bits.slices(len(instances), 8 * len(language)):
            cells += np.bincount((instances[rows] + offsets[:-1]).ravel("K"), minlength=len(cells))
        return self._rejection_counts(cells, offsets)

    def first_to_reject(self, language: InstanceSpace, instances: Ints) -> Bools:
        """Which vertices reject some instance that their parent accepts."""
        counts = np.append(self.rows_rejected(language, instances), 0)
        return np.asarray(counts[:-1] > counts[self.parent])

    def _rejection_counts(self, flagged: Bools | Ints, offsets: Ints) -> Ints:
        """How many flagged points of its own attribute each vertex rejects. A number flags its
        point so many times."""
        before, start = np.append(0, np.cumsum(flagged)), offsets[self.attribute]
        within = before[start + self.high + 1] - before[start + self.low]
        total = before[start + self.missing + 1] - before[start]
        return np.asarray(
            np.where(self.inside, total - within, within + flagged[start + self.missing])
        )


def _offsets(language: InstanceSpace) -> Ints:
    """Where each attribute's points start when all are laid end to end, and where they end."""
    return np.append(0, np.cumsum(language.missing + 1))
