"""A claim as JSON, as a certificate stores it."""

import json
from collections.abc import Iterator

from csp_vs.model.claim import RESULT_FORMAT, Claim
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.render.members import JSON, json_items, members_text


def claim_json(claim: Claim, problem: Problem) -> Iterator[str]:
    yield f'{{"format": {RESULT_FORMAT},\n'
    if problem.is_tolerant:
        yield from (f' "{key}": {count},\n' for key, count in problem.thresholds._asdict().items())
    if claim.max_literals is not None:
        yield f' "max_literals": {claim.max_literals},\n'
    yield ' "S": '
    if isinstance(claim.S, Packed):
        yield from _array(claim.S)
    else:
        yield json.dumps([member.to_json() for member in claim.S])
    if claim.empties:
        yield ',\n "G": [null]}\n'
        return
    factored = len(claim.factors) > 1
    yield ',\n "G_factors": [' if factored else ',\n "G": '
    for index, factor in enumerate(claim.factors):
        yield ", " if index else ""
        yield from _array(factor)
    yield "]}\n" if factored else "}\n"


def _array(members: Packed) -> Iterator[str]:
    yield "["
    yield from json_items(members_text([members], JSON))
    yield "]"
