"""Literals of many attributes side by side, so that wide tables need no loop over attributes."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.instance_space import InstanceSpace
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
        tables = [language[at].literals for at in chosen.tolist()]
        counts = np.array(list(map(len, tables)), np.int64)
        first = np.repeat(np.cumsum(counts) - counts, counts)

        def joined(field: str) -> Ints:
            return np.concatenate([np.zeros(0, np.int64), *(getattr(t, field) for t in tables)])

        attribute, parent = np.repeat(chosen, counts), joined("parent")
        return cls(
            attribute,
            np.arange(len(first)) - first,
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
        accepted = np.zeros(offsets[-1], np.bool_)
        for at, constraint in S.constraints.items():
            accepted[offsets[at] : offsets[at + 1]] = bits.to_flags(
                constraint, language[at].size + 1
            )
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
        at = np.ascontiguousarray(instances).take(self.attribute, axis=1)
        rejected: Bools = (((self.low <= at) & (at <= self.high)) != self.inside) | (
            at == self.missing
        )
        return rejected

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
