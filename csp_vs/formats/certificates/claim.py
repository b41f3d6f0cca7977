"""The claim of a certificate: its constraints as JSON, and each member as one bit for each."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np

from csp_vs.errors import BadCertificate
from csp_vs.formats.certificates import CLAIM, MEMBERS
from csp_vs.formats.certificates.archive import Archive, blamed_on
from csp_vs.formats.certificates.streams import TableReader
from csp_vs.formats.certificates.writing import ArchiveWriter
from csp_vs.model.claim import Claim
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.packed import Atom, Packed
from csp_vs.model.problem import Problem
from csp_vs.runtime import bits, limits
from csp_vs.runtime.budget import timed

_LIST = {"members": int, "constraints": [dict]}
_SHAPE = {
    "S": _LIST,
    "G_factors": [_LIST],
    "empty_in_S": bool,
    "empty_in_G": bool,
}


def write_claim(archive: ArchiveWriter, claim: Claim) -> None:
    """The claim has passed inspection, so it lists ∅ once at most."""
    (S,) = claim.lists("S")
    lists = [_with_proper_atoms(members) for members in (S, *claim.factors)]
    content = {
        "S": _heading(lists[0]),
        "G_factors": [_heading(factor) for factor in lists[1:]],
        "empty_in_S": len(S) < len(claim.S),
        "empty_in_G": bool(claim.empties),
        **({} if claim.max_literals is None else {"max_literals": claim.max_literals}),
    }
    archive.write_json(CLAIM, content)
    archive.write_gzip(MEMBERS, chain.from_iterable(map(_member_bytes, lists)))


def _with_proper_atoms(members: Packed) -> Packed:
    """Without `?`, which says nothing, and the atoms that accept nothing, which no member has."""
    language, atoms = members.language, members.atoms
    kept = [
        n for n, (at, constraint) in enumerate(atoms) if constraint not in (0, language[at].any)
    ]
    if len(kept) == len(atoms):
        return members
    words = bits.select_columns(members.words, np.array(kept, np.int64))
    return Packed(language, [atoms[number] for number in kept], words)


def _heading(members: Packed) -> dict[str, Any]:
    atoms = (Hypothesis(members.language, dict([atom])) for atom in timed(members.atoms))
    return {"members": len(members), "constraints": [atom.to_json() for atom in atoms]}


def _bytes_per_member(atoms: int) -> int:
    return max(1, (atoms + 7) // 8)


def _member_bytes(members: Packed) -> Iterator[bytes]:
    width = _bytes_per_member(len(members.atoms))
    for rows in bits.slices(len(members), width):
        yield np.ascontiguousarray(members.words[rows]).view(np.uint8)[:, :width].tobytes()


def read_claim(archive: Archive, problem: Problem) -> Claim:
    data, language = archive.json(CLAIM, _SHAPE), problem.language
    table = TableReader(archive, MEMBERS)
    S, *factors = (_read_list(one, language, table) for one in (data["S"], *data["G_factors"]))
    table.require_end()
    if not factors:
        raise BadCertificate(f"{CLAIM} lacks G")
    if len(factors) > 1 and (data["empty_in_G"] or not all(map(len, factors))):
        raise BadCertificate(f"{CLAIM}: a factor of G cannot be empty or hold ∅")
    cap = data.get("max_literals")
    if cap is not None and (type(cap) is not int or cap < 0 or len(factors) > 1):
        raise BadCertificate(f"{CLAIM}: max_literals needs a number from 0, and G as one list")
    empty = [language.empty] if data["empty_in_S"] else []
    return Claim(
        language,
        S if problem.is_tolerant and not empty else [*timed(S), *empty],
        factors,
        int(data["empty_in_G"]),
        cap,
    )


def _read_list(heading: dict[str, Any], language: Language, table: TableReader) -> Packed:
    atoms = [_atom(constraint, language) for constraint in timed(heading["constraints"])]
    count = heading["members"]
    if type(count) is not int or count < 0:
        raise BadCertificate(f"{CLAIM} is malformed")
    limits.require_at_most(count, limits.LISTED_MEMBERS, "members")
    limits.require_at_most(count * len(atoms), limits.MATRIX_BITS, "members × distinct constraints")
    words = np.zeros((count, bits.words_for(len(atoms))), np.int64)
    table.fill(words.view(np.uint8)[:, : _bytes_per_member(len(atoms))])
    (used,) = bits.to_masks(np.bitwise_or.reduce(words)[None])
    if used.bit_length() > len(atoms):
        raise BadCertificate(f"{MEMBERS} has a bit that stands for no constraint")
    return Packed(language, atoms, words)


def _atom(constraint: dict[str, Any], language: Language) -> Atom:
    """It is read as any hypothesis is, so it is one that the attribute's kind allows."""
    with blamed_on(CLAIM):
        atoms = list(language.hypothesis(constraint).constraints.items())
    if len(atoms) != 1:
        raise BadCertificate(f"{CLAIM} has a constraint that is not on exactly one attribute")
    return atoms[0]
