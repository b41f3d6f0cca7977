"""Checking the boundaries of k-term DNF against those that the solver finds on its own."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from csp_vs.checker.extras import misstatements
from csp_vs.checker.verdict import Fault
from csp_vs.errors import InputError
from csp_vs.model.claim import DnfClaim
from csp_vs.model.dnf import Dnf
from csp_vs.model.problem import Problem
from csp_vs.oracle.disjunctions import DnfOracle
from csp_vs.runtime import bits


def dnf_faults(problem: Problem, oracle: DnfOracle, claim: DnfClaim) -> Iterator[Fault]:
    S = oracle.S()
    G = oracle.G() if "G" in claim.boundaries else []
    for index, fault in _faults(problem, oracle, "S", claim.S, S):
        yield fault if index is None else replace(fault, line=claim.S_line(index))
    if "G" in claim.boundaries:
        for index, fault in _faults(problem, oracle, "G", claim.G, G):
            yield fault if index is None else replace(fault, line=claim.G_line(index))
    facts = {
        "S_size": lambda: len(claim.S),
        "G_size": lambda: len(claim.G),
        "status": lambda: _status(problem, oracle, S + G),
        # If no number of terms fits, there is no least one.
        "terms": lambda: len(oracle.terms) if S or problem.terms != "min" else None,
    }
    yield from misstatements(claim, problem, facts)


def _status(problem: Problem, oracle: DnfOracle, boundaries: list[Dnf]) -> str:
    concepts = {_concept(oracle, member) for member in boundaries}
    if not concepts:
        return "collapsed"
    is_open_to_unseen = problem.language.unnameable and not problem.labels.any()
    return "open" if len(concepts) > 1 or is_open_to_unseen else "converged"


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
) -> Iterator[tuple[int | None, Fault]]:
    """Each fault, after the index of the claimed member that it is about."""
    true = {_concept(oracle, member): member for member in found}
    seen = set()
    for index, member in enumerate(claimed):
        concept, row = _concept(oracle, member), problem.first_error(member)
        if concept in seen:
            yield index, Fault("duplicate", boundary, member)
        elif row is not None:
            yield index, Fault("inconsistent", boundary, member, row + 1)
        elif concept not in true:
            general = boundary == "G"
            beyond = [c for c in true if not (concept & ~c if general else c & ~concept)]
            if not beyond:
                raise InputError(f"{member} cannot be written with {len(oracle.terms)} terms")
            yield (
                index,
                Fault(
                    "not_maximal" if general else "not_minimal",
                    boundary,
                    member,
                    None,
                    true[beyond[0]],
                ),
            )
        seen.add(concept)
    yield from ((None, Fault("missing", boundary, true[c])) for c in true if c not in seen)
