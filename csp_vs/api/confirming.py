"""Confirming that a certificate is about a given table and a given claim.

A recorded hash is only the writer's word, so the files are read and their content is compared.
The readers are imported only then, since a plain check should load no more than it trusts.
"""

import os
import shlex
from dataclasses import dataclass, replace
from typing import Any

from csp_vs.checker.sameness import claim_difference, problem_difference
from csp_vs.checker.tolerant_inspection import inspect
from csp_vs.errors import InputError
from csp_vs.formats.certificates.manifest import Manifest, file_at
from csp_vs.formats.certificates.problem import language_as_read
from csp_vs.formats.options import flag, options_of
from csp_vs.model.origin import InputFile, reading_of
from csp_vs.model.problem import Problem
from csp_vs.prover.checking import plain_faults
from csp_vs.prover.opening import Certificate
from csp_vs.render.verdict import Fault
from csp_vs.text.messages import counted, listing, printable


@dataclass
class Mismatch(Exception):
    """The certificate is about something else."""

    reason: str
    faults: tuple[Fault, ...] = ()
    problem: Problem | None = None


class Given:
    """What the user says that the certificate is about."""

    def __init__(self, data: object, claim: object, options: dict[str, Any]) -> None:
        self._data, self._claim = data, claim
        self._options = {name: options[name] for name in options_of(options, "check()").given}
        if self._options and (data is None or isinstance(data, Problem)):
            first = flag(next(iter(self._options)))
            raise InputError(f"{first} says how to read a table, so it needs one as --data")
        if all(isinstance(given, str) and given == "-" for given in (data, claim)):
            raise InputError("only one file can be standard input")

    def confirm(self, stored: Certificate) -> dict[str, str]:
        """A note on each thing confirmed. These hold once the certificate's proofs do."""
        notes, problem = {}, stored.problem
        if self._data is not None:
            problem = self._read_data(stored.manifest)
            notes["data"] = _confirm_data(stored, problem, _name(self._data, "the given table"))
        if self._claim is not None:
            if self._data is None and stored.manifest.format > 1:
                problem = replace(problem, language=language_as_read(stored.archive, problem))
            notes["claim"] = _confirm_claim(stored, problem, self._claim)
        return notes

    def _read_data(self, manifest: Manifest) -> Problem:
        from csp_vs.formats.reader import read

        if isinstance(self._data, Problem):
            return self._data
        recorded = manifest.reading_options()
        try:
            return read(self._data, **recorded | self._options)
        except InputError as error:
            if not recorded:
                raise
            raise type(error)(
                f"{error} (the certificate records {_flags(manifest.options)})"
            ) from None


def _confirm_data(stored: Certificate, problem: Problem, name: str) -> str:
    reading = reading_of(problem)
    # The options are shown, since the writer chose them and they can change what a file means.
    options = f", read with {_flags(reading.options)}" if reading and reading.options else ""
    if how := problem_difference(stored.problem, problem):
        raise Mismatch(f"the certificate is about another problem than {name}{options}: {how}")
    bytes_note = _about_bytes(reading.data if reading else None, stored.manifest.inputs.get("data"))
    return f"{name}{options}{',' if options else ''} is the problem proved{bytes_note}"


def _confirm_claim(stored: Certificate, problem: Problem, given: object) -> str:
    from csp_vs.formats.claims import read_claim

    name, cap = _name(given, "the given claim"), stored.claim.max_literals
    other = f"the certificate is about another claim than {name}"
    claim = read_claim(given, problem)
    if claim.max_literals is not None and (cap is None or claim.max_literals < cap):
        raise Mismatch(f"{other}, which ends at {counted(claim.max_literals, 'constraint')}")
    if "G" in claim.boundaries:
        # As under `verify --max-literals`, a claim may list more than is proved complete.
        claim = replace(claim, max_literals=cap)
    inspection = inspect(problem, claim)
    faults = plain_faults(inspection)
    if faults or not inspection.passed:
        raise Mismatch(f"{other}, which is wrong", faults, inspection.problem)
    if how := claim_difference(stored.claim, claim):
        raise Mismatch(f"{other}: {how}")

    note = f"{name} has the {' and '.join(claim.boundaries)} proved"
    if claim.max_literals is not None:
        note += f", for members of G with at most {counted(claim.max_literals, 'constraint')}"
    note += _about_bytes(file_at(given), stored.manifest.inputs.get("claim"))
    steps = ["steps"] if claim.steps or claim.has_earlier_lists else []
    if unchecked := [key for key in claim.unchecked if key != "trace"] + steps:
        note += f"; not checked: {listing(unchecked)}"
    return note


def _about_bytes(file: InputFile | None, recorded: InputFile | None) -> str:
    if file is None or recorded is None:
        return ""
    if file.sha256 == recorded.sha256:
        return ", and has the recorded SHA-256"
    return f", though its bytes are not those recorded for {printable(recorded.name)}"


def _name(given: object, otherwise: str) -> str:
    if not isinstance(given, str | os.PathLike):
        return otherwise
    return "standard input" if given == "-" else printable(os.fspath(given))


def _flags(options: dict[str, Any]) -> str:
    """Options as they are typed."""
    words = []
    for name, value in options.items():
        if name == "schema":
            words.append("a schema")
        elif name in ("header", "id_column"):
            words.append(flag(name if value else f"no_{name}"))
        else:
            items = value if isinstance(value, list) else [value]
            words += [f"{flag(name)} {shlex.quote(str(item))}" for item in items]
    return printable(" ".join(words))
