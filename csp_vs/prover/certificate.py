"""Writing a certificate. `docs/verification.md` describes its files."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from csp_vs.checker.inspection import Inspection
from csp_vs.errors import InputError
from csp_vs.formats.stored import problem_to_json
from csp_vs.prover.proof import Refutation
from csp_vs.render.results import claim_json
from csp_vs.runtime.files import Location, path_of, staged, write_text
from csp_vs.text.messages import printable

#: `check` rebuilds the formulas, so any change to one of them needs a new format.
FORMAT = 1
MANIFEST, PROBLEM, CLAIM, PARTITION = (
    f"{name}.json" for name in ("certificate", "problem", "claim", "partition")
)
FLOOR = "parts/S"


def part_name(factor: int, number: int) -> str:
    return f"parts/G{factor + 1}-{number + 1:06}"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class _Unfinished(Exception):
    """Leaves `staged` without keeping the draft."""


class CertificateWriter:
    def __init__(self, folder: Path, inspection: Inspection) -> None:
        (folder / "parts").mkdir()
        self._folder, self._inspection = folder, inspection
        self._steps: list[list[int]] = [[] for _ in inspection.factors]
        self._written = [0] * len(inspection.factors)
        self._digests: dict[str, str] = {}
        self.finished = False

    def floor(self, refutation: Refutation) -> None:
        self._write(FLOOR, refutation)

    def parts(self, factor: int, steps: list[int], refutations: list[Refutation]) -> None:
        self._steps[factor] += steps
        for refutation in refutations:
            self._write(part_name(factor, self._written[factor]), refutation)
            self._written[factor] += 1

    def _write(self, name: str, refutation: Refutation) -> None:
        (self._folder / f"{name}.cnf").write_bytes(refutation.dimacs.encode())
        (self._folder / f"{name}.drat").write_bytes(refutation.drat.encode())
        self._digests[name] = digest(refutation.drat.encode())

    def finish(self) -> None:
        """The manifest comes last, and without it nothing passes."""
        write_text(self._folder / CLAIM, claim_json(self._inspection.claim))
        contents = {
            PROBLEM: problem_to_json(self._inspection.problem),
            PARTITION: {"factors": self._steps},
            MANIFEST: {"proofs": self._digests},
        }
        for name, content in contents.items():
            text = json.dumps({"format": FORMAT, **content}, ensure_ascii=False)
            write_text(self._folder / name, [text])
        self.finished = True


@contextmanager
def recording(location: Location, inspection: Inspection) -> Iterator[CertificateWriter]:
    """The folder appears only if the writer's `finish` was called."""
    folder = path_of(location)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{printable(str(folder))} exists: a certificate needs a new folder")
    with suppress(_Unfinished), staged(folder, folder=True) as draft:
        writer = CertificateWriter(draft, inspection)
        yield writer
        if not writer.finished:
            raise _Unfinished
