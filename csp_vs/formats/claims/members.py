"""One hypothesis, by position (`Sunny, ?, ?`) or by name (`Sky=Sunny ∧ Wind=Strong`)."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Any

from csp_vs.errors import InputError
from csp_vs.formats.claims.syntax import ANY_MARKS, EMPTY_MARKS, SIGNS, TOKEN, unquoted
from csp_vs.model.problem import Problem
from csp_vs.text.cells import cell_text, fold
from csp_vs.text.messages import mention

#: A hypothesis in JSON form. None is ∅.
Member = dict[str, Any] | None
_Cell = tuple[str, ...]
_AND = {"∧", "^", "&", "&&", "/\\", "and", "AND"}
_ANY, _EMPTY = object(), object()


class MemberReader:
    def __init__(self, problem: Problem, boundary: str = "G") -> None:
        self.language = problem.language
        self._expects_empty = boundary == "S" and not problem.labels.any()
        self._names = set(map(fold, self.language.names))
        # A long list repeats a few constraints, so each is worked out once.
        self._is_value = cache(self._accepts)
        self._constraint = cache(self._read_constraint)
        self._name_length = cache(self._find_name)

    def from_text(self, text: str, bracket: str = "") -> Member:
        """The text inside a bracket. In ⟨⟩, which we print, quotes make any word a value."""
        literal = bracket == "⟨"
        if bracket == "{":
            text = re.sub(r"""(?<=['"]):""", "=", text)
        cells = _split(TOKEN.findall(text), {",", ";"})
        if cells == [("?",)]:
            return {}
        conjuncts = [part for cell in cells for part in self._conjuncts(cell)]
        if all(map(self._name_length, conjuncts)):
            return self._named(conjuncts, literal)
        if len(cells) == 1 and len(self.language) > 1:
            cells = [(token,) for token in cells[0] if token != "|"]
        if len(cells) != len(self.language):
            return self.from_cells([" ".join(map(unquoted, cell)) for cell in cells])
        constraints = [self._constraint(at, cell, literal) for at, cell in enumerate(cells)]
        return self._positional(constraints)

    def from_cells(self, cells: Sequence[Any]) -> Member:
        """One constraint per attribute, each a word or already in JSON form."""
        cells = ["none" if cell is None else cell for cell in cells]
        if len(cells) == 1 and len(self.language) > 1 and fold(cell_text(cells[0])) in EMPTY_MARKS:
            return None
        if len(cells) != len(self.language):
            raise InputError(
                f"{mention(cells)} has {len(cells)} constraints,"
                f" for {len(self.language)} attributes"
            )
        return self._positional([self._word(at, cell) for at, cell in enumerate(cells)])

    def is_named(self, text: str) -> bool:
        """Whether the text starts with an attribute's name and a sign."""
        return bool(self._find_name(tuple(TOKEN.findall(text))))

    def is_some_value(self, word: str) -> bool:
        return any(self._is_value(at, word) for at in range(len(self.language)))

    def _accepts(self, at: int, word: str) -> bool:
        try:
            self.language[at].from_json(word)
        except InputError:
            return False
        return True

    def _find_name(self, cell: _Cell) -> int:
        """How many tokens the attribute's name takes, or 0 if the cell does not start with one."""
        sign = next((at for at, token in enumerate(cell) if token in SIGNS), 0)
        return sign if fold(" ".join(map(unquoted, cell[:sign]))) in self._names else 0

    def _conjuncts(self, cell: _Cell) -> list[_Cell]:
        """A word such as `and` joins constraints only if each starts with an attribute's name."""
        parts = _split(list(cell), _AND) if cell and cell[-1] not in _AND else [cell]
        return parts if all(map(self._name_length, parts)) else [cell]

    def _named(self, cells: list[_Cell], literal: bool) -> Member:
        constraints: dict[int, Any] = {}
        for cell in cells:
            length = self._name_length(cell)
            at = self.language.index(" ".join(map(unquoted, cell[:length])))
            if at in constraints:
                raise InputError(f"a member names {mention(self.language.names[at])} twice")
            # A number after a name is a value, even if no row has it. It is not the mark `0`.
            constraint = self._constraint(at, cell, literal)
            constraints[at] = "0" if constraint is _EMPTY and cell[-1] == "0" else constraint
        return self._member(constraints)

    def _positional(self, constraints: list[Any]) -> Member:
        if self._expects_empty:
            texts = {fold(cell_text(constraint)) for constraint in constraints}
            if len(texts) == 1 and texts <= EMPTY_MARKS:
                raise InputError(
                    f"{mention(texts.pop())} is a value here and may mean empty: write ∅ for empty"
                )
        return self._member(dict(enumerate(constraints)))

    def _member(self, constraints: dict[int, Any]) -> Member:
        if any(constraint is _EMPTY for constraint in constraints.values()):
            return None
        return {self.language.names[at]: c for at, c in constraints.items() if c is not _ANY}

    def _word(self, at: int, cell: Any) -> Any:
        text = cell_text(cell)
        if text == "?":
            return _ANY
        mark = fold(text)
        if (mark in ANY_MARKS or mark in EMPTY_MARKS) and not self._is_value(at, text):
            return _ANY if mark in ANY_MARKS else _EMPTY
        return cell

    def _read_constraint(self, at: int, cell: _Cell, literal: bool) -> Any:
        length = self._name_length(cell)
        if length and fold(" ".join(map(unquoted, cell[:length]))) == fold(self.language.names[at]):
            cell = cell[length + 1 :] if cell[length] in ("=", "==") else cell[length:]
        words = [unquoted(token) for token in cell]
        if not words:
            raise InputError(f"there is no constraint for {mention(self.language.names[at])}")
        if len(words) == 1:
            is_value = literal and words[0] != cell[0] and self._is_value(at, words[0])
            return words[0] if is_value else self._word(at, words[0])
        if words == list(cell) and "|" not in words and SIGNS.intersection(words):
            # A value may hold signs, as in `<=30`, which splitting has taken apart.
            whole = "".join(words)
            if fold(whole) in self.language[at].spellings and not literal:
                return whole
        # A quoted word is hidden behind its index, so that the kind cannot take it for a sign.
        hidden = [t if t == word else f"\0{i}\0" for i, (t, word) in enumerate(zip(cell, words))]
        return _revealed(self.language[at].parse_shown(hidden), words)


def _split(tokens: list[str], separators: set[str]) -> list[_Cell]:
    cells: list[list[str]] = [[]]
    for token in tokens:
        if token in separators:
            cells.append([])
        else:
            cells[-1].append(token)
    if len(cells) > 1 and not cells[-1]:
        cells.pop()  # Python ends a tuple of one with a comma.
    return list(map(tuple, cells))


def _revealed(data: Any, words: list[str]) -> Any:
    if isinstance(data, str):
        return re.sub(r"\0(\d+)\0", lambda found: words[int(found[1])], data)
    if isinstance(data, dict):
        return {key: _revealed(value, words) for key, value in data.items()}
    return [_revealed(item, words) for item in data] if isinstance(data, list) else data
