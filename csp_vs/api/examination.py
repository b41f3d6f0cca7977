"""The checks that one claim about conjunctions goes through, from the quickest to the proof."""

from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Literal

from csp_vs.api.own_claim import require_printed_members
from csp_vs.api.shortfall import Shortfall, shortfall
from csp_vs.checker.enumeration import claimed_G
from csp_vs.checker.meaning import BrokenKind
from csp_vs.checker.tolerant_inspection import AnyInspection, TolerantInspection, inspect
from csp_vs.model.claim import Claim
from csp_vs.model.problem import Problem
from csp_vs.prover import enumeration, tolerant_witnesses
from csp_vs.prover.certificate import recording
from csp_vs.prover.proof import prove
from csp_vs.prover.small_spaces import enumerated
from csp_vs.prover.witnesses import NOT_A_PRODUCT, faults_of
from csp_vs.render.verdict import MOST_FAULTS, Fault, Lacking, Outcome, Verdict
from csp_vs.runtime.files import Location

Source = Literal["user", "learner", "step"]


@dataclass(frozen=True)
class Examination:
    #: A user's claim is compared with the learner's lists, and the learner's with what it prints.
    source: Source
    solver: str
    scheduler: str | None = None
    certificate: Location | None = None
    #: What the caller gave as the claim. A certificate records its hash, if it is a file.
    claim_file: object = None

    def verdict(self, problem: Problem, claim: Claim) -> Verdict:
        try:
            inspection = inspect(problem, claim)
        except BrokenKind:
            # The clauses alone can still refute a small claim.
            problem = problem.over(claim.language)
            if faults := enumeration.missing_members(problem, claim, self.solver):
                return _verdict(problem, claim, "enumeration", faults)
            raise
        lack = shortfall(inspection) if self.source == "user" else Shortfall([], [])
        if not inspection.passed:
            method, faults = self._refute(inspection, lack.faults)
        elif lack.faults:
            method, faults = "comparison", lack.faults
        else:
            method, faults = self._prove(inspection)
        return _verdict(inspection.problem, claim, method, faults, *lack.counts)

    def _prove(self, inspection: AnyInspection) -> tuple[str, list[Fault]]:
        listed = enumerated(inspection, self.solver)
        is_factored = len(inspection.claim.factors) > 1
        needs_parts = is_factored or self.certificate is not None or self.scheduler is not None
        if listed.faults or (listed.is_whole and not needs_parts):
            self._confirm_printing(inspection, listed.faults)
            return "enumeration", listed.faults
        path = self.certificate
        writing = None if path is None else recording(path, inspection, self.claim_file)
        with writing or nullcontext() as writer:
            faults = prove(inspection, self.solver, self.scheduler, writer)
            self._confirm_printing(inspection, faults)
            if writer and not faults:
                writer.finish()
        return "factored" if is_factored else "partition", faults

    def _confirm_printing(self, inspection: AnyInspection, faults: list[Fault]) -> None:
        if self.source == "learner" and not faults:
            require_printed_members(inspection)

    def _refute(self, inspection: AnyInspection, missing: list[Fault]) -> tuple[str, list[Fault]]:
        """The method and the faults for a claim that did not pass inspection."""
        if isinstance(inspection, TolerantInspection):
            return "inspection", tolerant_witnesses.faults_of(inspection) + missing
        problem, claim, faults = inspection.problem, inspection.claim, faults_of(inspection)
        if NOT_A_PRODUCT in faults and claim.G_size <= enumeration.MAX_MEMBERS:
            # Listed in full, a small product gives up a member that is wrong or missing.
            in_full = replace(claim, factors=Claim.of(claim.language, [], claimed_G(claim)).factors)
            verdict = self.verdict(problem, in_full)
            return verdict.method, list(verdict.faults)
        if NOT_A_PRODUCT in faults and missing:
            faults.remove(NOT_A_PRODUCT)
        return "inspection", faults + (
            missing or enumeration.missing_members(problem, claim, self.solver)
        )


def _verdict(
    problem: Problem, claim: Claim, method: str, faults: list[Fault], *missing: Lacking
) -> Verdict:
    outcome: Outcome = "refuted" if faults else "verified"
    size = claim.G_size if "G" in claim.boundaries else None
    shown = tuple(faults[:MOST_FAULTS])
    return Verdict(outcome, method, size, shown, problem=problem, missing=missing)
