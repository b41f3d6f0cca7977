"""One hypothesis as a list of constraints in column order, such as `["Sunny", "?", "?"]`."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from csp_vs.errors import InputError
from csp_vs.model.problem import Problem
from csp_vs.text.cells import cell_text, fold
from csp_vs.text.messages import mention

#: A hypothesis in JSON form. None is ∅.
Member = dict[str, Any] | None
#: These mean "any value" and "no value", unless the attribute has a value of that name.
ANY_MARKS = {"?", "*", "_", "-", "all", "any"}
EMPTY_MARKS = {"0", "o", "@", "∅", "ø", "φ", "ϕ", "phi", "none", "null", "⊥"}
#: What those marks are read as. Any text could be a value, so these are not texts.
ANY, EMPTY = object(), object()


class PositionalReader:
    def __init__(self, problem: Problem, boundary: str = "G") -> None:
        self.language = problem.language
        self._expects_empty = boundary == "S" and not problem.labels.any()
        # A long list repeats a few words, so each is looked up once.
        self._is_value = cache(self._accepts)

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

    def _accepts(self, at: int, word: str) -> bool:
        try:
            self.language[at].from_json(word)
        except InputError:
            return False
        return True

    def _positional(self, constraints: list[Any]) -> Member:
        if self._expects_empty:
            texts = {fold(cell_text(constraint)) for constraint in constraints}
            if len(texts) == 1 and texts <= EMPTY_MARKS:
                raise InputError(
                    f"{mention(texts.pop())} is a value here and may mean empty: write ∅ for empty"
                )
        return self._member(dict(enumerate(constraints)))

    def _member(self, constraints: dict[int, Any]) -> Member:
        if any(constraint is EMPTY for constraint in constraints.values()):
            return None
        return {self.language.names[at]: c for at, c in constraints.items() if c is not ANY}

    def _word(self, at: int, cell: Any) -> Any:
        text = cell_text(cell)
        if text == "?":
            return ANY
        mark = fold(text)
        if (mark in ANY_MARKS or mark in EMPTY_MARKS) and not self._is_value(at, text):
            return ANY if mark in ANY_MARKS else EMPTY
        return cell
