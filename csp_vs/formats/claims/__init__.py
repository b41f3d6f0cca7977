"""Claims about S and G: from JSON, from Python values, or from the text that programs print.

The readers of text are imported where they are used. Checking a certificate needs only
`structured.read_json_claim`, and should load no more than it has to trust.
"""

import os
import re

from csp_vs.formats.claims import building, structured
from csp_vs.formats.claims.compressed import ClaimText
from csp_vs.formats.claims.draft import Draft
from csp_vs.formats.source import Source, located
from csp_vs.model.claim import Claim, DnfClaim
from csp_vs.model.origin import origin_of
from csp_vs.model.problem import Problem
from csp_vs.model.vertex_language import VertexLanguage

_JSON = re.compile(r'\A\s*\{\s*["}]|(?:^[ \t]*+|[{,]\s*+)"[SG]"\s*:', re.MULTILINE)
_JSON_AT_ONCE = re.compile(r'\s*+\{\s*+"[^"\n]*+"\s*+:')


def read_claim(claim: object, problem: Problem) -> Claim:
    """From a path, a mapping or an object with S and G, or the pair (S, G)."""
    if isinstance(claim, Claim):
        return claim
    if not isinstance(claim, str | os.PathLike):
        return _from_values(claim, problem)
    source = Source.open(claim)
    with located(source.name):
        text = ClaimText(source)
        return parse_claim(text.head, problem) if text.is_whole else _streamed(text, problem)


def _streamed(text: ClaimText, problem: Problem) -> Claim:
    """JSON and lines of sets are read as they come. Other notations need all of their text."""
    from csp_vs.formats.claims import hitting_sets, members, prose, set_members

    if origin_of(problem).is_hypergraph and hitting_sets.is_plain_list(text.head, problem):
        return hitting_sets.parse(text.runs_of_lines(), problem)
    if not _JSON_AT_ONCE.match(text.head):
        return parse_claim(text.whole(), problem)
    judge = prose.Prose(members.MemberReader(problem))
    draft = structured.from_json_pieces(text.pieces(), judge.is_stray_member)
    if isinstance(problem.language, VertexLanguage):
        draft = set_members.with_named_members(draft, problem.language)
    return building.conjunctive(draft, problem)


def _from_values(claim: object, problem: Problem) -> Claim:
    if not isinstance(language := problem.language, VertexLanguage):
        return building.conjunctive(structured.from_values(claim), problem)
    from csp_vs.formats.claims import hitting_sets, set_members

    whole = set_members.with_boundaries(claim, language, hitting_sets.specific_boundary(problem))
    draft = set_members.with_named_members(structured.from_values(whole), language)
    return building.conjunctive(draft, problem)


def parse_claim(content: str, problem: Problem) -> Claim:
    if not origin_of(problem).is_hypergraph:
        return building.conjunctive(_draft(content, problem), problem)
    from csp_vs.formats.claims import hitting_sets, set_members

    if hitting_sets.is_plain_list(content, problem):
        return hitting_sets.parse([content], problem)
    if not isinstance(language := problem.language, VertexLanguage):
        return building.conjunctive(_draft(content, problem), problem)
    if (family := set_members.literal_family(content)) is not None:
        return _from_values(family, problem)
    if _is_json(content):
        draft = set_members.with_named_members(_draft(content, problem), language)
    else:
        draft = _draft(set_members.in_angle_brackets(content, language), problem)
    return building.conjunctive(draft, problem)


def read_dnf_claim(claim: object, problem: Problem) -> DnfClaim:
    if not isinstance(claim, str | os.PathLike):
        return building.disjunctive(structured.from_values(claim), problem)
    source = Source.open(claim)
    with located(source.name):
        return building.disjunctive(_draft(ClaimText(source).whole(), problem), problem)


def _is_json(content: str) -> bool:
    # Looking for the plain text first saves a slow search through a long claim that is not JSON.
    return ('"S"' in content or content.lstrip().startswith("{")) and bool(_JSON.search(content))


def _draft(content: str, problem: Problem) -> Draft:
    from csp_vs.formats.claims import members, prose, text

    if _is_json(content):
        judge = prose.Prose(members.MemberReader(problem))
        return structured.from_json(content, judge.is_stray_member)
    return text.parse(content, problem)
