"""What a certificate's compressed files hold: tables of bytes, and one proof after another."""

import re
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from csp_vs.errors import BadCertificate
from csp_vs.formats.certificates import PROOFS
from csp_vs.formats.certificates.archive import Archive
from csp_vs.runtime import bits, limits

_DELETION = re.compile(rb"\nd [^\n]*")
#: A blank line follows each proof.
_END_OF_PROOF = b"\n\n"


class TableReader:
    """Reads the tables of bytes that stand end to end in one file."""

    def __init__(self, archive: Archive, name: str) -> None:
        self._name, self._blocks = name, archive.blocks(name, gunzip=True)
        self._ahead = bytearray()

    def fill(self, table: NDArray[np.uint8]) -> None:
        for rows in bits.slices(*table.shape):
            size = table[rows].size
            while len(self._ahead) < size:
                if (block := next(self._blocks, None)) is None:
                    raise BadCertificate(f"{self._name} is cut short")
                self._ahead += block
            table[rows] = np.frombuffer(self._ahead[:size], np.uint8).reshape(table[rows].shape)
            del self._ahead[:size]

    def require_end(self) -> None:
        if self._ahead or next(self._blocks, None):
            raise BadCertificate(f"{self._name} is too long")


def stored_proof(drat: bytes) -> bytes:
    """A checker that never forgets a clause needs no deletions, which are much of a proof."""
    steps = _DELETION.sub(b"", b"\n" + drat).strip()
    return (steps or b"0") + _END_OF_PROOF


def read_proofs(archive: Archive) -> Iterator[bytes]:
    """Each proof as DRAT text."""
    ahead = bytearray()
    for block in archive.blocks(PROOFS, gunzip=True):
        # The blank line may start in the block before.
        searched = max(0, len(ahead) - 1)
        ahead += block
        while (end := ahead.find(_END_OF_PROOF, searched)) >= 0:
            yield bytes(ahead[: end + 1])
            del ahead[: end + len(_END_OF_PROOF)]
            searched = 0
        limits.require_at_most(len(ahead), limits.FILE_BYTES, "bytes in the proof of one part")
    if ahead:
        raise BadCertificate(f"{PROOFS} is cut short")
