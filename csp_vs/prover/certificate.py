"""Writing a certificate. `docs/certificates.md` describes its files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from csp_vs.checker.goals import Goal
from csp_vs.checker.tolerant_inspection import AnyInspection
from csp_vs.formats.certificates import MANIFEST, PARTITION, PROOFS
from csp_vs.formats.certificates.claim import write_claim
from csp_vs.formats.certificates.manifest import manifest_to_json
from csp_vs.formats.certificates.problem import write_problem
from csp_vs.formats.certificates.streams import stored_proof
from csp_vs.formats.certificates.writing import compressed, new_archive
from csp_vs.runtime.files import Location, path_of


class ProofBundle:
    """The proofs of consecutive parts, on their way from a worker to the certificate."""

    def __init__(self) -> None:
        self._pending: list[bytes] = []
        self.compressed = b""

    def add(self, drat: bytes) -> None:
        """The next part's proof. That of a formula with the empty clause may be empty."""
        self._pending.append(stored_proof(drat))

    def compress(self) -> None:
        """The worker does this, so that it runs on all cores and little has to travel."""
        if self._pending:
            self.compressed += compressed(b"".join(self._pending))
            self._pending.clear()


class CertificateWriter:
    """Proofs go to the disk as they come. Only the steps of the partitions are kept."""

    def __init__(self, write_proofs: Callable[[bytes], None]) -> None:
        self._write_proofs = write_proofs
        self.partitions: dict[str, list[int]] = {}
        self.finished = False

    def add(self, goal: Goal, steps: list[int], proofs: ProofBundle) -> None:
        """A goal's next steps, and a proof for each leaf among them. Goals come one by one."""
        self.partitions.setdefault(goal.name, []).extend(steps)
        proofs.compress()
        self._write_proofs(proofs.compressed)

    def finish(self) -> None:
        """Every goal is proved."""
        self.finished = True


class _Unfinished(Exception):
    """Leaves `new_archive` without keeping the draft."""


@contextmanager
def recording(
    location: Location, inspection: AnyInspection, claim_file: object = None
) -> Iterator[CertificateWriter]:
    """The certificate appears only if the writer's `finish` was called."""
    problem, claim = inspection.problem, inspection.claim
    manifest = manifest_to_json(problem, claim, claim_file)
    with suppress(_Unfinished), new_archive(path_of(location)) as archive:
        with archive.stream(PROOFS) as write_proofs:
            # With no goals, this keeps the file a valid gzip file.
            write_proofs(compressed(b""))
            writer = CertificateWriter(write_proofs)
            yield writer
        if not writer.finished:
            raise _Unfinished
        archive.write_json(PARTITION, {"goals": writer.partitions})
        write_problem(archive, problem)
        write_claim(archive, claim)
        archive.write_json(MANIFEST, manifest, indent=1)
        archive.write_checksums()
