"""Checking a claim about DNF, or our own learner of it, with the solver."""

from itertools import islice

from csp_vs.checker.inspection import names_unseen_values
from csp_vs.errors import TooLarge, Unsupported
from csp_vs.formats.claims import read_dnf_claim
from csp_vs.learner.dnf import ExplicitDnf
from csp_vs.model.claim import DnfClaim
from csp_vs.model.problem import Problem
from csp_vs.oracle.disjunctions import DnfOracle, fewest_terms
from csp_vs.prover.disjunctions import dnf_faults
from csp_vs.render.scope import scope_of
from csp_vs.render.verdict import MOST_FAULTS, Outcome, Verdict

#: Each concept costs a call of the solver. Past this many, only S and G are compared.
_DNF_CONCEPTS_TO_ENUMERATE = 20_000


def verify_dnf(problem: Problem, claim: object, solver: str | None) -> Verdict:
    stated = None if claim is None else read_dnf_claim(claim, problem)
    given = problem.language
    problem = problem.over(stated.language) if stated else problem
    if problem.terms == "min":
        oracle = fewest_terms(problem, solver) or DnfOracle(problem, 1, solver)
    else:
        oracle = DnfOracle(problem, solver=solver)
    method, whole_space = "boundaries", None
    try:
        if stated is None:
            learner = ExplicitDnf(problem, len(oracle.terms))
            stated = DnfClaim(problem.language, learner.S, learner.G)
            if learner.count() <= _DNF_CONCEPTS_TO_ENUMERATE:
                method, whole_space = "enumeration", learner.members()
        faults = list(islice(dnf_faults(problem, oracle, stated, whole_space), MOST_FAULTS))
    except TooLarge as error:
        raise Unsupported(f"verify is not supported for DNF of this size ({error})") from None
    if problem.language is not given and not faults:
        raise names_unseen_values()
    size = len(stated.G) if "G" in stated.boundaries else None
    outcome: Outcome = "refuted" if faults else "verified"
    return Verdict(outcome, method, size, tuple(faults), problem=problem, scope=scope_of(stated))
