"""Claims about S and G: from JSON, from Python values, or from the text that programs print."""

import os
import re

from csp_vs.formats.claims import building, hitting_sets, structured, text
from csp_vs.formats.claims.draft import Draft
from csp_vs.formats.source import Source, located
from csp_vs.model.claim import Claim, DnfClaim
from csp_vs.model.problem import Problem

_JSON = re.compile(r'\A\s*\{\s*["}]|(?:^|[{,])\s*"[SG]"\s*:', re.MULTILINE)
#: A label comes near the top, so a long list of hitting sets need not be searched to its end.
_HEAD = 10_000


def read_claim(claim: object, problem: Problem) -> Claim:
    """From a path, a mapping or an object with S and G, or the pair (S, G)."""
    if isinstance(claim, Claim):
        return claim
    if not isinstance(claim, str | os.PathLike):
        return building.conjunctive(structured.from_values(claim), problem)
    source = Source.open(claim)
    with located(source.name):
        return parse_claim(source.text, problem)


def parse_claim(content: str, problem: Problem) -> Claim:
    if problem.is_hypergraph and not re.search(r"(?m)^[^#\n]*[:=]", content[:_HEAD]):
        return hitting_sets.parse(content, problem)
    return building.conjunctive(_draft(content, problem), problem)


def read_dnf_claim(claim: object, problem: Problem) -> DnfClaim:
    if not isinstance(claim, str | os.PathLike):
        return building.disjunctive(structured.from_values(claim), problem)
    source = Source.open(claim)
    with located(source.name):
        return building.disjunctive(_draft(source.text, problem), problem)


def _draft(content: str, problem: Problem) -> Draft:
    is_json = ('"S"' in content or content.lstrip().startswith("{")) and _JSON.search(content)
    return structured.from_json(content) if is_json else text.parse(content, problem)
