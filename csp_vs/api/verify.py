"""Checking a claim, or our own learner, with the solver."""

from collections.abc import Iterable
from dataclasses import replace

from csp_vs.api.examination import Examination, Source
from csp_vs.api.hitting_sets import HittingSets
from csp_vs.api.own_claim import learned_claim
from csp_vs.api.trace import claimed_steps, learned_steps
from csp_vs.api.verify_dnf import verify_dnf
from csp_vs.errors import InputError, Undecided
from csp_vs.formats.claims import read_claim
from csp_vs.learner.boundary import checked_cap
from csp_vs.model.claim import Claim
from csp_vs.model.problem import Problem, require_problem
from csp_vs.oracle.solver import choose_solver
from csp_vs.render.scope import scope_of
from csp_vs.render.verdict import MOST_FAULTS, Fault, Verdict
from csp_vs.runtime.budget import budget, check_time
from csp_vs.runtime.files import Location
from csp_vs.text.messages import counted


def verify(
    problem: Problem | HittingSets,
    claim: object = None,
    *,
    trace: bool = False,
    max_literals: int | None = None,
    certificate: Location | None = None,
    solver: str | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Verdict:
    """Prove or refute a claim: a file, a mapping with S and G, or by default the learner's own.

    With `trace`, each numbered step n is also checked, against the first n rows.
    With `max_literals`, G need be complete only among members of at most so many constraints.
    With `certificate`, a finished proof is also written to that new folder or `.zip` file.
    """
    if isinstance(problem, HittingSets):
        max_literals = problem.max_size if max_literals is None else max_literals
        problem = problem.problem
    require_problem(problem)
    name, cap = choose_solver(solver, proofs=certificate is not None), checked_cap(max_literals)
    needs_G = certificate is not None or scheduler is not None
    if needs_G:
        problem.require_conjunctive("a certificate or a scheduler")
    if cap is not None:
        problem.require_conjunctive("--max-literals")
    if trace:
        problem.require_plain("--trace")
    if trace and certificate is not None:
        raise InputError("--certificate proves the final S and G, so it cannot go with --trace")
    size = None
    try:
        with budget(timeout, jobs):
            if problem.terms is not None:
                return verify_dnf(problem, claim, solver)
            if claim is None:
                stated = learned_claim(problem, max_literals=cap)
            else:
                stated = _capped(read_claim(claim, problem), cap)
            if "G" in stated.boundaries:
                size = stated.G_size
            elif needs_G:
                raise InputError("--certificate and --scheduler need G, and the claim is S alone")
            source: Source = "learner" if claim is None else "user"
            checks = Examination(source, name, scheduler, certificate, claim_file=claim)
            verdict = checks.verdict(problem, stated).about(problem, stated)
            if not trace:
                return verdict
            steps = learned_steps(problem) if claim is None else claimed_steps(stated, problem)
            checked, early = _step_faults(problem, steps, replace(checks, source="step"), cap)
            verdict = replace(verdict, scope=scope_of(stated, checked))
            return _with_step_faults(verdict, early, len(problem))
    except Undecided as stop:
        return Verdict("undecided", "partition", size, reason=str(stop), max_literals=cap)


def _capped(claim: Claim, cap: int | None) -> Claim:
    if cap is None:
        return claim
    if claim.max_literals is not None and claim.max_literals < cap:
        listed = counted(claim.max_literals, "constraint")
        raise InputError(f"--max-literals is {cap}, and the claim lists G only up to {listed}")
    return replace(claim, max_literals=cap)


def _step_faults(
    problem: Problem, steps: Iterable[tuple[int, Claim]], checks: Examination, cap: int | None
) -> tuple[int, list[Fault]]:
    """How many steps were checked, and their faults."""
    checked, faults = 0, list[Fault]()
    for number, step in steps:
        check_time()
        claim = _capped(step, cap) if "G" in step.boundaries else step
        found = checks.verdict(problem.select(slice(number)), claim).faults
        faults += [replace(fault, step=number) for fault in found]
        checked += 1
        if len(faults) >= MOST_FAULTS:
            break
    return checked, faults


def _with_step_faults(verdict: Verdict, early: list[Fault], rows: int) -> Verdict:
    if not early:
        return verdict
    # The last step is often the claim itself, whose faults need not be given twice.
    repeated = [replace(fault, step=None) for fault in early if fault.step == rows]
    faults = early + [fault for fault in verdict.faults if fault not in repeated]
    return replace(verdict, verdict="refuted", faults=tuple(faults[:MOST_FAULTS]))
