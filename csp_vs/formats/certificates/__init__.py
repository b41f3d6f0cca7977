"""The files of a certificate, which `docs/certificates.md` lists. Nothing here judges a proof."""

#: The formulas are rebuilt from the claim, so any change to one of them needs a new format.
FORMAT = 2

MANIFEST = "certificate.json"
PROBLEM, ROWS = "problem.json", "rows.gz"
CLAIM, MEMBERS = "claim.json", "members.gz"
PARTITION, PROOFS = "partition.json", "proofs.gz"
CHECKSUMS = "SHA256SUMS"
#: The files that `CHECKSUMS` lists, in its order.
CONTENTS = (MANIFEST, PROBLEM, ROWS, CLAIM, MEMBERS, PARTITION, PROOFS)
