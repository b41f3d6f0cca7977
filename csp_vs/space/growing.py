"""A version space that takes in rows one at a time."""

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from csp_vs.model.language import Row
from csp_vs.model.problem import Problem
from csp_vs.runtime.bits import Ints

Case = TypeVar("Case")


class Growing(Generic[Case]):
    """New rows are held until the next question, and the case is then chosen anew.

    Joining a row to a problem copies the table, and a new value renumbers its whole column.
    Doing that for each row would make a loop of `add` quadratic.
    """

    def __init__(self, problem: Problem, case_of: Callable[[Problem], Case]) -> None:
        self._problem, self._case_of = problem, case_of
        self._case: Case | None = None
        #: What the next row is checked against: the language with the held rows' words in it.
        self._language = problem.language
        self._held_cells: list[tuple[list[str], bool]] = []
        self._held_points: list[tuple[Ints, bool]] = []

    def add(self, row: Row, positive: bool) -> None:
        """A bad row is refused here and now, and changes nothing."""
        cells = self._language.cells(row)
        # A problem with no attributes checks the label, at no cost.
        Problem.of([], [[]], [positive])
        # Whether a number or a date is good depends only on the scale, which its column's first
        # value fixes. Whether a word is good depends on all the spellings before it.
        new_values = {
            at: [cells[at]]
            for at, attribute in enumerate(self._language)
            if not (attribute.on_scale and attribute.values)
        }
        language = self._language.widened(new_values)
        language.encode(cells)
        self._language = language
        self._held_cells.append((cells, positive))
        self._case = None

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
            self._language, self._held_cells = self._problem.language, []
        return self._problem

    @property
    def case(self) -> Case:
        if self._case is None:
            self._case = self._case_of(self.problem)
        return self._case
