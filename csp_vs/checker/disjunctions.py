"""Comparing claims about k-term DNF, by meaning, with what the solver finds on its own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from csp_vs.checker.extras import misstatements
from csp_vs.checker.flaws import Boundary, Flaw, Misstatement
from csp_vs.model.claim import DnfClaim
from csp_vs.model.dnf import Dnf
from csp_vs.model.problem import Problem
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints


@dataclass(frozen=True)
class DnfInspection:
    problem: Problem
    claim: DnfClaim
    terms: int
    #: Every instance that the language can tell apart.
    instances: Ints
    #: The solver's own S and G. Its G is empty if the claim has none.
    found: dict[Boundary, list[Dnf]]

    def concept(self, dnf: Dnf) -> int:
        """The set of instances that it covers, as bits."""
        return bits.from_flags(dnf.coverage(self.instances))

    def flaws(self) -> Iterator[Flaw[Dnf]]:
        yield from self._boundary_flaws("S", self.claim.S)
        if "G" in self.claim.boundaries:
            yield from self._boundary_flaws("G", self.claim.G)

    def _boundary_flaws(self, boundary: Boundary, claimed: Sequence[Dnf]) -> Iterator[Flaw[Dnf]]:
        true = {self.concept(member): member for member in self.found[boundary]}
        seen = set()
        for place, member in enumerate(claimed):
            concept = self.concept(member)
            if concept in seen:
                yield Flaw("duplicate", boundary, member, place)
            elif concept not in true or self.problem.first_error(member) is not None:
                yield Flaw("wrong", boundary, member, place)
            seen.add(concept)
        for concept, member in true.items():
            if concept not in seen:
                yield Flaw("missing", boundary, member)

    def differences(self, claimed: Iterable[Dnf], found: Iterable[Dnf]) -> Iterator[Flaw[Dnf]]:
        """Where a list of the whole version space differs from the solver's."""
        unseen = {self.concept(member): member for member in claimed}
        for member in found:
            if unseen.pop(self.concept(member), None) is None:
                yield Flaw("missing", "G", member)
        for member in unseen.values():
            yield Flaw("wrong", "G", member)

    def misstatements(self) -> Iterator[Misstatement]:
        # If no number of terms fits, there is no least one.
        has_terms = self.found["S"] or self.problem.terms != "min"
        facts = {
            "S_size": lambda: len(self.claim.S),
            "G_size": lambda: len(self.claim.G),
            "status": self._status,
            "terms": lambda: self.terms if has_terms else None,
        }
        return misstatements(self.claim, self.problem, facts)

    def _status(self) -> str:
        concepts = {self.concept(member) for member in self.found["S"] + self.found["G"]}
        if not concepts:
            return "collapsed"
        is_open_to_unseen = self.problem.language.unnameable and not self.problem.labels.any()
        return "open" if len(concepts) > 1 or is_open_to_unseen else "converged"
