"""Members of G as tuples of literals, which are far smaller and quicker than `Hypothesis`.

A literal is one indivisible constraint, such as Sky = Sunny or Age ≥ 30 (see `Literals`).
"""

from functools import cache

import numpy as np

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.runtime.bits import Ints

#: The numbers of a hypothesis's literals, without any that another of them implies.
Conjunction = tuple[int, ...]
#: The parent of a literal that has nothing looser above it but `?`.
ANY = -1


class LiteralIndex:
    """The literals of all attributes of a language, numbered in one sequence."""

    def __init__(self, language: Language) -> None:
        self._language = language
        #: For each literal, its attribute and the literal that is one step looser.
        self.attribute: list[int] = []
        self.parent: list[int] = []
        #: For each attribute, the number of its first literal.
        self._first: list[int] = []
        low, high, inside = [], [], []
        for at, attribute in enumerate(language):
            own, first = attribute.literals, len(self.attribute)
            self._first.append(first)
            self.attribute += [at] * len(own)
            self.parent += [ANY if x == ANY else first + x for x in own.parent.tolist()]
            low += own.low.tolist()
            high += own.high.tolist()
            inside += own.inside.tolist()
        # With these arrays, a wide row is tested against every literal without a Python loop.
        self._columns = np.array(self.attribute, np.int64)
        self._low, self._high, self._inside = np.array(low), np.array(high), np.array(inside)
        self._missing = language.missing[self._columns]
        # Constraints are made on demand: all those of a long interval take quadratic room.
        self._constraint = cache(self._make_constraint)

    def __len__(self) -> int:
        return len(self.attribute)

    def _make_constraint(self, literal: int) -> int:
        at = self.attribute[literal]
        return self._language[at].literals.constraint(literal - self._first[at])

    def hypothesis(self, conjunction: Conjunction) -> Hypothesis:
        constraints = ((self.attribute[x], self._constraint(x)) for x in conjunction)
        return Hypothesis.of_atoms(self._language, constraints)

    def rejecting(self, instance: Ints) -> set[int]:
        """A conjunction covers the instance exactly when it has none of these literals."""
        points = instance[self._columns]
        within = (self._low <= points) & (points <= self._high)
        rejects = (within != self._inside) | (points == self._missing)
        return set(np.flatnonzero(rejects).tolist())

    def loosest(self, literals: set[int]) -> list[int]:
        """Those of the literals whose parent is not among them."""
        return sorted(x for x in literals if self.parent[x] not in literals)

    def covers(self, literal: int, hypothesis: Hypothesis) -> bool:
        """Whether the literal accepts all that the hypothesis does."""
        return not hypothesis.constraint(self.attribute[literal]) & ~self._constraint(literal)

    def tightened(self, conjunction: Conjunction, addition: int) -> Conjunction | None:
        """The conjunction with a literal added last, or None if that would cover nothing."""
        at, added = self.attribute[addition], self._constraint(addition)
        kept, accepted = [], added
        for literal in conjunction:
            if self.attribute[literal] == at:
                constraint = self._constraint(literal)
                if added & constraint == added:
                    continue  # The addition implies it, as Age ≥ 40 does Age ≥ 30.
                accepted &= constraint
            kept.append(literal)
        return (*kept, addition) if accepted else None
