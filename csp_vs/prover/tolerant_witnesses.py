"""The faults of a claim about a tolerant space, each with its witness."""

from collections.abc import Iterator
from itertools import chain, islice

from csp_vs.checker.flaws import Boundary, Flaw
from csp_vs.checker.tolerant_inspection import TolerantInspection
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.prover.witnesses import with_line
from csp_vs.render.verdict import MOST_FAULTS, Fault, misstated
from csp_vs.runtime import bits
from csp_vs.text.messages import counted


def faults_of(inspection: TolerantInspection) -> list[Fault]:
    """Why a claim did not pass inspection. Other thresholds come first: they explain the rest."""
    faults = chain(map(misstated, inspection.misstatements()), _member_faults(inspection))
    return list(islice(faults, MOST_FAULTS))


def _member_faults(inspection: TolerantInspection) -> Iterator[Fault]:
    for flaw in inspection.flaws():
        yield with_line(_fault(inspection, flaw), inspection.claim, flaw.place)


def _fault(inspection: TolerantInspection, flaw: Flaw[Hypothesis]) -> Fault:
    boundary, member = flaw.boundary, flaw.member
    if flaw.kind == "duplicate":
        return Fault("duplicate", boundary, member)
    if fault := inconsistency(inspection.problem, boundary, member):
        return fault
    witness = boundary_member_from(inspection, boundary, member)
    return Fault(
        "not_minimal" if boundary == "S" else "not_maximal", boundary, member, None, witness
    )


def inconsistency(problem: Problem, boundary: Boundary, member: Hypothesis) -> Fault | None:
    """The threshold that a hypothesis breaks, counted afresh from the rows."""
    least, most = problem.thresholds
    positives = int(member.coverage(problem.positives).sum())
    negatives = int(member.coverage(problem.negatives).sum())
    if positives < least:
        detail = f"covers {counted(positives, 'positive row')}, and must cover at least {least:,}"
    elif negatives > most:
        detail = f"covers {counted(negatives, 'negative row')}, and may cover at most {most:,}"
    else:
        return None
    return Fault("inconsistent", boundary, member, detail=detail)


def boundary_member_from(
    inspection: TolerantInspection, boundary: Boundary, member: Hypothesis
) -> Hypothesis:
    """Where a member of the space ends when it is tightened into S, or loosened into G."""
    coverage, language = inspection.coverage, inspection.problem.language
    sets, _ = coverage.literals.sets_of(Packed.of(language, [member]))
    literals = list(bits.elements(bits.to_masks(sets)[0]))
    if boundary == "S":
        while (further := coverage.further_literal(literals)) is not None:
            literals.append(further)
    else:
        while (spare := coverage.spare_literal(literals)) is not None:
            literals.remove(spare)
    return coverage.literals.hypothesis(language, literals)
