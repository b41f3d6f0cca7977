"""Claims about S and G: from JSON, from Python values, or from the text that programs print.

The readers of text are imported where they are used. Checking a certificate needs only
`structured.read_json_claim`, and should load no more than it has to trust.
"""

import os
import re

from csp_vs.formats.claims import building, structured
from csp_vs.formats.claims.draft import Draft
from csp_vs.formats.source import Source, located
from csp_vs.model.claim import Claim, DnfClaim
from csp_vs.model.origin import origin_of
from csp_vs.model.problem import Problem

_JSON = re.compile(r'\A\s*\{\s*["}]|(?:^[ \t]*+|[{,]\s*+)"[SG]"\s*:', re.MULTILINE)
#: Lines of hitting sets have no `:` or `=` outside comments, and every other notation has.
_LABEL = re.compile(r"(?m)^[^#\n]*[:=]")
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
    if origin_of(problem).is_hypergraph and not _LABEL.search(content[:_HEAD]):
        from csp_vs.formats.claims import hitting_sets

        return hitting_sets.parse(content, problem)
    return building.conjunctive(_draft(content, problem), problem)


def read_dnf_claim(claim: object, problem: Problem) -> DnfClaim:
    if not isinstance(claim, str | os.PathLike):
        return building.disjunctive(structured.from_values(claim), problem)
    source = Source.open(claim)
    with located(source.name):
        return building.disjunctive(_draft(source.text, problem), problem)


def _draft(content: str, problem: Problem) -> Draft:
    # Looking for the plain text first saves a slow search through a long claim that is not JSON.
    is_json = ('"S"' in content or content.lstrip().startswith("{")) and _JSON.search(content)
    from csp_vs.formats.claims import members, prose, text

    if is_json:
        judge = prose.Prose(members.MemberReader(problem))
        return structured.from_json(content, judge.is_stray_member)
    return text.parse(content, problem)
