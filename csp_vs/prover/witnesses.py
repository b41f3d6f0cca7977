"""From the checker's flaws to faults that a person can confirm: a row, a witness and a line."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NoReturn

from csp_vs.checker.flaws import Boundary, Flaw
from csp_vs.checker.inspection import Inspection
from csp_vs.errors import Undecided
from csp_vs.model.claim import Stated
from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.lattice import loosened
from csp_vs.model.problem import Problem
from csp_vs.render.verdict import MOST_FAULTS, Fault, misstated

NOT_A_PRODUCT = Fault(
    "misstated", None, None, key="G_factors", detail="G is not the product of these factors"
)


def faults_of(inspection: Inspection) -> list[Fault]:
    """Why a claim did not pass inspection. The list is never empty."""
    faults = chain(_member_faults(inspection), map(misstated, inspection.misstatements()))
    return list(islice(faults, MOST_FAULTS)) or _unexplained()


def _member_faults(inspection: Inspection) -> Iterator[Fault]:
    lacks_witness, found = False, list[Fault]()
    for flaw in inspection.flaws():
        if fault := _fault(inspection, flaw):
            # One member of a product can stand for a flaw in each of its factors.
            if len(inspection.claim.factors) == 1 or fault not in found:
                found.append(fault)
                yield with_line(fault, inspection.claim, flaw.place)
        elif flaw.kind == "wrong":
            lacks_witness = True
    if lacks_witness:
        # If G is a product, each factor is the G of the rows within its literals.
        yield NOT_A_PRODUCT if len(inspection.claim.factors) > 1 else _unexplained()


def _fault(inspection: Inspection, flaw: Flaw[Hypothesis]) -> Fault | None:
    """The witness against a member, found afresh from the rows."""
    problem, member = inspection.problem, flaw.member
    if flaw.kind == "duplicate" or flaw.kind == "missing":
        return Fault(flaw.kind, flaw.boundary, member)
    if flaw.kind == "needless_empty":
        other = inspection.claim.member({})
        if problem.first_error(other) is not None:
            # That member is a fault in its own right, and ∅ may yet be right.
            return None
        return Fault("not_maximal", "G", member, witness=other)
    if fault := inconsistency(problem, flaw.boundary, member):
        return fault
    if flaw.boundary == "S":
        return Fault("not_minimal", "S", member, witness=inspection.S)
    looser = _maximal_above(problem, member)
    return Fault("not_maximal", "G", member, witness=looser) if looser != member else None


def inconsistency(problem: Problem, boundary: Boundary, member: Hypothesis | Dnf) -> Fault | None:
    row = problem.first_error(member)
    return None if row is None else Fault("inconsistent", boundary, member, row + 1)


def with_line(fault: Fault, claim: Stated, place: int | None) -> Fault:
    if place is None:
        return fault
    line_of = claim.S_line if fault.boundary == "S" else claim.G_line
    return replace(fault, line=line_of(place))


def missing_above(problem: Problem, hypothesis: Hypothesis) -> Fault:
    """The fault shown by a consistent hypothesis that lies below no member of G."""
    if problem.first_error(hypothesis) is not None:
        _unexplained()
    return Fault("missing", "G", _maximal_above(problem, hypothesis))


def _maximal_above(problem: Problem, hypothesis: Hypothesis) -> Hypothesis:
    return hypothesis if hypothesis.is_empty else loosened(hypothesis, problem.negatives)


def _unexplained() -> NoReturn:
    raise Undecided("the claim fails a check, but no witness was found: list G in full")
