"""One hypothesis, by position (`Sunny, ?, ?`) or by name (`Sky=Sunny ∧ Wind=Strong`)."""

import re
from functools import cache
from typing import Any

from csp_vs.errors import InputError
from csp_vs.formats.claims.positional import EMPTY, Member, PositionalReader
from csp_vs.formats.claims.syntax import SIGNS, TOKEN, unquoted
from csp_vs.model.problem import Problem
from csp_vs.text.cells import fold
from csp_vs.text.messages import mention

_Cell = tuple[str, ...]
_AND = {"∧", "^", "&", "&&", "/\\", "and", "AND"}


class MemberReader(PositionalReader):
    """Reads text as well as lists."""

    def __init__(self, problem: Problem, boundary: str = "G") -> None:
        super().__init__(problem, boundary)
        self._names = set(map(fold, self.language.names))
        # A long list repeats a few constraints, so each is worked out once.
        self._constraint = cache(self._read_constraint)
        self._name_length = cache(self._find_name)

    def from_text(self, text: str, bracket: str = "") -> Member:
        """The text inside a bracket. In ⟨⟩, which we print, quotes make any word a value."""
        is_exact = bracket == "⟨"
        if bracket == "{":
            text = re.sub(r"""(?<=['"]):""", "=", text)
        cells = _split(TOKEN.findall(text), {",", ";"})
        if cells == [("?",)]:
            return {}
        conjuncts = [part for cell in cells for part in self._conjuncts(cell)]
        if all(map(self._name_length, conjuncts)):
            return self._named(conjuncts, is_exact)
        if len(cells) == 1 and len(self.language) > 1:
            cells = [(token,) for token in cells[0] if token != "|"]
        if len(cells) != len(self.language):
            return self.from_cells([" ".join(map(unquoted, cell)) for cell in cells])
        constraints = [self._constraint(at, cell, is_exact) for at, cell in enumerate(cells)]
        return self._positional(constraints)

    def is_named(self, text: str) -> bool:
        """Whether the text starts with an attribute's name and a sign."""
        return bool(self._find_name(tuple(TOKEN.findall(text))))

    def is_some_value(self, word: str) -> bool:
        return any(self._is_value(at, word) for at in range(len(self.language)))

    def _find_name(self, cell: _Cell) -> int:
        """How many tokens the attribute's name takes, or 0 if the cell does not start with one."""
        sign = next((at for at, token in enumerate(cell) if token in SIGNS), 0)
        return sign if fold(" ".join(map(unquoted, cell[:sign]))) in self._names else 0

    def _conjuncts(self, cell: _Cell) -> list[_Cell]:
        """A word such as `and` joins constraints only if each starts with an attribute's name."""
        parts = _split(list(cell), _AND) if cell and cell[-1] not in _AND else [cell]
        return parts if all(map(self._name_length, parts)) else [cell]

    def _named(self, cells: list[_Cell], is_exact: bool) -> Member:
        constraints: dict[int, Any] = {}
        for cell in cells:
            length = self._name_length(cell)
            at = self.language.index(" ".join(map(unquoted, cell[:length])))
            if at in constraints:
                raise InputError(f"a member names {mention(self.language.names[at])} twice")
            # A number after a name is a value, even if no row has it. It is not the mark `0`.
            constraint = self._constraint(at, cell, is_exact)
            constraints[at] = "0" if constraint is EMPTY and cell[-1] == "0" else constraint
        return self._member(constraints)

    def _read_constraint(self, at: int, cell: _Cell, is_exact: bool) -> Any:
        length = self._name_length(cell)
        if length and fold(" ".join(map(unquoted, cell[:length]))) == fold(self.language.names[at]):
            cell = cell[length + 1 :] if cell[length] in ("=", "==") else cell[length:]
        words = [unquoted(token) for token in cell]
        if not words:
            raise InputError(f"there is no constraint for {mention(self.language.names[at])}")
        if len(words) == 1:
            is_value = is_exact and words[0] != cell[0] and self._is_value(at, words[0])
            return words[0] if is_value else self._word(at, words[0])
        if words == list(cell) and "|" not in words and SIGNS.intersection(words):
            # A value may hold signs, as in `<=30`, which splitting has taken apart.
            whole = "".join(words)
            if fold(whole) in self.language[at].spellings and not is_exact:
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
