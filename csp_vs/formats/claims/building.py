"""From a draft to a claim: each member is matched to the attributes and their values."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, count
from typing import Any

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.claims.draft import Draft, JsonObject, Listed
from csp_vs.formats.claims.positional import PositionalReader
from csp_vs.model.claim import Claim, DnfClaim
from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.runtime import bits, limits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.budget import check_time
from csp_vs.text.cells import cell_text
from csp_vs.text.messages import mention

_Pair = tuple[Any, Any]
#: Members between two looks at the clock.
_BATCH = 10_000
#: No kind's constraints come near this depth, and it keeps recursion far from Python's limit.
_DEEPEST = 6


def conjunctive(draft: Draft, problem: Problem) -> Claim:
    S = _Numbered(draft.S, PositionalReader(problem, "S"))
    G = [_Numbered(factor, PositionalReader(problem, "G")) for factor in draft.factors]
    language = _widened(problem.language, chain.from_iterable(one.pairs for one in [S, *G]))
    packed = S.pack(language)
    stays_packed = problem.is_tolerant and not S.empties
    factors = [one.pack(language) for one in G]
    if len(G) > 1 and any(one.empties or not len(f) for one, f in zip(G, factors)):
        raise InputError("a factor of G cannot be empty or hold ∅")
    return Claim(
        language,
        packed if stays_packed else list(packed) + [language.empty] * S.empties,
        factors or [Packed.of(language, [])],
        sum(one.empties for one in G),
        draft.max_literals if draft.factors else None,
        boundaries=_boundaries(draft),
        extras={key: _thawed(v) if key == "attributes" else v for key, v in draft.extras.items()},
        steps={number: partial(_step, read, problem) for number, read in draft.steps.items()},
        has_earlier_lists=draft.has_earlier_lists,
        S_line=S.line_finder(),
        # A member of a product has a part in every factor, so it has no one line.
        G_line=G[0].line_finder() if len(G) == 1 else lambda index: None,
    )


def _step(read: Callable[[], Draft], problem: Problem) -> Claim:
    return conjunctive(read(), problem)


def _boundaries(draft: Draft) -> str:
    if not draft.states_S:
        return "G"
    return "SG" if draft.factors else "S"


def disjunctive(draft: Draft, problem: Problem) -> DnfClaim:
    if len(draft.factors) > 1:
        raise InputError("G_factors is not supported for DNF (--terms)")
    if draft.max_literals is not None:
        problem.require_conjunctive("max_literals")
    sides = [draft.S, draft.factors[0] if draft.factors else Listed([])]
    S, G = ([m.to_json() if isinstance(m, Dnf) else _thawed(m) for m in s.members] for s in sides)
    terms = [term for dnf in S + G for term in (dnf if isinstance(dnf, list) else [dnf])]
    pairs = (pair for term in terms if isinstance(term, dict) for pair in term.items())
    language = _widened(problem.language, pairs)
    return DnfClaim(
        language,
        [Dnf.parse(language, member) for member in S],
        [Dnf.parse(language, member) for member in G],
        boundaries=_boundaries(draft),
        extras=draft.extras,
        has_earlier_lists=draft.has_earlier_lists,
        S_line=sides[0].line,
        G_line=sides[1].line,
    )


class _Numbered:
    """A list of hypotheses in which each distinct (attribute, constraint) is read only once."""

    def __init__(self, listed: Listed, reader: PositionalReader) -> None:
        self._line, self._reader = listed.line, reader
        self._numbers: dict[_Pair, int] = defaultdict(count().__next__)
        self._is_empty = np.zeros(len(listed.members), np.bool_)
        ids: list[Ints] = [np.zeros(0, np.int64)]
        lengths: list[int] = []
        for start in range(0, len(listed.members), _BATCH):
            check_time()
            batch = enumerate(listed.members[start : start + _BATCH], start)
            objects = [m if type(m) is JsonObject else self._as_object(at, m) for at, m in batch]
            ids.append(self._number(objects))
            lengths += map(len, objects)
        self._ids = np.concatenate(ids)
        self._rows = np.repeat(np.arange(len(lengths)), lengths)
        self.pairs = [(name, _thawed(data)) for name, data in self._numbers]
        for number, (name, _) in enumerate(self.pairs):
            with self._placed(partial(self._first_row_with, number)):
                reader.language.index(name)

    def _number(self, objects: Sequence[JsonObject]) -> Ints:
        number = self._numbers.__getitem__
        try:
            return np.fromiter(map(number, chain.from_iterable(objects)), np.int64)
        except TypeError:  # A list is among the constraints.
            pairs = ((name, _frozen(data)) for name, data in chain.from_iterable(objects))
            return np.fromiter(map(number, pairs), np.int64)

    def _as_object(self, index: int, member: Any) -> JsonObject:
        with self._placed(lambda: index):
            if isinstance(member, Hypothesis):
                member = member.to_json()
            if isinstance(member, np.ndarray):
                member = member.tolist()
            if isinstance(member, list | tuple):
                member = self._reader.from_cells(member)
            if member is not None and not isinstance(member, Mapping):
                raise InputError(f"{mention(member)} is not a hypothesis")
            self._is_empty[index] = member is None
            return JsonObject(_frozen(member or {}))

    def _first_row_with(self, number: int) -> int:
        return int(self._rows[np.argmax(self._ids == number)])

    @contextmanager
    def _placed(self, index: Callable[[], int]) -> Iterator[None]:
        """Gives an error the line of its member, which is looked for only then."""
        try:
            yield
        except InputError as error:
            line = self._line(index())
            raise error if line is None else type(error)(f"line {line}: {error}") from None

    def pack(self, language: Language) -> Packed:
        """The members other than ∅."""
        atoms = []
        for number, (name, data) in enumerate(self.pairs):
            check_time()
            with self._placed(partial(self._first_row_with, number)):
                at = language.index(name)
                atoms.append((at, language.hypothesis({name: data}).constraint(at)))
        if len({name for name, _ in self.pairs}) > len({at for at, _ in atoms}):
            cells = self._rows * len(language) + np.array([at for at, _ in atoms])[self._ids]
            if len(np.unique(cells)) < len(cells):
                raise InputError("a member names an attribute twice, in two spellings")
        words = member_words(self._rows, self._ids, len(self._is_empty), len(atoms))
        # A member with a constraint that accepts nothing is ∅.
        void = bits.pack(np.array([[not constraint for _, constraint in atoms]], np.bool_))
        self._is_empty |= (words & void).any(axis=1)
        return Packed(language, atoms, words[~self._is_empty])

    @property
    def empties(self) -> int:
        return int(self._is_empty.sum())

    def line_finder(self) -> Callable[[int], int | None]:
        """The line of a member by its index in a claim, where every ∅ comes last."""
        line, order = self._line, np.argsort(self._is_empty, kind="stable")
        return lambda index: line(int(order[index]))


def _frozen(data: Any, depth: int = 0) -> Any:
    if depth > _DEEPEST:
        raise InputError("a constraint is nested too deeply")
    if isinstance(data, JsonObject | Mapping):
        return JsonObject((key, _frozen(value, depth + 1)) for key, value in dict(data).items())
    is_list = isinstance(data, list | tuple | set | frozenset)
    return tuple(_frozen(item, depth + 1) for item in data) if is_list else cell_text(data)


def _thawed(data: Any, depth: int = 0) -> Any:
    if depth > _DEEPEST:
        raise InputError("a constraint is nested too deeply")
    if isinstance(data, JsonObject):
        return {key: _thawed(value, depth + 1) for key, value in data}
    return [_thawed(item, depth + 1) for item in data] if isinstance(data, list | tuple) else data


def member_words(rows: Ints, columns: Ints, count: int, size: int) -> Words:
    limits.require_at_most(count * size, limits.MATRIX_BITS, "members × distinct constraints")
    return bits.from_pairs(rows, columns, count, size)


def _widened(language: Language, pairs: Iterable[_Pair]) -> Language:
    """A value that no row has makes a claim wrong, not unreadable, so it joins its domain."""
    return language.naming((language.index(name), data) for name, data in pairs)
