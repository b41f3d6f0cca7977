"""A version space that takes in rows one at a time."""

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from csp_vs.model.attribute import Attribute
from csp_vs.model.language import Row
from csp_vs.model.problem import Problem
from csp_vs.runtime.bits import Ints
from csp_vs.text.cells import fold

Case = TypeVar("Case")


class Growing(Generic[Case]):
    """New rows are held until the next question, and the case is then chosen anew.

    Joining a row to a problem copies the table, and a new value renumbers its whole column.
    Doing that for each row would make a loop of `add` quadratic.
    """

    def __init__(self, problem: Problem, case_of: Callable[[Problem], Case]) -> None:
        self._problem, self._case_of = problem, case_of
        self._case: Case | None = None
        #: The problem's language, with the scales that held rows have given to empty columns.
        self._language = problem.language
        #: The words of the held rows, with their other spellings, by attribute and folded form.
        self._held_words: dict[tuple[int, str], tuple[str, ...]] = {}
        self._held_cells: list[tuple[list[str], bool]] = []
        self._held_points: list[tuple[Ints, bool]] = []

    def add(self, row: Row, positive: bool) -> None:
        """A bad row is refused here and now, and changes nothing."""
        cells = self._language.cells(row)
        # A problem with no attributes checks the label, at no cost.
        Problem.of([], [[]], [positive])
        # Whether a number or a date is good depends only on the scale, which its column's first
        # value fixes.
        first_values = {
            at: [cells[at]] for at, a in enumerate(self._language) if a.on_scale and not a.values
        }
        language = self._language.widened(first_values)
        words = {}
        for at, (attribute, cell) in enumerate(zip(language, cells)):
            if not (attribute.declared or attribute.on_scale):
                attribute = language.spelling.widened(self._spelled_like(at, cell), [cell])
                words[at, fold(cell)] = attribute.values
            language.spelling.point(attribute, cell)
        self._language = language
        self._held_words.update(words)
        self._held_cells.append((cells, positive))
        self._case = None

    def _spelled_like(self, at: int, cell: str) -> Attribute:
        """The attribute with only this word's spellings, as no other value can clash with it."""
        attribute, folded = self._language[at], fold(cell)
        alike = self._held_words.get((at, folded)) or attribute.spellings.get(folded, ())
        return type(attribute)(attribute.name, alike, declared=False)

    def add_encoded(self, instance: Ints, positive: bool) -> None:
        """For a space whose language is fixed, so not to be mixed with `add`."""
        self._held_points.append((instance.copy(), positive))
        self._case = None

    @property
    def problem(self) -> Problem:
        if self._held_points:
            points, labels = zip(*self._held_points)
            self._problem = self._problem.with_points(np.array(points), labels)
            self._held_points = []
        if self._held_cells:
            rows, labels = zip(*self._held_cells)
            self._problem = self._problem.over(self._language).with_rows(rows, labels)
            self._language, self._held_cells, self._held_words = self._problem.language, [], {}
        return self._problem

    @property
    def case(self) -> Case:
        if self._case is None:
            self._case = self._case_of(self.problem)
        return self._case
