"""Asking the solver for the boundaries of k-term DNF, and the faults that they show in a claim."""

from collections.abc import Iterator, Sequence

from csp_vs.checker.disjunctions import DnfInspection
from csp_vs.checker.flaws import Boundary, Flaw
from csp_vs.errors import InputError
from csp_vs.model.claim import DnfClaim
from csp_vs.model.dnf import Dnf
from csp_vs.model.problem import Problem
from csp_vs.oracle.disjunctions import DnfOracle
from csp_vs.prover.witnesses import inconsistency, with_line
from csp_vs.render.verdict import Fault, misstated


def dnf_faults(
    problem: Problem, oracle: DnfOracle, claim: DnfClaim, space: Sequence[Dnf] | None = None
) -> Iterator[Fault]:
    """`space` is a list of the whole version space, if that too is to be compared."""
    found: dict[Boundary, list[Dnf]] = {
        "S": oracle.S(),
        "G": oracle.G() if "G" in claim.boundaries else [],
    }
    inspection = DnfInspection(problem, claim, len(oracle.terms), oracle.instances, found)
    for flaw in inspection.flaws():
        yield with_line(_fault(inspection, flaw), claim, flaw.place)
    yield from map(misstated, inspection.misstatements())
    if space is not None:
        for flaw in inspection.differences(space, oracle.members()):
            yield Fault("missing" if flaw.kind == "missing" else "inconsistent", "G", flaw.member)


def _fault(inspection: DnfInspection, flaw: Flaw[Dnf]) -> Fault:
    boundary, member = flaw.boundary, flaw.member
    if flaw.kind == "duplicate" or flaw.kind == "missing":
        return Fault(flaw.kind, boundary, member)
    if fault := inconsistency(inspection.problem, boundary, member):
        return fault
    claimed = inspection.concept(member)
    for witness in inspection.found[boundary]:
        true = inspection.concept(witness)
        if boundary == "G" and not claimed & ~true:
            return Fault("not_maximal", "G", member, witness=witness)
        if boundary == "S" and not true & ~claimed:
            return Fault("not_minimal", "S", member, witness=witness)
    raise InputError(f"{member} cannot be written with {inspection.terms} terms")
