"""Writing a certificate. `docs/verification.md` describes its files."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from csp_vs.checker.certificate import (
    CLAIM,
    FORMAT,
    MANIFEST,
    PARTITION,
    PROBLEM,
    digest,
    part_name,
)
from csp_vs.checker.goals import Goal
from csp_vs.checker.tolerant_inspection import AnyInspection
from csp_vs.errors import InputError
from csp_vs.formats.stored import problem_to_json
from csp_vs.render.claim import claim_json
from csp_vs.runtime.files import Location, path_of, staged, write_text
from csp_vs.text.messages import printable


class Refutation(NamedTuple):
    """A formula in DIMACS, and a DRAT proof that it is unsatisfiable."""

    dimacs: str
    drat: str


class _Unfinished(Exception):
    """Leaves `staged` without keeping the draft."""


class CertificateWriter:
    def __init__(self, folder: Path, inspection: AnyInspection) -> None:
        (folder / "parts").mkdir()
        self._folder, self._inspection = folder, inspection
        self._steps: dict[str, list[int]] = {}
        self._written = Counter[str]()
        self._digests: dict[str, str] = {}
        self.finished = False

    def add(self, goal: Goal, steps: list[int], refutations: list[Refutation | None]) -> None:
        """A goal's next steps, and a proof or None for each leaf. Goals come in order."""
        if goal.in_parts:
            self._steps.setdefault(goal.name, []).extend(steps)
        for refutation in refutations:
            if refutation:
                self._write(part_name(goal, self._written[goal.name]), refutation)
            self._written[goal.name] += 1

    def _write(self, name: str, refutation: Refutation) -> None:
        (self._folder / f"{name}.cnf").write_bytes(refutation.dimacs.encode())
        (self._folder / f"{name}.drat").write_bytes(refutation.drat.encode())
        self._digests[name] = digest(refutation.drat.encode())

    def finish(self) -> None:
        """The manifest comes last, and without it nothing passes."""
        write_text(
            self._folder / CLAIM, claim_json(self._inspection.claim, self._inspection.problem)
        )
        contents = {
            PROBLEM: problem_to_json(self._inspection.problem),
            PARTITION: {"factors": list(self._steps.values())},
            MANIFEST: {"proofs": self._digests},
        }
        for name, content in contents.items():
            text = json.dumps({"format": FORMAT, **content}, ensure_ascii=False)
            write_text(self._folder / name, [text])
        self.finished = True


@contextmanager
def recording(location: Location, inspection: AnyInspection) -> Iterator[CertificateWriter]:
    """The folder appears only if the writer's `finish` was called."""
    folder = path_of(location)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{printable(str(folder))} exists: a certificate needs a new folder")
    with suppress(_Unfinished), staged(folder, folder=True) as draft:
        writer = CertificateWriter(draft, inspection)
        yield writer
        if not writer.finished:
            raise _Unfinished
