"""Checking the boundaries of k-term DNF against those that the solver finds on its own."""

from collections.abc import Iterator, Sequence
from typing import Literal

from csp_vs.model import bits
from csp_vs.model.claim import DnfClaim
from csp_vs.model.dnf import Dnf
from csp_vs.model.errors import InputError
from csp_vs.model.problem import Problem
from csp_vs.oracle.disjunctions import DnfOracle
from csp_vs.verification.verdict import Fault


def dnf_faults(problem: Problem, oracle: DnfOracle, claim: DnfClaim) -> Iterator[Fault]:
    yield from _faults(problem, oracle, "S", claim.S, oracle.S())
    yield from _faults(problem, oracle, "G", claim.G, oracle.G())


def space_faults(oracle: DnfOracle, claimed: Sequence[Dnf]) -> Iterator[Fault]:
    """Where a list of the whole version space differs from the solver's."""
    unseen = {_concept(oracle, member): member for member in claimed}
    for member in oracle.members():
        if unseen.pop(_concept(oracle, member), None) is None:
            yield Fault("missing", "G", member)
    yield from (Fault("inconsistent", "G", member) for member in unseen.values())


def _concept(oracle: DnfOracle, dnf: Dnf) -> int:
    return bits.from_flags(dnf.coverage(oracle.instances))


def _faults(
    problem: Problem,
    oracle: DnfOracle,
    boundary: Literal["S", "G"],
    claimed: Sequence[Dnf],
    found: list[Dnf],
) -> Iterator[Fault]:
    true = {_concept(oracle, member): member for member in found}
    seen = set()
    for member in claimed:
        concept, row = _concept(oracle, member), problem.first_error(member)
        if concept in seen:
            yield Fault("duplicate", boundary, member)
        elif row is not None:
            yield Fault("inconsistent", boundary, member, row + 1)
        elif concept not in true:
            general = boundary == "G"
            beyond = [c for c in true if not (concept & ~c if general else c & ~concept)]
            if not beyond:
                raise InputError(f"{member} cannot be written with {len(oracle.terms)} terms")
            yield Fault(
                "not_maximal" if general else "not_minimal", boundary, member, None, true[beyond[0]]
            )
        seen.add(concept)
    yield from (Fault("missing", boundary, true[c]) for c in true if c not in seen)
