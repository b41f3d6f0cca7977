"""The formula of one part of a tolerant G, for its members of at most so many constraints."""

from collections import defaultdict
from dataclasses import dataclass

from csp_vs.checker.partition import Part
from csp_vs.checker.plain_formula import has
from csp_vs.checker.tolerant_formula import MissingFromTolerantG, Narrowed
from csp_vs.model.cardinality import at_most
from csp_vs.model.cnf import Cnf


@dataclass(frozen=True, eq=False)
class MissingFromCappedG(MissingFromTolerantG):
    """Loosening a model constrains no new attribute, so its witness keeps to the cap too."""

    max_literals: int

    def formula(self, part: Part) -> Cnf:
        cnf, narrowed = super().formula(part), self.narrow(part.cube)
        if narrowed is None:
            return cnf
        attribute, constrained = self.coverage.literals.attribute, self._constrained(narrowed)
        further = defaultdict(list)
        for literal in narrowed.free:
            if attribute[literal] not in constrained:
                further[attribute[literal]].append(has(literal))
        is_used = [(cnf.any_of(own), 1) for own in further.values()]
        at_most(cnf, is_used, self.max_literals - len(constrained))
        return cnf

    def _narrow_further(self, narrowed: Narrowed) -> Narrowed | None:
        attribute, constrained = self.coverage.literals.attribute, self._constrained(narrowed)
        if len(constrained) > self.max_literals:
            return None
        if len(constrained) == self.max_literals:
            free = [literal for literal in narrowed.free if attribute[literal] in constrained]
            covered = narrowed.negatives & self.coverage.negatives.avoiding(free)
            if covered.bit_count() > self.coverage.max_negatives:
                return None
            narrowed = narrowed._replace(free=free)
        return super()._narrow_further(narrowed)

    def _constrained(self, narrowed: Narrowed) -> set[int]:
        return set(self.coverage.literals.attribute[narrowed.present].tolist())
