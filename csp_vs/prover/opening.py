"""A certificate of any format as one thing: a problem, a claim, and parts that have proofs."""

from collections.abc import Iterator
from typing import Any

from csp_vs.checker import certificate, format_1
from csp_vs.checker.certificate import StoredPart
from csp_vs.checker.goals import Goal
from csp_vs.errors import BadCertificate
from csp_vs.formats.certificates import CLAIM, MANIFEST, PARTITION, PROOFS
from csp_vs.formats.certificates.archive import Archive, blamed_on
from csp_vs.formats.certificates.claim import read_claim
from csp_vs.formats.certificates.manifest import Manifest, read_manifest, summary
from csp_vs.formats.certificates.problem import read_problem, read_problem_of_format_1
from csp_vs.formats.certificates.streams import read_proofs
from csp_vs.formats.claims.structured import read_json_claim
from csp_vs.text.messages import listing


class Format2:
    def __init__(self, archive: Archive, manifest: Manifest) -> None:
        self.archive, self.manifest = archive, manifest
        self.problem = read_problem(archive)
        self.claim = read_claim(archive, self.problem)
        self.proof_bytes = archive.size(PROOFS)

    def parts(self, goals: list[Goal]) -> Iterator[StoredPart]:
        partitions = self.archive.json(PARTITION, {"goals": dict})["goals"]
        yield from certificate.stored_parts(goals, partitions, read_proofs(self.archive))
        if self.manifest.summary != summary(self.problem, self.claim):
            raise BadCertificate(f"the summary in {MANIFEST} is false")


class Format1:
    #: Its proofs are in many files, and not measured.
    proof_bytes = None

    def __init__(self, archive: Archive, manifest: Manifest) -> None:
        self.archive, self.manifest = archive, manifest
        self.problem = read_problem_of_format_1(archive)
        text = archive.text(CLAIM).decode(errors="replace").strip()
        if not (text.startswith("{") and text.endswith("}")):
            raise BadCertificate(f"{CLAIM} is not one JSON object")
        with blamed_on(CLAIM):
            self.claim = read_json_claim(text, self.problem)
        if self.claim.boundaries != "SG":
            raise BadCertificate(f"{CLAIM} lacks S or G")
        if self.claim.unchecked:
            raise BadCertificate(f"{CLAIM} states {listing(self.claim.unchecked)} without proof")

    def parts(self, goals: list[Goal]) -> Iterator[StoredPart]:
        digests: dict[str, Any] = self.archive.json(MANIFEST, {"proofs": dict})["proofs"]
        partitions = self.archive.json(PARTITION, {"factors": [list]})["factors"]
        return format_1.stored_parts(goals, partitions, digests, self.archive.text)


Certificate = Format1 | Format2


def read_certificate(archive: Archive) -> Certificate:
    manifest = read_manifest(archive)
    return Format1(archive, manifest) if manifest.format == 1 else Format2(archive, manifest)
