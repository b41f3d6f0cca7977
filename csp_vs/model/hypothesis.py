"""A conjunction of constraints, and the more-general-than order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from csp_vs.errors import InputError
from csp_vs.model.attribute import Attribute
from csp_vs.runtime.bits import Bools, Ints, to_flags
from csp_vs.text.messages import mention, quote

if TYPE_CHECKING:
    from csp_vs.model.language import Language, Row

#: Over more attributes than this, a hypothesis shows only those that it constrains.
WIDE = 10


def show_named(attribute: Attribute, constraint: int) -> str:
    text = attribute.show(constraint)
    return quote(attribute.name) + (" " if text[0] in "<>≤≥" else "=") + text


def _require_hypothesis(given: object) -> None:
    if not isinstance(given, Hypothesis):
        raise InputError(f"expected a hypothesis, not {mention(given)}")


class Hypothesis:
    """Immutable. `a >= b` reads "a is at least as general as b", and the order is partial."""

    __slots__ = ("constraints", "is_empty", "language")

    def __init__(self, language: Language, constraints: Mapping[int, int] | None) -> None:
        self.language = language
        self.is_empty = constraints is None or not all(constraints.values())
        #: The constraints other than `?`, by attribute number, in ascending order.
        self.constraints: dict[int, int] = {}
        if constraints and not self.is_empty:
            attributes = language.attributes
            pairs = sorted(constraints.items())
            self.constraints = {at: c for at, c in pairs if c != attributes[at].any}

    @classmethod
    def of_atoms(cls, language: Language, atoms: Iterable[tuple[int, int]]) -> Hypothesis:
        """The conjunction of (attribute, constraint) pairs, perhaps several on one attribute."""
        constraints: dict[int, int] = {}
        for at, constraint in atoms:
            constraints[at] = constraints.get(at, -1) & constraint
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

    def __and__(self, other: Hypothesis) -> Hypothesis:
        """The hypothesis that covers what both do."""
        _require_hypothesis(other)
        if other.language is not self.language:
            language = self.language.able_to_say(other)
            return language.hypothesis(self) & language.hypothesis(other)
        if self.is_empty or other.is_empty:
            return self.language.empty
        return self.of_atoms(self.language, [*self.constraints.items(), *other.constraints.items()])

    def __ge__(self, other: Hypothesis) -> bool:
        _require_hypothesis(other)
        if other.language is not self.language:
            language = self.language.able_to_say(other)
            return language.hypothesis(self) >= language.hypothesis(other)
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
        if self.is_empty:
            return None
        attributes = self.language.attributes
        pairs = self.constraints.items()
        return {attributes[at].name: attributes[at].to_json(c) for at, c in pairs}

    def to_sympy(self) -> Any:
        """A Boolean expression over symbols such as `Sky=Sunny`, with relations for numbers."""
        from sympy import And, false

        parts = (self.language[at].to_sympy(c) for at, c in self.constraints.items())
        return false if self.is_empty else And(*parts)

    def show(self, named: bool = False) -> str:
        """As in the textbook, by position, or else the constrained attributes by name."""
        if self.is_empty:
            return "∅"
        if named or len(self.language) > WIDE:
            parts = (show_named(self.language[at], c) for at, c in self.constraints.items())
            return f"⟨{', '.join(parts) or '?'}⟩"
        shown = {at: self.language[at].show(c) for at, c in self.constraints.items()}
        return f"⟨{', '.join(shown.get(at, '?') for at in range(len(self.language)))}⟩"

    def __repr__(self) -> str:
        return self.show()
