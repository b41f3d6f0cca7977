"""The parts of a certificate of format 1, which has a formula and a proof on file for each.

Its formula for a part of G is `plain_formula`, byte for byte.
"""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from csp_vs.checker.certificate import StoredPart, needs_no_proof, part_name, replay
from csp_vs.checker.goals import Encoding, Goal, MissingFromG
from csp_vs.checker.partition import LEAF, Part
from csp_vs.checker.plain_formula import unclaimed_in
from csp_vs.errors import BadCertificate
from csp_vs.model.cnf import Formula


@dataclass(frozen=True)
class _OnFile:
    """The encoding of one part, whose formula must be the one on file."""

    path: str
    encoding: Encoding
    #: None if the part has no files, which only the empty clause may do.
    dimacs: bytes | None
    literal_count = 0

    def formula(self, part: Part) -> Formula:
        formula: Formula
        if isinstance(self.encoding, MissingFromG):
            formula = unclaimed_in(self.encoding.matrix, part)
        else:
            formula = self.encoding.formula(part)
        if self.dimacs is None and not needs_no_proof(formula):
            raise BadCertificate(f"{self.path}.drat is missing")
        if self.dimacs is not None and self.dimacs != formula.dimacs().encode():
            implied = "the formula that the problem and the claim imply"
            raise BadCertificate(f"{self.path}.cnf is not {implied}")
        return formula


def stored_parts(
    goals: list[Goal], partitions: list[Any], digests: dict[str, Any], read: Callable[[str], bytes]
) -> Iterator[StoredPart]:
    """`partitions` has the steps of each goal that is proved in parts."""
    if len(partitions) != sum(goal.in_parts for goal in goals):
        raise BadCertificate("the partition does not match the claim")
    remaining = iter(partitions)
    for goal in goals:
        for number, part in enumerate(replay(goal, next(remaining) if goal.in_parts else [LEAF])):
            name = part_name(goal, number)
            path, dimacs, drat = f"parts/{name}", None, b"0\n"
            if path in digests:
                dimacs, drat = read(f"{path}.cnf"), read(f"{path}.drat")
                if hashlib.sha256(drat).hexdigest() != digests[path]:
                    raise BadCertificate(f"{path}.drat has been changed or cut short")
            yield StoredPart(name, _OnFile(path, goal.encoding, dimacs), part, drat)
