"""The formula of one part of a tolerant S or G. `docs/soundness.md` gives the argument.

It asks for a hypothesis in the cube that meets both thresholds and lies beyond every claimed member
of the boundary. Counting first narrows the cube. Each rule of narrowing holds of every true member
of the boundary in the cube, so a missing member is always a model.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple, Self

from csp_vs.checker.coverage import Coverage, Family
from csp_vs.checker.partition import Cube, Part
from csp_vs.checker.plain_formula import has
from csp_vs.model.cardinality import at_least
from csp_vs.model.cnf import Cnf
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Words


class Narrowed(NamedTuple):
    """A member of the boundary in the cube has all of `present`, some of `free`, and no others."""

    present: list[int]
    free: list[int]
    #: The rows that the present literals cover.
    positives: int
    negatives: int


@dataclass(frozen=True, eq=False)
class MissingFromBoundary(ABC):
    coverage: Coverage
    #: A set for each claimed member, also those outside a part, since they too rule out models.
    claimed: Family

    @property
    def literal_count(self) -> int:
        return len(self.coverage.parent)

    def formula(self, part: Part) -> Cnf:
        narrowed = self.narrow(part.cube)
        if narrowed is None:
            return Cnf(0, [[]])
        coverage, parent = self.coverage, self.coverage.parent
        present, free, positives, negatives = narrowed
        absent = sorted(set(range(self.literal_count)).difference(present, free))
        cnf = Cnf(self.literal_count, [[has(x)] for x in present] + [[-has(x)] for x in absent])
        cnf.clauses += [[-has(x), has(parent[x])] for x in free if parent[x] >= 0]

        # At least P positives are covered. A row that counts has no literal against it.
        counted = []
        for rejecting, copies in coverage.positives.restricted(positives, free).items():
            counts = cnf.new()
            cnf.clauses += [[-counts, -has(x)] for x in self._loosest(rejecting)]
            counted.append((counts, copies))
        at_least(cnf, counted, coverage.min_positives)

        # All but N negatives are rejected. A row that counts has some literal against it.
        counted = []
        for rejecting, copies in coverage.negatives.restricted(negatives, free).items():
            counts = cnf.new()
            cnf.add(-counts, *map(has, self._loosest(rejecting)))
            counted.append((counts, copies))
        at_least(cnf, counted, negatives.bit_count() - coverage.max_negatives)

        for literals in self.claimed.restricted(self.relevant(narrowed), free):
            cnf.add(*self._beyond(literals))
        return cnf

    def narrow(self, cube: Cube) -> Narrowed | None:
        """None if counting alone shows that no member of the boundary is missing from the cube."""
        coverage, parent = self.coverage, self.coverage.parent
        present, absent = self._with_ancestors(cube.present), set(cube.absent)
        positives = coverage.positives.avoiding(cube.present)
        negatives = coverage.negatives.avoiding(cube.present)
        if present & absent or positives.bit_count() < coverage.min_positives:
            return None
        # A literal is free if its parent is possible and it would leave enough positives.
        free, possible, least = [], {-1, *present}, coverage.min_positives
        for x, accepted in enumerate(coverage.positives.lacking):
            is_open = x not in absent and x not in present and parent[x] in possible
            if is_open and (positives & accepted).bit_count() >= least:
                free.append(x)
                possible.add(x)
        # Even all the free literals together may leave too many negatives.
        if (negatives & coverage.negatives.avoiding(free)).bit_count() > coverage.max_negatives:
            return None
        return self._narrow_further(Narrowed(sorted(present), free, positives, negatives))

    def _with_ancestors(self, literals: tuple[int, ...]) -> set[int]:
        found = set()
        for literal in literals:
            while literal >= 0 and literal not in found:
                found.add(literal)
                literal = self.coverage.parent[literal]
        return found

    def _loosest(self, literals: int) -> list[int]:
        """A hypothesis has one of the literals exactly when it has one of these."""
        parent = self.coverage.parent
        return [
            x for x in bits.elements(literals) if parent[x] < 0 or not literals >> parent[x] & 1
        ]

    @abstractmethod
    def _narrow_further(self, narrowed: Narrowed) -> Narrowed | None:
        """The rules that hold of this boundary only."""

    @abstractmethod
    def relevant(self, narrowed: Narrowed) -> int:
        """The claimed members that some hypothesis of the cube may not lie beyond."""

    @abstractmethod
    def _beyond(self, literals: int) -> list[int]:
        """The clause for a relevant member, given the free literals of its set."""


class MissingFromTolerantS(MissingFromBoundary):
    """Some member of the space is above no claimed member of S.

    The set of a claimed member is the literals that it lacks.
    """

    @classmethod
    def of(cls, coverage: Coverage, members: Words) -> Self:
        return cls(coverage, _family(coverage, ~members))

    def _narrow_further(self, narrowed: Narrowed) -> Narrowed | None:
        _, free, positives, _ = narrowed
        # A literal that accepts every covered positive costs nothing, so a member of S has it.
        by_literal = enumerate(self.coverage.positives.lacking)
        present = [x for x, accepted in by_literal if positives & accepted == positives]
        possible = {*narrowed.present, *free}
        if not possible.issuperset(present):
            return None
        # If a claimed member has every possible literal, the whole cube is above it.
        if self.claimed.avoiding(possible):
            return None
        negatives = self.coverage.negatives.avoiding(present)
        return Narrowed(present, sorted(possible.difference(present)), positives, negatives)

    def relevant(self, narrowed: Narrowed) -> int:
        """Those that have all the present literals."""
        return self.claimed.avoiding(narrowed.present)

    def _beyond(self, literals: int) -> list[int]:
        """The hypothesis has a literal that the member lacks."""
        return [has(x) for x in self._loosest(literals)]


class MissingFromTolerantG(MissingFromBoundary):
    """Some member of the space is below no claimed member of G.

    The set of a claimed member is the literals that it has.
    """

    @classmethod
    def of(cls, coverage: Coverage, members: Words) -> Self:
        return cls(coverage, _family(coverage, members))

    def _narrow_further(self, narrowed: Narrowed) -> Narrowed | None:
        coverage, (present, free, _, negatives) = self.coverage, narrowed
        if negatives.bit_count() <= coverage.max_negatives:
            # The present literals are a member of the space, so nothing below them is in G.
            free = []
        # For each literal, the negatives that neither it nor any tighter free literal rejects.
        spared = {x: coverage.negatives.lacking[x] for x in (*present, *free)}
        for x in reversed(free):
            if coverage.parent[x] >= 0:
                spared[coverage.parent[x]] &= spared[x]
        # Each literal of a member of G is needed: without it and all tighter ones, more than N
        # negatives are covered, of which it or a tighter one rejects some.
        tightest = coverage.tightest(present)
        for x in tightest:
            without = coverage.negatives_if_loosened(tightest, x)
            if without.bit_count() <= coverage.max_negatives or without & spared[x] == without:
                return None
        narrowed = narrowed._replace(free=[x for x in free if negatives & spared[x] != negatives])
        # With no free literal the cube is one hypothesis, which a relevant member is at or above.
        return None if not narrowed.free and self.relevant(narrowed) else narrowed

    def relevant(self, narrowed: Narrowed) -> int:
        """Those that have only present and free literals."""
        every = set(range(self.literal_count))
        return self.claimed.avoiding(every.difference(narrowed.present, narrowed.free))

    def _beyond(self, literals: int) -> list[int]:
        """The hypothesis lacks a literal that the member has."""
        return [-has(x) for x in self.coverage.tightest(list(bits.elements(literals)))]


def _family(coverage: Coverage, sets: Words) -> Family:
    size = len(coverage.parent)
    return Family.of(bits.unpack(sets[run], size) for run in bits.slices(len(sets), size))
