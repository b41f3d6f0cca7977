"""Re-checking a certificate with no SAT solver and no learner. Nothing in it is trusted."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from csp_vs.checker.formulas import below_floor, unclaimed_in
from csp_vs.checker.inspection import Inspection
from csp_vs.checker.partition import Cube, Part, replay
from csp_vs.checker.propagation import refutes
from csp_vs.checker.table import Table
from csp_vs.checker.verdict import Verdict
from csp_vs.errors import BadCertificate, InputError, TooLarge, Undecided
from csp_vs.formats.claims import parse_claim
from csp_vs.formats.stored import problem_from_json
from csp_vs.model.claim import Claim
from csp_vs.model.cnf import Cnf
from csp_vs.model.kinds import kind_named
from csp_vs.model.problem import Problem
from csp_vs.prover import certificate
from csp_vs.prover.proof import workers_for
from csp_vs.runtime.budget import budget, check_time
from csp_vs.runtime.files import Location, path_of
from csp_vs.runtime.progress import progress
from csp_vs.text.messages import listing, mention, printable


class _Obligation(NamedTuple):
    name: str
    digest: object
    table: Table
    part: Part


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
    digests = _load(folder, certificate.MANIFEST, {"proofs": dict})["proofs"]
    problem = _problem(folder)
    with _blamed_on(certificate.CLAIM):
        claim = _claim(folder, problem)
        inspection = Inspection(problem, claim)
    problem = inspection.problem
    if faults := inspection.faults or inspection.faults_once_proved():
        return Verdict("refuted", "certificate", claim.G_size, tuple(faults), problem=problem)
    if not inspection.floor.is_empty:
        formula, _ = below_floor(problem, inspection.floor)
        _check_proof(folder, certificate.FLOOR, digests.get(certificate.FLOOR), formula)

    total = sum(len(factor.members) for factor in inspection.factors)
    splits = _load(folder, certificate.PARTITION, {"factors": [list]})["factors"]
    obligations = _obligations(inspection, splits, digests)
    with workers_for(total) as workers, progress("checking", "members", total) as advance:
        for members in workers.map(partial(_check_part, folder.resolve()), obligations):
            advance(members)
    return Verdict("verified", "certificate", claim.G_size, reason=f"problem: {problem.summary()}")


def _problem(folder: Path) -> Problem:
    attributes = [{"name": str, "kind": str}]
    shape = {"attributes": attributes, "rows": [[str | None]], "labels": [bool]}
    data = _load(folder, certificate.PROBLEM, shape)
    # A kind that is not installed says nothing against the certificate.
    for entry in data["attributes"]:
        kind_named(entry["kind"])
    with _blamed_on(certificate.PROBLEM):
        return problem_from_json(data)


def _claim(folder: Path, problem: Problem) -> Claim:
    text = _read(folder, certificate.CLAIM).decode(errors="replace").strip()
    if not (text.startswith("{") and text.endswith("}")):
        raise BadCertificate(f"{certificate.CLAIM} is not one JSON object")
    claim = parse_claim(text, problem)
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


def _obligations(
    inspection: Inspection, splits: list[list[Any]], digests: dict[str, object]
) -> Iterator[_Obligation]:
    if len(splits) != len(inspection.factors):
        raise BadCertificate("the partition does not match the claim")
    for index, ((table, members), steps) in enumerate(zip(inspection.factors, splits)):
        for number, part in enumerate(replay(Part(Cube(), members), steps, len(table))):
            name = certificate.part_name(index, number)
            yield _Obligation(name, digests.get(name), table, part)


def _check_part(folder: Path, obligation: _Obligation) -> int:
    name, digest, table, part = obligation
    _check_proof(folder, name, digest, unclaimed_in(table, part))
    return len(part.members)


def _check_proof(folder: Path, name: str, digest: object, formula: Cnf) -> None:
    drat = _read(folder, f"{name}.drat")
    if _read(folder, f"{name}.cnf") != formula.dimacs().encode():
        raise BadCertificate(f"{name}.cnf is not the formula that the problem and the claim imply")
    if certificate.digest(drat) != digest:
        raise BadCertificate(f"{name}.drat has been changed or cut short")
    if not refutes(formula.variables, formula.flat(), drat):
        raise BadCertificate(f"{name}.drat does not refute its formula")


def _read(folder: Path, name: str) -> bytes:
    """Line ends do not count, since version control may have changed them."""
    check_time()
    try:
        return (folder / name).read_bytes().replace(b"\r\n", b"\n")
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        raise BadCertificate(f"{name} is missing") from None
    except OSError as error:
        raise InputError(f"cannot read {printable(str(folder / name))}: {error.strerror}") from None


def _load(folder: Path, name: str, shape: dict[str, Any]) -> Any:
    content = _read(folder, name)
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise BadCertificate(f"{name} is not JSON: {error}") from None
    if _has_shape(data, {"format": int}) and data["format"] != certificate.FORMAT:
        known = f"certificate format {mention(data['format'])} is not known"
        raise InputError(f"{known}: upgrade csp-vs")
    if not _has_shape(data, {"format": int, **shape}):
        raise BadCertificate(f"{name} is malformed")
    return data


def _has_shape(data: Any, shape: Any) -> bool:
    """A shape is a type, a list of one shape, or a dict of the shapes of required keys."""
    if isinstance(shape, dict):
        return isinstance(data, dict) and all(_has_shape(data.get(k), shape[k]) for k in shape)
    if isinstance(shape, list):
        return isinstance(data, list) and all(_has_shape(item, shape[0]) for item in data)
    return isinstance(data, shape)
