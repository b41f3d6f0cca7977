"""Re-checking a certificate with no SAT solver and no learner. Nothing in it is trusted."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path

from csp_vs.checker import certificate
from csp_vs.checker.certificate import StoredPart
from csp_vs.checker.goals import Goal
from csp_vs.checker.tolerant_inspection import AnyInspection, TolerantInspection, inspect
from csp_vs.errors import BadCertificate, InputError, TooLarge, Undecided
from csp_vs.formats.claims.structured import read_json_claim
from csp_vs.formats.stored import problem_from_json
from csp_vs.model.claim import Claim
from csp_vs.model.kinds import kind_named
from csp_vs.model.problem import Problem
from csp_vs.prover import tolerant_witnesses
from csp_vs.prover.witnesses import faults_of
from csp_vs.prover.workers import members_in, workers_for
from csp_vs.render.verdict import Fault, Verdict
from csp_vs.runtime.budget import budget
from csp_vs.runtime.files import Location, path_of
from csp_vs.runtime.progress import progress
from csp_vs.text.messages import listing, printable

#: The parts and members that go to a worker at a time.
_RUN_LOAD = 2000


def check(location: Location, *, timeout: float | None = None, jobs: int | None = None) -> Verdict:
    """Whether the folder proves its claim about its problem. If not, the verdict is "refuted"."""
    folder = path_of(location)
    if not folder.is_dir():
        raise InputError(f"{printable(str(folder))} is not a folder")
    with budget(timeout, jobs):
        try:
            return _check(folder)
        except Undecided as stop:
            return Verdict("undecided", "certificate", reason=str(stop))
        except BadCertificate as flaw:
            reason = f"the certificate proves nothing: {printable(str(flaw))}"
            return Verdict("refuted", "certificate", reason=reason)


def _check(folder: Path) -> Verdict:
    digests = certificate.load(folder, certificate.MANIFEST, {"proofs": dict})["proofs"]
    problem = _problem(folder)
    with _blamed_on(certificate.CLAIM):
        inspection = inspect(problem, _claim(folder, problem))
        faults = tuple(_faults(inspection))
    size = inspection.claim.G_size
    if faults or not inspection.passed:
        verdict = Verdict("refuted", "certificate", size, faults, problem=inspection.problem)
    else:
        _check_proofs(folder, inspection.goals(), digests)
        verdict = Verdict("verified", "certificate", size, reason=f"problem: {problem.summary()}")
    return verdict.with_thresholds(problem, inspection.claim)


def _faults(inspection: AnyInspection) -> list[Fault]:
    """What is wrong with the claim, before any proof is read."""
    if inspection.passed:
        empty = inspection.problem.language.empty
        return [Fault("missing", "G", empty)] if inspection.lacks_G else []
    if isinstance(inspection, TolerantInspection):
        return tolerant_witnesses.faults_of(inspection)
    return faults_of(inspection)


def _check_proofs(folder: Path, goals: list[Goal], digests: dict[str, object]) -> None:
    check_parts, total = partial(certificate.check_parts, folder.resolve()), members_in(goals)
    # A goal of one formula is checked here, since sending it would cost as much as checking it.
    here = map(check_parts, _in_runs(certificate.whole_goals(goals, digests)))
    runs = _in_runs(certificate.parts_of_goals(folder, goals, digests))
    with workers_for(goals) as workers, progress("checking", "members", total) as advance:
        for members in chain(here, workers.map(check_parts, runs)):
            advance(members)


def _in_runs(parts: Iterator[StoredPart]) -> Iterator[list[StoredPart]]:
    """A part with few members does not repay a trip to a worker, so such parts go together."""
    run: list[StoredPart] = []
    load = 0
    for stored in parts:
        run.append(stored)
        load += 1 + len(stored.part.members)
        if load >= _RUN_LOAD:
            yield run
            run, load = [], 0
    yield run


def _problem(folder: Path) -> Problem:
    attributes = [{"name": str, "kind": str}]
    shape = {"attributes": attributes, "rows": [[str | None]], "labels": [bool]}
    data = certificate.load(folder, certificate.PROBLEM, shape)
    # A kind that is not installed says nothing against the certificate.
    for entry in data["attributes"]:
        kind_named(entry["kind"])
    with _blamed_on(certificate.PROBLEM):
        return problem_from_json(data)


def _claim(folder: Path, problem: Problem) -> Claim:
    text = certificate.read(folder, certificate.CLAIM).decode(errors="replace").strip()
    if not (text.startswith("{") and text.endswith("}")):
        raise BadCertificate(f"{certificate.CLAIM} is not one JSON object")
    claim = read_json_claim(text, problem)
    if claim.boundaries != "SG":
        raise BadCertificate(f"{certificate.CLAIM} lacks S or G")
    if claim.unchecked:
        unproved = listing(claim.unchecked)
        raise BadCertificate(f"{certificate.CLAIM} states {unproved} without proof")
    return claim


@contextmanager
def _blamed_on(name: str) -> Iterator[None]:
    """Inside, bad input is a flaw of the certificate. Any other error is not a verdict."""
    try:
        yield
    except TooLarge:
        raise
    except InputError as error:
        raise BadCertificate(f"{name}: {error}") from None
