"""The untrusted side of each kind of goal: how to split it, and what a model of it shows."""

from functools import singledispatch
from math import inf
from typing import NamedTuple

from csp_vs.checker.fast_formula import residue_within, sat_literals
from csp_vs.checker.flaws import Boundary
from csp_vs.checker.goals import Encoding, MissingFromG, NotAboveS
from csp_vs.checker.inspection import Inspection
from csp_vs.checker.partition import Part
from csp_vs.checker.plain_formula import has
from csp_vs.checker.tolerant_formula import MissingFromBoundary, MissingFromTolerantS
from csp_vs.checker.tolerant_inspection import AnyInspection, TolerantInspection
from csp_vs.model.cnf import Cnf
from csp_vs.oracle.encoding import Term
from csp_vs.prover.splitting import LastPairSplitter, ShortestRowSplitter, Splitter
from csp_vs.prover.tolerant_splitting import TolerantSplitter
from csp_vs.prover.tolerant_witnesses import boundary_member_from
from csp_vs.prover.witnesses import missing_above
from csp_vs.render.verdict import Fault

#: Members are a poor guide to the cost of a tolerant part. Cubes of this many present literals are
#: enough to keep all workers busy.
_JOB_DEPTH = 2


class Model(NamedTuple):
    """The variables that are true in a model of this part's formula."""

    part: Part
    true: set[int]


@singledispatch
def splitter(encoding: Encoding, size: int) -> Splitter:
    """Chooses the steps of one partition into parts of about `size` members. By default, none."""
    return Splitter()


@singledispatch
def job_splitter(encoding: Encoding, size: int) -> Splitter:
    """Chooses the top of a partition, whose leaves workers split further."""
    return splitter(encoding, size)


@singledispatch
def fault_in_model(encoding: Encoding, model: Model, inspection: AnyInspection) -> Fault:
    """The fault shown by a model of a part's formula."""
    raise TypeError(f"no reading of a model is registered for {type(encoding).__name__}")


@fault_in_model.register
def _tighter_than_S(encoding: NotAboveS, model: Model, inspection: Inspection) -> Fault:
    # The formula begins with a term, so a new one has the same variables.
    witness = Term(Cnf(), inspection.problem.language).decode(model.true)
    return Fault("not_minimal", "S", inspection.S, witness=witness)


@splitter.register
def _down_to_the_last_literal(encoding: MissingFromG, size: int) -> Splitter:
    return LastPairSplitter(encoding, size)


@job_splitter.register
def _by_shortest_row(encoding: MissingFromG, size: int) -> Splitter:
    return ShortestRowSplitter(encoding, size)


@fault_in_model.register
def _missing_from_G(encoding: MissingFromG, model: Model, inspection: Inspection) -> Fault:
    problem, matrix = inspection.problem, encoding.matrix
    variables = sat_literals(residue_within(matrix, model.part, encoding.max_literals))
    literals = [x for x, variable in enumerate(variables.tolist()) if variable in model.true]
    within_factor = matrix.hypothesis(problem.language, literals)
    claim = inspection.claim
    fault = missing_above(problem, claim.member({encoding.factor: within_factor}))
    if claim.empties and claim.max_literals is not None:
        # The member may be too long for the claim to owe it, but it is more general than ∅.
        return Fault("not_maximal", "G", problem.language.empty, witness=fault.hypothesis)
    return fault


@splitter.register
def _until_little_is_counted(encoding: MissingFromBoundary, size: int) -> Splitter:
    return TolerantSplitter(encoding, size, inf)


@job_splitter.register
def _to_a_depth(encoding: MissingFromBoundary, size: int) -> Splitter:
    return TolerantSplitter(encoding, size, _JOB_DEPTH)


@fault_in_model.register
def _missing_from_boundary(
    encoding: MissingFromBoundary, model: Model, inspection: TolerantInspection
) -> Fault:
    boundary: Boundary = "S" if isinstance(encoding, MissingFromTolerantS) else "G"
    literals = [literal for literal in range(encoding.literal_count) if has(literal) in model.true]
    found = encoding.coverage.literals.hypothesis(inspection.problem.language, literals)
    return Fault("missing", boundary, boundary_member_from(inspection, boundary, found))
