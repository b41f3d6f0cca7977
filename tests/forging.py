"""Changing a certificate's folder as a forger would, with the checksums and summary to match."""

import gzip
import hashlib
import json

from csp_vs.formats.certificates import CONTENTS
from csp_vs.formats.certificates.archive import Archive
from csp_vs.formats.certificates.claim import read_claim, write_claim
from csp_vs.formats.certificates.manifest import summary
from csp_vs.formats.certificates.problem import read_problem, write_problem
from csp_vs.formats.certificates.writing import ArchiveWriter


def reseal(folder):
    if (folder / "SHA256SUMS").exists():
        digests = {n: hashlib.sha256((folder / n).read_bytes()).hexdigest() for n in CONTENTS}
        (folder / "SHA256SUMS").write_text("".join(f"{d}  {n}\n" for n, d in digests.items()))


def edit(path, change):
    """`change` alters the JSON in place."""
    data = json.loads(path.read_text("utf-8"))
    change(data)
    path.write_text(json.dumps(data))
    reseal(path.parent)


def edit_gzip(path, change):
    path.write_bytes(gzip.compress(change(gzip.decompress(path.read_bytes()))))
    reseal(path.parent)


def forge(folder, problem=lambda problem: problem, claim=lambda claim: claim):
    """Store what the two functions make of the problem and the claim, and keep the proofs."""
    old = read_problem(Archive(folder))
    new_problem, new_claim = problem(old), claim(read_claim(Archive(folder), old))
    writer = ArchiveWriter(lambda name: (folder / name).open("wb"))
    write_problem(writer, new_problem)
    write_claim(writer, new_claim)
    edit(folder / "certificate.json", lambda x: x.update(summary=summary(new_problem, new_claim)))
