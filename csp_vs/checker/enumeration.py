"""For a small space: the solver lists every member, to compare with the claim's."""

from itertools import islice

from csp_vs.checker.inspection import Inspection
from csp_vs.checker.verdict import MOST_FAULTS, Fault
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.lattice import between
from csp_vs.oracle.conjunctions import Oracle

MAX_MEMBERS = 5000
_MAX_CELLS, _MAX_POINTS = 200_000, 1000


def _claimed_G(inspection: Inspection) -> list[Hypothesis]:
    claim = inspection.claim
    return [*claim.factors[0], *[claim.language.empty] * claim.empties]


def _fits_the_solver(inspection: Inspection) -> bool:
    problem, claim = inspection.problem, inspection.claim
    small = problem.points.size <= _MAX_CELLS and problem.language.missing.sum() <= _MAX_POINTS
    is_listed = "G" in claim.boundaries and len(claim.factors) == 1
    return bool(small) and is_listed and claim.G_size <= MAX_MEMBERS


def claimed_space(inspection: Inspection) -> set[Hypothesis] | None:
    """Everything between the claimed S and G, or None if that is too much to list."""
    if not _fits_the_solver(inspection):
        return None
    floor, tops = inspection.floor, _claimed_G(inspection)
    choices = len(floor.language if floor.is_empty else floor.constraints)
    if any(1 << choices - len(top.constraints) > MAX_MEMBERS for top in tops if not top.is_empty):
        return None
    space = set(islice(between(floor, tops), MAX_MEMBERS + 1))
    return space if len(space) <= MAX_MEMBERS else None


def compare(inspection: Inspection, claimed: set[Hypothesis], solver: str) -> list[Fault]:
    """The faults of a claim whose members have passed inspection."""
    unseen = set(claimed)
    for member in Oracle(inspection.problem, solver).members():
        if not member >= inspection.floor:
            return [Fault("not_minimal", "S", inspection.floor, witness=member)]
        if member not in claimed:
            return missing_members(inspection, solver)
        unseen.discard(member)
    return [Fault("inconsistent", "G", member) for member in islice(unseen, MOST_FAULTS)]


def missing_members(inspection: Inspection, solver: str) -> list[Fault]:
    """Some members of the solver's own G that a small claim lacks."""
    if not _fits_the_solver(inspection):
        return []
    claimed = set(_claimed_G(inspection))
    lacking = (h for h in Oracle(inspection.problem, solver).maximal() if h not in claimed)
    return [Fault("missing", "G", member) for member in islice(lacking, MOST_FAULTS)]
