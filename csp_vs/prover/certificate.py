"""Writing a certificate. `docs/verification.md` describes its files."""

import gzip
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from csp_vs.checker.certificate import (
    CLAIM,
    FORMAT,
    MANIFEST,
    PARTITION,
    PROBLEM,
    digest,
    part_name,
    replay,
)
from csp_vs.checker.goals import Goal
from csp_vs.checker.tolerant_inspection import AnyInspection
from csp_vs.errors import InputError
from csp_vs.formats.stored import problem_to_json
from csp_vs.render.claim import claim_json
from csp_vs.runtime.files import Location, path_of, staged, write_text
from csp_vs.text.messages import printable


class ProofBundle:
    """The proofs of consecutive parts, on their way from a worker to the certificate."""

    def __init__(self) -> None:
        self._pending: list[bytes] = []
        self.compressed = b""

    def add(self, drat: bytes) -> None:
        """The next part's proof. That of a formula with the empty clause may be empty."""
        self._pending.append(drat + b"\0")

    def compress(self) -> None:
        """The worker does this, so that it runs on all cores and little has to travel."""
        if self._pending:
            self.compressed += gzip.compress(b"".join(self._pending), 1, mtime=0)
            self._pending.clear()


class _Unfinished(Exception):
    """Leaves `staged` without keeping the draft."""


class CertificateWriter:
    def __init__(self, folder: Path, inspection: AnyInspection) -> None:
        (folder / "parts").mkdir()
        self._folder, self._inspection = folder, inspection
        self._steps: dict[str, list[int]] = {}
        self._proofs: dict[str, list[bytes]] = {}
        self._digests: dict[str, str] = {}
        self.finished = False

    def add(self, goal: Goal, steps: list[int], proofs: ProofBundle) -> None:
        """A goal's next steps, and a proof for each leaf among them. Goals come in order."""
        self._steps.setdefault(goal.name, []).extend(steps)
        drats = gzip.decompress(proofs.compressed).split(b"\0")[:-1]
        self._proofs.setdefault(goal.name, []).extend(drats)

    def _write(self, goal: Goal) -> None:
        for number, part in enumerate(replay(goal, self._steps[goal.name])):
            name, drat = part_name(goal, number), self._proofs[goal.name][number]
            if drat:
                (self._folder / f"{name}.cnf").write_text(goal.encoding.formula(part).dimacs())
                (self._folder / f"{name}.drat").write_bytes(drat)
                self._digests[name] = digest(drat)

    def finish(self) -> None:
        """The manifest comes last, and without it nothing passes."""
        goals = self._inspection.goals()
        for goal in goals:
            self._write(goal)
        write_text(
            self._folder / CLAIM, claim_json(self._inspection.claim, self._inspection.problem)
        )
        contents = {
            PROBLEM: problem_to_json(self._inspection.problem),
            PARTITION: {"factors": [self._steps[g.name] for g in goals if g.in_parts]},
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
