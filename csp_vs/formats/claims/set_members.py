"""Sets of vertices inside the other forms of claim: labelled text, JSON and Python's values."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import replace
from typing import Any

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.claims.draft import Draft, JsonObject, Listed
from csp_vs.formats.edges import is_collection
from csp_vs.formats.syntax.sets import unquoted, words_of
from csp_vs.model.claim import SETS_OF_G
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.vertex_language import VertexLanguage
from csp_vs.runtime.budget import check_time, timed
from csp_vs.text.messages import mention, quote

_QUOTED = r'"(?:[^"\\\n]|\\.)*+"'
#: Braces with only vertices inside, or else a quoted name, in which braces mean nothing.
_BRACES = re.compile(rf"""\{{((?:{_QUOTED}|[^"'{{}}\[\]()<>⟨⟩?:=∅\n])*+)\}}|{_QUOTED}""")
_OPENS_JSON = re.compile(r'\s*(?:\[|\{\s*")')
_AFTER_LABEL = re.compile(r"[:=][ \t]*$")


def in_angle_brackets(text: str, language: VertexLanguage) -> str:
    """The text with each set such as {a, b} written as ⟨a=1, b=1⟩, on the same line."""

    def rewritten(found: re.Match[str]) -> str:
        check_time()
        if found[1] is None:
            return found[0]
        names = list(map(unquoted, words_of(found[1])))
        # `G: {}` is a list with no member, and `{1, 1, 1}` has a cell for each attribute.
        is_list = not names and _AFTER_LABEL.search(text, max(0, found.start() - 80), found.start())
        if is_list or _is_positional(names, language):
            return found[0]
        return f"⟨{', '.join(f'{quote(name)}=1' for name in dict.fromkeys(names)) or '?'}⟩"

    return _BRACES.sub(rewritten, text)


def _is_positional(cells: Sequence[object], language: VertexLanguage) -> bool:
    """Whether this is one constraint for each attribute, and not the set of all vertices."""
    if len(cells) != len(language) or not all(len(str(cell)) == 1 for cell in cells):
        return False
    if any(str(cell).isalnum() and str(cell) not in "01" for cell in cells):
        return False
    return len({language.place(cell) for cell in cells} - {None}) < len(cells)


def literal_family(text: str) -> object:
    """The value of JSON that lists sets and has no S, such as [[2], [1, 3]]. Otherwise None."""
    if not _OPENS_JSON.match(text) or re.search(r'"S"\s*:', text):
        return None
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def with_boundaries(claim: object, language: VertexLanguage, S: list[Hypothesis]) -> object:
    """A bare family of sets stands for G. A claim of sets need not state S, which is given."""
    if isinstance(claim, Mapping):
        if "S" in claim or not {"G", "hitting_sets"} & claim.keys():
            return claim
        return {"S": S, "G": claim.get("hitting_sets"), **claim}
    if not is_collection(claim) or hasattr(claim, "G") or _is_pair(claim, language):
        return claim
    members = list(timed(claim))
    for member in members:
        if not is_collection(member) and not isinstance(member, Hypothesis | Mapping):
            raise InputError(f"{mention(member)} is not a list or set of vertices")
    return {"S": S, "G": members}


def _is_pair(claim: object, language: VertexLanguage) -> bool:
    """Whether this is (S, G), whose G holds members where a set holds vertices."""
    if not isinstance(claim, list | tuple) or len(claim) != 2:
        return False
    if not is_collection(claim[1]) or iter(claim[1]) is claim[1]:
        return False
    if not any(True for _ in claim[1]):
        return not claim[0] or not _holds_vertices(claim[0], language)
    return not _holds_vertices(claim[1], language)


def _holds_vertices(side: Any, language: VertexLanguage) -> bool:
    if not is_collection(side):
        return False
    first = next(iter(side), None)
    is_member = is_collection(first) or isinstance(first, Mapping | Hypothesis)
    return language.place(first) is not None or not is_member


def with_named_members(draft: Draft, language: VertexLanguage) -> Draft:
    """The draft with each list of vertices as the member that it stands for.

    The key `hitting_sets` repeats G, so all that is kept of it is whether it does.
    """
    factors = [_named(factor, language) for factor in draft.factors]
    extras = dict(draft.extras)
    if "hitting_sets" in extras:
        again = extras["hitting_sets"]
        sets = _named(Listed(list(again) if is_collection(again) else [again]), language)
        is_G = [sets.members] == [factor.members for factor in factors]
        extras["hitting_sets"] = SETS_OF_G if is_G else "other sets"
    return replace(draft, S=_named(draft.S, language), factors=factors, extras=extras)


def _named(listed: Listed, language: VertexLanguage) -> Listed:
    pairs = [(name, "1") for name in language.names]

    def named(index: int, member: Any) -> Any:
        if isinstance(member, JsonObject) or not is_collection(member):
            return member
        cells = member.tolist() if isinstance(member, np.ndarray) else list(member)
        if not isinstance(member, Set) and _is_positional(cells, language):
            return cells
        places = _places(cells, language, listed.line, index)
        return JsonObject(pairs[at] for at in sorted(places))

    members = [named(index, member) for index, member in enumerate(timed(listed.members))]
    return listed._replace(members=members)


def _places(
    cells: Iterable[object], language: VertexLanguage, line: Callable[[int], int | None], index: int
) -> set[int]:
    places = set()
    for cell in cells:
        if (place := language.place(cell)) is None:
            where = f"line {line(index)}" if line(index) else f"set {index + 1}"
            raise InputError(f"{where}: {mention(cell)} is not a vertex of the hypergraph")
        places.add(place)
    return places
