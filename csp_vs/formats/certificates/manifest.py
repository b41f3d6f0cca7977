"""What a certificate says about itself: who wrote it, what it proves, and from which files."""

import hashlib
import os
from typing import Any, NamedTuple

from csp_vs import __version__
from csp_vs.errors import BadCertificate, InputError
from csp_vs.formats.certificates import FORMAT, MANIFEST
from csp_vs.formats.certificates.archive import Archive, blamed_on, has_shape
from csp_vs.formats.options import OPTION_NAMES, Options
from csp_vs.formats.schema import Schema, read_schema
from csp_vs.model.claim import Claim
from csp_vs.model.origin import InputFile, Reading, reading_of
from csp_vs.model.problem import Problem
from csp_vs.text.messages import digits, mention, printable

_FILE = {"name": str, "sha256": str}
_STORED_SCHEMA = {"attributes": dict, "states_kinds": bool}


class Manifest(NamedTuple):
    """All of this is only the writer's word."""

    format: int
    version: str | None = None
    summary: object = None
    #: The files that were read, by their role: data, schema or claim.
    inputs: dict[str, InputFile] = {}  # noqa: RUF012 (never changed)
    options: dict[str, Any] = {}  # noqa: RUF012 (never changed)

    def describe(self) -> str:
        writer = f", written by csp-vs {printable(self.version)}" if self.version else ""
        return f"{self.format}{writer}"

    def reading_options(self) -> dict[str, Any]:
        """As `read` takes them. A schema is stored whole, so no path in a certificate is opened."""
        options = dict(self.options)
        if not options.keys() <= OPTION_NAMES:
            raise BadCertificate(f"{MANIFEST} has an unknown option")
        with blamed_on(MANIFEST):
            if "schema" in options:
                options["schema"] = _schema_from_json(options["schema"])
            Options(**options)
        return options


def manifest_to_json(problem: Problem, claim: Claim, claim_file: object) -> dict[str, Any]:
    reading = reading_of(problem) or Reading(None, None, {})
    files = {"data": reading.data, "schema": reading.schema, "claim": file_at(claim_file)}
    return {
        "format": FORMAT,
        "version": __version__,
        "summary": summary(problem, claim),
        "inputs": {role: file._asdict() for role, file in files.items() if file},
        "options": reading.options,
    }


def summary(problem: Problem, claim: Claim) -> dict[str, Any]:
    """`check` works this out again and compares it, so its keys are part of the format."""
    return {
        "rows": len(problem),
        "positives": int(problem.labels.sum()),
        "attributes": len(problem.language),
        **(problem.thresholds._asdict() if problem.is_tolerant else {}),
        **({} if claim.max_literals is None else {"max_literals": claim.max_literals}),
        "S_size": digits(len(claim.S)),
        "G_size": digits(claim.G_size),
    }


def file_at(given: object) -> InputFile | None:
    """None for Python values, and for a pipe, which cannot be read a second time."""
    if not isinstance(given, str | os.PathLike) or given == "-" or not os.path.isfile(given):
        return None
    with open(given, "rb") as file:
        return InputFile(os.path.basename(given), hashlib.file_digest(file, "sha256").hexdigest())


def read_manifest(archive: Archive) -> Manifest:
    data = archive.json(MANIFEST, {"format": int})
    if data["format"] not in range(1, FORMAT + 1):
        known = f"certificate format {mention(data['format'])} is not known"
        raise InputError(f"{known}: upgrade csp-vs")
    if data["format"] == 1:
        return Manifest(1)
    archive.require_intact()
    is_whole = has_shape(data, {"version": str, "inputs": dict, "options": dict})
    if not is_whole or not has_shape(list(data["inputs"].values()), [_FILE]):
        raise BadCertificate(f"{MANIFEST} is malformed")
    inputs = {role: InputFile(one["name"], one["sha256"]) for role, one in data["inputs"].items()}
    return Manifest(FORMAT, data["version"], data.get("summary"), inputs, data["options"])


def _schema_from_json(data: object) -> Schema:
    if not (isinstance(data, dict) and has_shape(data, _STORED_SCHEMA)):
        raise InputError("the schema is malformed")
    return read_schema(data)
