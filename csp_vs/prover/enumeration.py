"""When a space is small enough for the solver to list, and the faults that its list shows."""

from itertools import islice

from csp_vs.checker.enumeration import claimed_G, differences
from csp_vs.checker.inspection import Inspection
from csp_vs.model.cardinality import at_most
from csp_vs.model.claim import Claim
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.lattice import between
from csp_vs.model.problem import Problem
from csp_vs.oracle.conjunctions import Oracle
from csp_vs.render.verdict import MOST_FAULTS, Fault

#: Each member costs a call of the solver, so a larger space is quicker to prove in parts.
MAX_MEMBERS = 5000
#: The oracle's formula grows with the cells, and each of its models with the attributes' points.
_MAX_CELLS, _MAX_POINTS = 200_000, 1000


def fits_the_solver(problem: Problem, claim: Claim) -> bool:
    small = problem.points.size <= _MAX_CELLS and problem.language.missing.sum() <= _MAX_POINTS
    return bool(small) and "G" in claim.boundaries and claim.G_size <= MAX_MEMBERS


def oracle_for(problem: Problem, claim: Claim, solver: str) -> Oracle:
    """Its lists hold only the hypotheses that keep to the claim's cap, if there is one."""
    oracle = Oracle(problem, solver)
    if claim.max_literals is not None:
        oracle.cnf.add(-oracle.term.empty)
        is_constrained = [(-accepts[-1], 1) for accepts in oracle.term.accepts]
        at_most(oracle.cnf, is_constrained, claim.max_literals)
    return oracle


def within_cap(space: set[Hypothesis], claim: Claim) -> set[Hypothesis]:
    cap = claim.max_literals
    if cap is None:
        return space
    return {h for h in space if not h.is_empty and len(h.constraints) <= cap}


def claimed_space(inspection: Inspection) -> set[Hypothesis] | None:
    """Everything between the claimed S and G, or None if that is too much to list."""
    if not fits_the_solver(inspection.problem, inspection.claim):
        return None
    S, G = inspection.S, claimed_G(inspection.claim)
    # Each attribute that a member leaves free, and S does not, at least doubles the space.
    choices = len(S.language if S.is_empty else S.constraints)
    if any(1 << (choices - len(g.constraints)) > MAX_MEMBERS for g in G if not g.is_empty):
        return None
    space = set(islice(between(S, G), MAX_MEMBERS + 1))
    return within_cap(space, inspection.claim) if len(space) <= MAX_MEMBERS else None


def compare(inspection: Inspection, claimed: set[Hypothesis], solver: str) -> list[Fault]:
    """The faults of a claim whose members have passed inspection."""
    faults = []
    found = oracle_for(inspection.problem, inspection.claim, solver).members()
    for flaw in islice(differences(claimed, found), MOST_FAULTS):
        if flaw.kind == "wrong":
            faults.append(Fault("inconsistent", "G", flaw.member))
        elif flaw.member >= inspection.S:
            # A member of the solver's G is the better witness, but any difference refutes.
            lacking = missing_members(inspection.problem, inspection.claim, solver)
            return lacking or [Fault("missing", "G", flaw.member)]
        else:
            return [Fault("not_minimal", "S", inspection.S, witness=flaw.member)]
    return faults


def missing_members(problem: Problem, claim: Claim, solver: str) -> list[Fault]:
    """Some members of the solver's own G that a small claim lacks."""
    if not fits_the_solver(problem, claim):
        return []
    claimed = set(claimed_G(claim))
    lacking = (h for h in oracle_for(problem, claim, solver).maximal() if h not in claimed)
    return [Fault("missing", "G", member) for member in islice(lacking, MOST_FAULTS)]
