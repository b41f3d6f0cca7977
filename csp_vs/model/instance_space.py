"""The instance space: every way to choose one point of each attribute."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod
from typing import Any, Self

import numpy as np

from csp_vs.model.attribute import Attribute
from csp_vs.runtime.bits import Bools, Ints
from csp_vs.text.notation import Notation, Row
from csp_vs.text.spelling import Spelling


@dataclass(frozen=True, eq=False)
class InstanceSpace:
    """All that a hypothesis needs to know of its language."""

    attributes: tuple[Attribute, ...]
    spelling: Spelling = Spelling()  # noqa: RUF009 (immutable)
    notation: Notation[Attribute] = field(init=False, repr=False)

    def __post_init__(self) -> None:
        # This is how a frozen dataclass sets a field that follows from the others.
        object.__setattr__(self, "notation", Notation(self.attributes, self.spelling))

    def __len__(self) -> int:
        return len(self.attributes)

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self.attributes)

    def __getitem__(self, index: int) -> Attribute:
        return self.attributes[index]

    @cached_property
    def missing(self) -> Ints:
        """For each attribute, the point of a missing cell."""
        return np.array([attribute.size for attribute in self], np.int64)

    @property
    def point_type(self) -> np.dtype[Any]:
        return np.min_scalar_type(int(self.missing.max(initial=0)))

    @cached_property
    def unnameable(self) -> list[int]:
        """The attributes that may take values which no constraint can name."""
        return [at for at, a in enumerate(self) if not (a.declared or a.names_unseen_values)]

    def may_be_unseen(self, instances: Ints) -> Bools:
        """Which instances have, or may have in a missing cell, a value that cannot be named."""
        unseen = instances[:, self.unnameable] >= self.missing[self.unnameable] - 1
        return np.asarray(unseen.any(axis=1))

    def unseen_values_in(self, instances: Ints) -> list[str]:
        """The names of the attributes in which some instance is "anything else"."""
        others = [(at, a) for at, a in enumerate(self) if a.size == len(a.values) + 1]
        return [a.name for at, a in others if (instances[:, at] == a.size - 1).any()]

    def hypothesis_count(self) -> int:
        return 1 + prod(attribute.constraint_count + 1 for attribute in self)

    # What follows takes or gives text, and leaves the work to the notation.

    @cached_property
    def names(self) -> list[str]:
        return self.notation.names

    def index(self, name: object) -> int:
        return self.notation.index(name)

    def cells(self, row: Row, needed: Container[int] | None = None) -> list[str]:
        return self.notation.cells(row, needed)

    def encode(self, row: Row, needed: Container[int] | None = None) -> Ints:
        return np.array(self.notation.points(row, needed), self.point_type)

    def decode(self, points: Ints) -> dict[str, str]:
        return self.notation.row(points.tolist())

    def widened(self, seen: Mapping[int, Sequence[str]]) -> Self:
        """After these cells, listed by attribute, join the inferred domains."""
        attributes = self.notation.widened(seen)
        unchanged = all(new is old for new, old in zip(attributes, self))
        return self if unchanged else replace(self, attributes=attributes)

    def naming(self, constraints: Iterable[tuple[int, Any]]) -> Self:
        """Widened by the values never seen that these constraints, in JSON form, name."""
        return self.widened(self.notation.values_named(constraints))
