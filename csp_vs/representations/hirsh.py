"""S and the negative rows, with no G (after Hirsh, 1992)."""

from collections.abc import Iterable

import numpy as np

from csp_vs.learner.counting import count_space
from csp_vs.learner.general import GeneralBoundary
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import label_of
from csp_vs.model.language import Language
from csp_vs.runtime.bits import Ints


class SpecificAndNegatives:
    unit = "S and negative rows"

    def __init__(self, language: Language) -> None:
        self._floor = language.empty
        self._rows = np.empty((16, len(language)), language.point_type)
        self._negatives = self._rows[:0]

    def add(self, instance: Ints, positive: bool) -> None:
        if positive:
            self._floor = self._floor.joined(instance)
            return
        count = len(self._negatives)
        if count == len(self._rows):
            self._rows = np.concatenate([self._rows, self._rows])
        self._rows[count] = instance
        self._negatives = self._rows[: count + 1]

    def _fits(self, hypothesis: Hypothesis) -> bool:
        return not hypothesis.coverage(self._negatives).any()

    def collapsed(self) -> bool:
        return not self._fits(self._floor)

    def converged(self) -> bool:
        return (
            not self.collapsed() and GeneralBoundary(self._floor, self._negatives).is_only_floor()
        )

    def contains(self, hypothesis: Hypothesis) -> bool:
        return hypothesis >= self._floor and self._fits(hypothesis)

    def classify(self, instance: Ints) -> str:
        some_reject = self._fits(self._floor) and not self._floor.accepts(instance)
        return label_of(self._fits(self._floor.joined(instance)), some_reject)

    def count(self) -> int:
        return count_space(self._floor, self._negatives)

    def S(self) -> Iterable[Hypothesis]:
        return [] if self.collapsed() else [self._floor]

    def G(self) -> Iterable[Hypothesis]:
        return GeneralBoundary(self._floor, self._negatives)

    def stored_size(self) -> int:
        return 1 + len(self._negatives)


REPRESENTATION = SpecificAndNegatives
