"""A conjunction of constraints, and the more-general-than order."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np

from csp_vs.errors import InputError
from csp_vs.model.instance_space import InstanceSpace
from csp_vs.runtime.bits import Bools, Ints, to_flags
from csp_vs.text.messages import mention
from csp_vs.text.notation import Constraints, Row

Instances = TypeVar("Instances", bound=InstanceSpace)


def _require_hypothesis(given: object) -> None:
    if not isinstance(given, Hypothesis):
        raise InputError(f"expected a hypothesis, not {mention(given)}")


class Hypothesis:
    """Immutable. `a >= b` reads "a is at least as general as b", and the order is partial."""

    __slots__ = ("constraints", "is_empty", "language")

    def __init__(self, language: InstanceSpace, constraints: Constraints) -> None:
        self.language = language
        self.is_empty = constraints is None or not all(constraints.values())
        #: The constraints other than `?`, by attribute number, in ascending order.
        self.constraints: dict[int, int] = {}
        if constraints and not self.is_empty:
            attributes = language.attributes
            pairs = sorted(constraints.items())
            self.constraints = {at: c for at, c in pairs if c != attributes[at].any}

    @classmethod
    def of_atoms(cls, language: InstanceSpace, atoms: Iterable[tuple[int, int]]) -> Hypothesis:
        """The conjunction of (attribute, constraint) pairs, perhaps several on one attribute."""
        constraints: dict[int, int] = {}
        for at, constraint in atoms:
            constraints[at] = constraints.get(at, -1) & constraint
        return cls(language, constraints)

    @classmethod
    def parse(cls, language: InstanceSpace, data: object) -> Hypothesis:
        """From its JSON form, a list of constraints, or a hypothesis of a like language."""
        if isinstance(data, Hypothesis):
            if data.language is language:
                return data
            data = data.to_json()
        return cls(language, language.notation.from_json(data))

    @classmethod
    def numbered(cls, language: InstanceSpace, number: int) -> Hypothesis:
        """Number 0 is ∅. The others have one digit for each attribute, of which 0 is `?`."""
        if number == 0:
            return cls(language, None)
        rest, constraints = number - 1, {}
        for at, attribute in enumerate(language):
            rest, index = divmod(rest, attribute.constraint_count + 1)
            constraints[at] = attribute.constraint_at(index - 1) if index else attribute.any
        return cls(language, constraints)

    def constraint(self, index: int) -> int:
        return 0 if self.is_empty else self.constraints.get(index, self.language[index].any)

    def covers(self, row: Row) -> bool:
        return self.accepts(self.language.encode(row, needed=self.constraints))

    def accepts(self, points: Ints) -> bool:
        """`covers`, for an encoded instance."""
        pairs = self.constraints.items()
        return not self.is_empty and all(c >> int(points[at]) & 1 for at, c in pairs)

    def coverage(self, points: Ints) -> Bools:
        """`accepts`, for each row of a matrix."""
        covered = np.full(len(points), not self.is_empty)
        for at, constraint in self.constraints.items():
            covered &= to_flags(constraint, self.language[at].size + 1)[points[:, at]]
        return covered

    def joined(self, points: Ints) -> Hypothesis:
        """The least generalisation that covers this encoded instance too."""
        indices = range(len(self.language)) if self.is_empty else self.constraints
        loosened = {}
        for at in indices:
            old, point = self.constraint(at), 1 << int(points[at])
            loosened[at] = old if old & point else self.language[at].closure(old | point)
        return Hypothesis(self.language, loosened)

    def _aligned(self, other: Hypothesis) -> tuple[Hypothesis, Hypothesis]:
        """Both hypotheses in one language."""
        language = able_to_say(self.language, [other])
        return self.parse(language, self), self.parse(language, other)

    def __and__(self, other: Hypothesis) -> Hypothesis:
        """The hypothesis that covers what both do."""
        _require_hypothesis(other)
        if other.language is not self.language:
            first, second = self._aligned(other)
            return first & second
        if self.is_empty or other.is_empty:
            return Hypothesis(self.language, None)
        return self.of_atoms(self.language, [*self.constraints.items(), *other.constraints.items()])

    def __ge__(self, other: Hypothesis) -> bool:
        _require_hypothesis(other)
        if other.language is not self.language:
            first, second = self._aligned(other)
            return first >= second
        if self.is_empty or other.is_empty:
            return other.is_empty
        return not any(other.constraint(at) & ~c for at, c in self.constraints.items())

    def __gt__(self, other: Hypothesis) -> bool:
        return self >= other and self != other

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Hypothesis):
            return NotImplemented
        if self.language is other.language:
            return (self.is_empty, self.constraints) == (other.is_empty, other.constraints)
        return self._meaning() == other._meaning()

    def __hash__(self) -> int:
        return hash(self._meaning())

    def _meaning(self) -> frozenset[tuple[str, str]] | None:
        """What stays the same when the language's inferred domains grow."""
        data = self.to_json()
        return None if data is None else frozenset(zip(data, map(str, data.values())))

    def to_json(self) -> dict[str, Any] | None:
        return self.language.notation.to_json(None if self.is_empty else self.constraints)

    def to_sympy(self) -> Any:
        """A Boolean expression over symbols such as `Sky=Sunny`, with relations for numbers."""
        from sympy import And, false

        parts = (self.language[at].to_sympy(c) for at, c in self.constraints.items())
        return false if self.is_empty else And(*parts)

    def show(self, named: bool = False) -> str:
        """As in the textbook, by position, or else the constrained attributes by name."""
        return self.language.notation.show(None if self.is_empty else self.constraints, named)

    def __repr__(self) -> str:
        return self.show()


def able_to_say(language: Instances, hypotheses: Iterable[object]) -> Instances:
    """The language, widened by any unseen values that the hypotheses name."""
    foreign = (h for h in hypotheses if getattr(h, "language", None) is not language)
    written = (h.to_json() if isinstance(h, Hypothesis) else h for h in foreign)
    given = [language.notation.constraints_given(data) for data in written if data is not None]
    return language.naming(pair for own in given for pair in own.items()) if given else language
