"""Claims about S and G: from JSON, from Python values, or from the text that programs print."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, count
from typing import Any

import numpy as np

from csp_vs.formats import positional
from csp_vs.formats.files.hypergraph import parse_sets
from csp_vs.formats.source import Source, located
from csp_vs.model import bits, limits
from csp_vs.model.bits import Ints, Words
from csp_vs.model.claim import RESULT_FORMAT, Claim, DnfClaim
from csp_vs.model.dnf import Dnf
from csp_vs.model.errors import InputError
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.model.text import cell_text, mention, parse_number
from csp_vs.runtime.budget import check_time

_Pair = tuple[Any, Any]


class _Object(tuple[_Pair, ...]):
    """A JSON object as its pairs. Equal pairs are shared, so a million members stay small."""

    __slots__ = ()


def read_claim(claim: object, problem: Problem) -> Claim:
    """From a path, a mapping or an object with S and G, or the pair (S, G)."""
    if isinstance(claim, Claim):
        return claim
    if not isinstance(claim, str | os.PathLike):
        return _conjunctive(_fields(claim), problem)
    source = Source.open(claim)
    with located(source.name):
        return parse_claim(source.text, problem)


def parse_claim(text: str, problem: Problem) -> Claim:
    if re.match(r'\s*\{\s*["}]', text) or re.search(r'"[SG]"\s*:', text):
        # A program may print other lines around its JSON. Blank lines keep the line numbers.
        start = found.start() if (found := re.search(r"(?m)^[ \t]*\{", text)) else 0
        body = "\n" * text.count("\n", 0, start) + text[start : text.rfind("}") + 1 or None]
        return _conjunctive(_fields(_json(body)), problem)
    if problem.is_hypergraph and not re.search(r"[SG]\w*.*[:=]", text[:10_000]):
        return _hitting_sets(text, problem)
    return _conjunctive(positional.parse_boundaries(text, problem), problem)


def read_dnf_claim(claim: object, problem: Problem) -> DnfClaim:
    if isinstance(claim, str | os.PathLike):
        source = Source.open(claim)
        with located(source.name):
            return read_dnf_claim(_json(source.text), problem)
    fields = _fields(claim)
    S, G = (
        [m.to_json() if isinstance(m, Dnf) else _thawed(m) for m in _members(fields, key)]
        for key in "SG"
    )
    terms = [term for dnf in S + G for term in (dnf if isinstance(dnf, list) else [dnf])]
    pairs = (pair for term in terms if isinstance(term, dict) for pair in term.items())
    language = _widened(problem.language, pairs)
    return DnfClaim(
        language, *([Dnf.parse(language, member) for member in side] for side in (S, G))
    )


def _json(text: str) -> Any:
    shared: dict[_Pair, _Pair] = {}

    def as_object(pairs: list[_Pair]) -> _Object:
        if len(dict(pairs)) < len(pairs):
            raise InputError(f"an object has a key twice: {mention([key for key, _ in pairs])}")
        try:
            return _Object(map(shared.setdefault, pairs, pairs))
        except TypeError:  # A list is among the values.
            return _Object(pairs)

    try:
        # Numbers stay text, as in a table. As numbers, 1 and true would be taken for equal.
        return json.loads(text, object_pairs_hook=as_object, parse_int=str, parse_float=str)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is not valid JSON: {error}") from None


def _frozen(data: Any, depth: int = 0) -> Any:
    if depth > 3:
        raise InputError("a constraint is nested too deeply")
    if isinstance(data, _Object | Mapping):
        return _Object((key, _frozen(value, depth + 1)) for key, value in dict(data).items())
    is_list = isinstance(data, list | tuple | set | frozenset)
    return tuple(_frozen(item, depth + 1) for item in data) if is_list else cell_text(data)


def _thawed(data: Any, depth: int = 0) -> Any:
    if depth > 5:
        raise InputError("a constraint is nested too deeply")
    if isinstance(data, _Object):
        return {key: _thawed(value, depth + 1) for key, value in data}
    return [_thawed(item, depth + 1) for item in data] if isinstance(data, list | tuple) else data


def _fields(claim: Any) -> dict[str, Any]:
    if isinstance(claim, _Object | Mapping):
        fields = dict(claim)
    elif hasattr(claim, "S") and hasattr(claim, "G"):
        fields = {"S": claim.S, "G": claim.G}
    elif isinstance(claim, list | tuple) and len(claim) == 2:
        fields = dict(zip("SG", claim))
    else:
        raise InputError(f"a claim needs S and G, not {mention(claim)}")
    version = parse_number(str(fields.get("format")))
    if version is not None and version > RESULT_FORMAT:
        raise InputError(f"format {mention(version)} is not known: upgrade csp-vs")
    return fields


def _members(fields: Mapping[str, Any], key: str) -> list[Any]:
    members = fields.get(key)
    if isinstance(members, _Object | Mapping | Hypothesis):
        return [members]
    if isinstance(members, str) or not isinstance(members, Iterable):
        raise InputError(f"a claim needs {key}, a list of hypotheses")
    listed = members.tolist() if isinstance(members, np.ndarray) else list(members)
    # Many programs keep S as one hypothesis, not a list of one.
    return [listed] if listed and all(isinstance(cell, str) for cell in listed) else listed


def _conjunctive(fields: Mapping[str, Any], problem: Problem) -> Claim:
    factored = fields.get("G_factors")
    if isinstance(factored, list) and "G" not in fields:
        lists = [_members({"G": factor}, "G") for factor in factored]
    else:
        lists = [_members(fields, "G")]
    numbered = [_Numbered(members, problem) for members in (_members(fields, "S"), *lists)]
    language = _widened(problem.language, (pair for one in numbered for pair in one.pairs))
    (S, S_empties), *G = (one.packed(language) for one in numbered)
    if not G or (len(G) > 1 and any(empties or not len(factor) for factor, empties in G)):
        raise InputError("a factor of G cannot be empty or hold ∅")
    S_members = [*S, *[language.empty] * S_empties]
    return Claim(language, S_members, [factor for factor, _ in G], G[0][1])


class _Numbered:
    """A list of hypotheses in which each distinct (attribute, constraint) is read only once."""

    def __init__(self, members: list[Any], problem: Problem) -> None:
        numbers: dict[_Pair, int] = defaultdict(count().__next__)
        objects = [m if type(m) is _Object else _as_object(m, problem) for m in members]
        proper = [member for member in objects if member is not None]
        check_time()
        try:
            self._ids = np.fromiter(map(numbers.__getitem__, chain.from_iterable(proper)), np.int64)
        except TypeError:  # A list is among the constraints.
            numbers = defaultdict(count().__next__)
            pairs = ((name, _frozen(data)) for name, data in chain.from_iterable(proper))
            self._ids = np.fromiter(map(numbers.__getitem__, pairs), np.int64)
        self._rows = np.repeat(np.arange(len(proper)), list(map(len, proper)))
        self._count, self._empties = len(proper), len(objects) - len(proper)
        self.pairs = [(name, _thawed(data)) for name, data in numbers]

    def packed(self, language: Language) -> tuple[Packed, int]:
        """The members other than ∅, and how many are ∅."""
        atoms = []
        for name, data in self.pairs:
            at, hypothesis = language.index(name), language.hypothesis({name: data})
            atoms.append((at, hypothesis.constraint(at)))
        if len({name for name, _ in self.pairs}) > len({at for at, _ in atoms}):
            cells = self._rows * len(language) + np.array([at for at, _ in atoms])[self._ids]
            if len(np.unique(cells)) < len(cells):
                raise InputError("a member names an attribute twice, in two spellings")
        words = _words(self._rows, self._ids, self._count, len(atoms))
        void = bits.pack(np.array([[not constraint for _, constraint in atoms]], np.bool_))
        empty = (words & void).any(axis=1)
        return Packed(language, atoms, words[~empty]), self._empties + int(empty.sum())


def _as_object(member: Any, problem: Problem) -> _Object | None:
    if isinstance(member, Hypothesis):
        member = member.to_json()
    if isinstance(member, np.ndarray):
        member = member.tolist()
    if isinstance(member, list | tuple):
        member = positional.from_cells(member, problem)
    if member is not None and not isinstance(member, Mapping):
        raise InputError(f"{mention(member)} is not a hypothesis")
    return None if member is None else _frozen(member)


def _words(rows: Ints, columns: Ints, count: int, size: int) -> Words:
    limits.require_at_most(count * size, limits.MATRIX_BITS, "members × distinct constraints")
    return bits.from_pairs(rows, columns, count, size)


def _widened(language: Language, pairs: Iterable[_Pair]) -> Language:
    """A value that no row has makes a claim wrong, not unreadable, so it joins its domain."""
    return language.naming((language.index(name), data) for name, data in pairs)


def _hitting_sets(text: str, problem: Problem) -> Claim:
    """One member of G a line, and S is the positive row. With no edges, G is the empty set."""
    language = problem.language
    rows, numbers, size = parse_sets(text)
    vertices: Sequence[int] = [int(name) for name in language.names]
    for stray in numbers[~np.isin(numbers, vertices)][:1].tolist():
        raise InputError(f"{stray} is not a vertex of the hypergraph")
    size += not size and not len(problem.negatives)
    words = _words(rows, np.searchsorted(vertices, numbers), size, len(vertices))
    atoms = [(at, attribute.from_json("1")) for at, attribute in enumerate(language)]
    return Claim(language, [Hypothesis(language, dict(atoms))], [Packed(language, atoms, words)])
