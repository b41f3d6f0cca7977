"""Re-checking a certificate with no SAT solver and no learner. Nothing in it is trusted."""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from csp_vs.api.confirming import Given, Mismatch
from csp_vs.checker.certificate import StoredPart
from csp_vs.checker.goals import Goal
from csp_vs.checker.tolerant_inspection import AnyInspection, inspect
from csp_vs.errors import BadCertificate, Undecided
from csp_vs.formats.certificates import CLAIM, PROBLEM
from csp_vs.formats.certificates.archive import blamed_on, open_archive
from csp_vs.formats.stored import problem_to_json
from csp_vs.prover import outside
from csp_vs.prover.checking import check_parts, plain_faults
from csp_vs.prover.opening import Certificate, read_certificate
from csp_vs.prover.workers import members_in
from csp_vs.render.claim import claim_json
from csp_vs.render.verdict import Verdict
from csp_vs.runtime.budget import budget, timed
from csp_vs.runtime.files import Location, path_of, require_unused, staged, write_text
from csp_vs.runtime.progress import progress
from csp_vs.text.messages import counted, printable

_METHOD = "certificate"


def check(
    location: Location,
    *,
    data: object = None,
    claim: object = None,
    unpack: Location | None = None,
    checker: Location | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    **options: Any,
) -> Verdict:
    """Whether a folder or zip file proves its claim. If not, the verdict is "refuted".

    With `data` or `claim`, it must also be about that problem, or that claim. `data` is read with
    the options that the certificate records, and with any keywords of `read` over them.
    With `checker`, that program must accept each part too.
    With `unpack`, a verified certificate is written to that new folder as DIMACS and DRAT.
    """
    path, given = path_of(location), Given(data, claim, options)
    program = None if checker is None else outside.find_checker(checker)
    folder = None if unpack is None else path_of(unpack)
    if folder is not None:
        require_unused(folder, "--unpack", folder=True)
    try:
        with budget(timeout, jobs), open_archive(path) as archive:
            return _check(read_certificate(archive), given, program, folder)
    except Undecided as stop:
        return Verdict("undecided", _METHOD, reason=str(stop))
    except BadCertificate as flaw:
        reason = f"the certificate proves nothing: {printable(str(flaw))}"
        return Verdict("refuted", _METHOD, reason=reason)
    except Mismatch as other:
        return Verdict("refuted", _METHOD, None, other.faults, other.reason, other.problem)


def _check(stored: Certificate, given: Given, program: str | None, folder: Path | None) -> Verdict:
    problem, claim = stored.problem, stored.claim
    with blamed_on(CLAIM):
        inspection = inspect(problem, claim)
        faults = plain_faults(inspection)
    verdict = Verdict("refuted", _METHOD, claim.G_size, faults, problem=inspection.problem)
    verdict = verdict.about(problem, claim)
    if faults or not inspection.passed:
        return verdict

    notes = {"format": stored.manifest.describe(), **given.confirm(stored)}
    goals = inspection.goals()
    check_parts(goals, stored.parts(goals), stored.proof_bytes)
    if program is not None:
        parts = _check_outside(program, goals, stored.parts(goals))
        notes["checker"] = f"{printable(Path(program).name)} accepted {counted(parts, 'part')}"
    if folder is not None:
        _unpack(folder, inspection, stored.parts(goals))
    reason = f"problem: {problem.summary()}"
    return replace(verdict, verdict="verified", reason=reason, certificate=notes)


def _check_outside(program: str, goals: list[Goal], parts: Iterator[StoredPart]) -> int:
    """Gives the number of parts."""
    count = 0
    with (
        closing(outside.checked_outside(program, parts)) as accepted,
        progress("checking outside", "members", members_in(goals)) as advance,
    ):
        for stored in accepted:
            advance(stored.part.size)
            count += 1
    return count


def _unpack(folder: Path, inspection: AnyInspection, parts: Iterator[StoredPart]) -> None:
    with staged(folder, folder=True) as draft:
        for stored in parts:
            outside.write_part(draft, stored)
        problem = json.dumps(problem_to_json(inspection.problem), ensure_ascii=False)
        write_text(draft / PROBLEM, [problem, "\n"])
        write_text(draft / CLAIM, timed(claim_json(inspection.claim, inspection.problem)))
