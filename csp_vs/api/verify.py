"""Checking a claim, or our own learner, with the solver."""

from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice, product
from math import prod

from csp_vs.api.hitting_sets import HittingSets
from csp_vs.api.trace import claimed_steps, learned_steps
from csp_vs.checker.inspection import Inspection, names_unseen_values
from csp_vs.checker.tolerant_inspection import AnyInspection, TolerantInspection, inspect
from csp_vs.errors import InputError, TooLarge, Undecided, Unsupported
from csp_vs.formats.claims import read_claim, read_dnf_claim
from csp_vs.learner.dnf import ExplicitDnf
from csp_vs.learner.tolerant import TolerantG, TolerantS
from csp_vs.model.claim import Claim, DnfClaim, Stated
from csp_vs.model.problem import Problem, require_problem
from csp_vs.oracle.disjunctions import DnfOracle, fewest_terms
from csp_vs.oracle.solver import choose_solver
from csp_vs.prover import enumeration, tolerant_enumeration, tolerant_witnesses
from csp_vs.prover.certificate import recording
from csp_vs.prover.disjunctions import dnf_faults
from csp_vs.prover.proof import prove
from csp_vs.prover.witnesses import NOT_A_PRODUCT, faults_of
from csp_vs.render.verdict import MOST_FAULTS, WHOLE, Fault, Verdict
from csp_vs.runtime.budget import budget, check_time
from csp_vs.runtime.files import Location
from csp_vs.space.cases import conjunctions_of
from csp_vs.text.messages import counted, listing
from csp_vs.textbook.find_s import find_s

#: A product is proved factor by factor once it is this many times larger than its factors.
_WORTH_FACTORING = 100
#: Each concept costs a call of the solver. Past this many, only S and G are compared.
_DNF_CONCEPTS_TO_ENUMERATE = 20_000


def verify(
    problem: Problem | HittingSets,
    claim: object = None,
    *,
    trace: bool = False,
    certificate: Location | None = None,
    solver: str | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Verdict:
    """Prove or refute a claim: a file, a mapping with S and G, or by default the learner's own.

    With `trace`, each numbered step n is also checked, against the first n rows.
    With `certificate`, a finished proof is also written to that new .zip file or folder.
    """
    if isinstance(problem, HittingSets):
        problem = problem.problem
    require_problem(problem)
    name = choose_solver(solver, proofs=certificate is not None)
    if certificate is not None or scheduler is not None:
        problem.require_conjunctive("a certificate or a scheduler")
    if trace:
        problem.require_plain("--trace")
    if trace and certificate is not None:
        raise InputError("--certificate proves the final S and G, so it cannot go with --trace")
    size = None
    try:
        with budget(timeout, jobs):
            if problem.terms is not None:
                return _verify_dnf(problem, claim, solver)
            stated = learned_claim(problem) if claim is None else read_claim(claim, problem)
            if "G" in stated.boundaries:
                size = stated.G_size
            elif certificate is not None or scheduler is not None:
                raise InputError("--certificate and --scheduler need G, and the claim is S alone")
            inspection = inspect(problem, stated)
            method, faults = _examine(inspection, name, certificate, scheduler, claim)
            scope = _scope(stated)
            if trace:
                steps = learned_steps(problem) if claim is None else claimed_steps(stated, problem)
                checked, early = _step_faults(problem, steps, name, scheduler)
                # The last step is often the claim itself, whose faults need not be given twice.
                repeated = [replace(f, step=None) for f in early if f.step == len(problem)]
                faults = early + [fault for fault in faults if fault not in repeated]
                scope = _scope(stated, checked)
            verdict = replace(_verdict(inspection.problem, method, size, faults), scope=scope)
            return verdict.with_thresholds(problem, stated)
    except Undecided as stop:
        return Verdict("undecided", "partition", size, reason=str(stop))


def _verdict(problem: Problem, method: str, size: int | None, faults: list[Fault]) -> Verdict:
    shown = tuple(faults[:MOST_FAULTS])
    return Verdict("refuted" if faults else "verified", method, size, shown, problem=problem)


def _scope(claim: Stated, steps_checked: int | None = None) -> str:
    scope = WHOLE if "G" in claim.boundaries else "S alone"
    if steps_checked is not None:
        scope += f", and {counted(steps_checked, 'numbered step')}"
    elif isinstance(claim, Claim) and claim.steps:
        scope += "; only the last step was checked (--trace checks each)"
    elif claim.has_earlier_lists:
        scope += "; only the last list of each was checked"
    if unchecked := [key for key in claim.unchecked if key != "trace"]:
        scope += f"; not checked: {listing(unchecked)}"
    return scope


def _step_faults(
    problem: Problem, steps: Iterable[tuple[int, Claim]], solver: str, scheduler: str | None
) -> tuple[int, list[Fault]]:
    """How many steps were checked, and their faults."""
    checked, faults = 0, list[Fault]()
    for number, step in steps:
        check_time()
        _, found = _examine(
            Inspection(problem.select(slice(number)), step), solver, None, scheduler
        )
        faults += [replace(fault, step=number) for fault in found]
        checked += 1
        if len(faults) >= MOST_FAULTS:
            break
    return checked, faults


def learned_claim(problem: Problem, factored: bool = True) -> Claim:
    if problem.is_tolerant:
        return _learned_tolerant_claim(problem)
    S = find_s(problem)
    if S.coverage(problem.negatives).any():
        return Claim.of(problem.language, [], [])
    boundary = conjunctions_of(problem).G
    try:
        factors = boundary.factors()
    except TooLarge as error:
        raise Undecided(str(error)) from None
    sizes = list(map(len, factors))
    if len(factors) > 1 and not (factored and prod(sizes) > _WORTH_FACTORING * sum(sizes)):
        factors = [boundary.packed()]
    return Claim(problem.language, [S], factors, int(boundary.is_only_empty()))


def _learned_tolerant_claim(problem: Problem) -> Claim:
    try:
        return Claim(problem.language, TolerantS(problem).packed(), [TolerantG(problem).packed()])
    except TooLarge as error:
        raise Undecided(str(error)) from None


def _examine(
    inspection: AnyInspection,
    solver: str,
    certificate: Location | None,
    scheduler: str | None,
    claim_file: object = None,
) -> tuple[str, list[Fault]]:
    if not inspection.passed:
        return _refute(inspection, solver)
    if certificate is None and scheduler is None:
        differences = _enumerated(inspection, solver)
        if differences is not None:
            return "enumeration", differences
    is_factored = len(inspection.claim.factors) > 1
    method = "factored" if is_factored else "partition"
    writing = None if certificate is None else recording(certificate, inspection, claim_file)
    with writing or nullcontext() as writer:
        faults = prove(inspection, solver, scheduler, writer)
        if writer and not faults:
            writer.finish()
    return method, faults


def _enumerated(inspection: AnyInspection, solver: str) -> list[Fault] | None:
    """The faults that the solver's list of the space shows, or None if it is too large to list."""
    if isinstance(inspection, TolerantInspection):
        space = tolerant_enumeration.claimed_space(inspection)
        return None if space is None else tolerant_enumeration.compare(inspection, space, solver)
    space = enumeration.claimed_space(inspection)
    return None if space is None else enumeration.compare(inspection, space, solver)


def _refute(inspection: AnyInspection, solver: str) -> tuple[str, list[Fault]]:
    """The method and the faults for a claim that did not pass inspection."""
    if isinstance(inspection, TolerantInspection):
        return "inspection", tolerant_witnesses.faults_of(inspection)
    claim, faults = inspection.claim, faults_of(inspection)
    if NOT_A_PRODUCT in faults and claim.G_size <= enumeration.MAX_MEMBERS:
        # Listed in full, a small product gives up a member that is wrong or missing.
        members = (claim.member(dict(enumerate(parts))) for parts in product(*claim.factors))
        in_full = replace(claim, factors=Claim.of(claim.language, [], members).factors)
        return _examine(Inspection(inspection.problem, in_full), solver, None, None)
    return "inspection", faults + enumeration.missing_members(inspection, solver)


def _verify_dnf(problem: Problem, claim: object, solver: str | None) -> Verdict:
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
    return replace(_verdict(problem, method, size, faults), scope=_scope(stated))
