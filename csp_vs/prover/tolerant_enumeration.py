"""When a tolerant space is small enough for the solver to list, and the faults that this shows."""

from itertools import islice

from csp_vs.checker.enumeration import claimed_G, differences
from csp_vs.checker.flaws import Boundary
from csp_vs.checker.tolerant_inspection import TolerantInspection
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.lattice import between
from csp_vs.prover.enumeration import MAX_MEMBERS, fits_the_solver, oracle_for, within_cap
from csp_vs.prover.tolerant_witnesses import boundary_member_from, inconsistency
from csp_vs.render.verdict import MOST_FAULTS, Fault
from csp_vs.runtime.budget import check_time

#: The solver counts rows slowly, so with more cells than this a proof in parts is quicker.
_MAX_CELLS = 1000


def claimed_space(inspection: TolerantInspection) -> set[Hypothesis] | None:
    """Everything between the claimed S and G, or None if that is too much to list."""
    problem, claim = inspection.problem, inspection.claim
    is_small = problem.points.size <= _MAX_CELLS and len(claim.S) * claim.G_size <= MAX_MEMBERS
    if not (is_small and claim.boundaries == "SG" and fits_the_solver(problem, claim)):
        return None
    G, space = claimed_G(claim), set[Hypothesis]()
    for specific in claim.S:
        check_time()
        space.update(islice(between(specific, G), MAX_MEMBERS + 1))
        if len(space) > MAX_MEMBERS:
            return None
    return within_cap(space, claim)


def compare(inspection: TolerantInspection, claimed: set[Hypothesis], solver: str) -> list[Fault]:
    """The faults of a claim whose members have passed inspection. Any difference gives one."""
    problem, claim = inspection.problem, inspection.claim
    listed: dict[Boundary, set[Hypothesis]] = {"S": set(claim.S), "G": set(claimed_G(claim))}
    faults = []
    found = oracle_for(problem, claim, solver).members()
    for flaw in islice(differences(claimed, found), MOST_FAULTS):
        if flaw.kind == "wrong":
            fault = inconsistency(problem, "G", flaw.member)
            faults.append(fault or Fault("inconsistent", "G", flaw.member))
            continue
        ends = {side: boundary_member_from(inspection, side, flaw.member) for side in listed}
        lacking = [Fault("missing", side, h) for side, h in ends.items() if h not in listed[side]]
        faults += lacking or [Fault("missing", "G", flaw.member)]
    return list(dict.fromkeys(faults))
