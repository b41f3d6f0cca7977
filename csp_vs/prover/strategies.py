"""The untrusted side of each kind of goal: how to split it, and what a model of it shows."""

from collections.abc import Callable
from functools import singledispatch

from csp_vs.checker.goals import Encoding, MissingFromG, NotAboveS
from csp_vs.checker.inspection import Inspection
from csp_vs.checker.partition import LEAF, Part
from csp_vs.checker.plain_formula import has
from csp_vs.model.cnf import Cnf
from csp_vs.oracle.encoding import Term
from csp_vs.prover.splitting import ShortestRowSplitter
from csp_vs.prover.witnesses import missing_above
from csp_vs.render.verdict import Fault


@singledispatch
def splitter(encoding: Encoding, size: int) -> Callable[[Part], int]:
    """Chooses the steps of one partition into parts of about `size` members. By default, none."""
    return lambda part: LEAF


@singledispatch
def fault_in_model(encoding: Encoding, true: set[int], inspection: Inspection) -> Fault:
    """The fault shown by a model of a part's formula, given as its true variables."""
    raise TypeError(f"no reading of a model is registered for {type(encoding).__name__}")


@fault_in_model.register
def _tighter_than_S(encoding: NotAboveS, true: set[int], inspection: Inspection) -> Fault:
    # The formula begins with a term, so a new one has the same variables.
    witness = Term(Cnf(), inspection.problem.language).decode(true)
    return Fault("not_minimal", "S", inspection.S, witness=witness)


@splitter.register
def _by_shortest_row(encoding: MissingFromG, size: int) -> Callable[[Part], int]:
    return ShortestRowSplitter(encoding.matrix, size)


@fault_in_model.register
def _missing_from_G(encoding: MissingFromG, true: set[int], inspection: Inspection) -> Fault:
    problem, matrix = inspection.problem, encoding.matrix
    literals = [literal for literal in range(matrix.literal_count) if has(literal) in true]
    within_factor = matrix.hypothesis(problem.language, literals)
    return missing_above(problem, inspection.claim.member({encoding.factor: within_factor}))
