"""Re-checking a certificate with no SAT solver and no learner. Nothing in it is trusted."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from csp_vs.formats.claims import read_claim
from csp_vs.formats.stored import problem_from_json
from csp_vs.model.cnf import Cnf
from csp_vs.model.errors import InputError, Undecided
from csp_vs.model.text import mention, printable
from csp_vs.runtime.budget import budget, check_time
from csp_vs.runtime.files import Location
from csp_vs.runtime.progress import progress
from csp_vs.verification import certificate
from csp_vs.verification.formulas import below_floor, unclaimed_in
from csp_vs.verification.inspection import Inspection
from csp_vs.verification.partition import Cube, Part, replay
from csp_vs.verification.proof import workers_for
from csp_vs.verification.table import Table
from csp_vs.verification.verdict import Verdict

#: Checking a proof takes about this many times longer than finding it.
_SLOWDOWN = 20


class _Obligation(NamedTuple):
    name: str
    digest: str
    table: Table
    part: Part


def check(location: Location, *, timeout: float | None = None, jobs: int | None = None) -> Verdict:
    """Whether the folder proves its claim about its problem. If not, the verdict is "refuted"."""
    folder = Path(location)
    if not folder.is_dir():
        raise InputError(f"{printable(str(folder))} is not a folder")
    with budget(timeout, jobs):
        try:
            manifest = _load(folder, certificate.MANIFEST)
            if manifest["format"] == certificate.FORMAT:
                return _check(folder, manifest["proofs"])
        except Undecided as stop:
            return Verdict("undecided", "certificate", reason=str(stop))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            said = str(error) if isinstance(error, ValueError) else f"it is malformed ({error!r})"
            reason = f"the certificate proves nothing: {printable(said)}"
            return Verdict("refuted", "certificate", reason=reason)
    raise InputError(
        f"certificate format {mention(manifest['format'])} is not known: upgrade csp-vs"
    )


def _check(folder: Path, digests: dict[str, str]) -> Verdict:
    problem = problem_from_json(_load(folder, certificate.PROBLEM))
    claim = read_claim(folder / certificate.CLAIM, problem)
    inspection = Inspection(problem, claim)
    problem = inspection.problem
    if faults := inspection.faults or inspection.faults_once_proved():
        return Verdict("refuted", "certificate", claim.G_size, tuple(faults), problem=problem)
    if not inspection.floor.is_empty:
        formula, _ = below_floor(problem, inspection.floor)
        _check_proof(folder, certificate.FLOOR, digests[certificate.FLOOR], formula)

    total = sum(len(factor.members) for factor in inspection.factors)
    obligations = _obligations(inspection, _load(folder, certificate.PARTITION), digests)
    with (
        workers_for(total * _SLOWDOWN) as workers,
        progress("checking", "members", total) as advance,
    ):
        for members in workers.map(partial(_check_part, folder.resolve()), obligations):
            advance(members)
    return Verdict("verified", "certificate", claim.G_size, reason=f"problem: {problem.summary()}")


def _obligations(
    inspection: Inspection, partition: dict[str, Any], digests: dict[str, str]
) -> Iterator[_Obligation]:
    if len(partition["factors"]) != len(inspection.factors):
        raise ValueError("the partition does not match the claim")
    for index, ((table, members), steps) in enumerate(
        zip(inspection.factors, partition["factors"])
    ):
        for number, part in enumerate(replay(Part(Cube(), members), steps, len(table))):
            name = certificate.part_name(index, number)
            yield _Obligation(name, digests[name], table, part)


def _check_part(folder: Path, obligation: _Obligation) -> int:
    name, digest, table, part = obligation
    _check_proof(folder, name, digest, unclaimed_in(table, part))
    return len(part.members)


def _check_proof(folder: Path, name: str, digest: str, formula: Cnf) -> None:
    import dratify

    check_time()
    dimacs, drat = formula.dimacs(), _read(folder, f"{name}.drat")
    if _read(folder, f"{name}.cnf") != dimacs:
        raise ValueError(f"{name}.cnf is not the formula that the problem and the claim imply")
    if certificate.digest(drat) != digest:
        raise ValueError(f"{name}.drat has been changed or cut short")
    result = dratify.check_proof(dratify.parse_dimacs(dimacs), drat)
    if not (result.ok and result.reached_empty):
        raise ValueError(f"{name}.drat does not refute its formula")


def _read(folder: Path, name: str) -> str:
    try:
        return (folder / name).read_text(encoding="utf-8")
    except OSError as error:
        raise ValueError(f"cannot read {name}: {error.strerror}") from None


def _load(folder: Path, name: str) -> Any:
    try:
        return json.loads(_read(folder, name))
    except json.JSONDecodeError as error:
        raise ValueError(f"{name} is not JSON: {error}") from None
