"""A formula, and a SAT solver to question it (after Hirsh, Mishra and Pitt, 2004)."""

from collections.abc import Iterable
from itertools import islice

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import label_of
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem
from csp_vs.oracle.conjunctions import Oracle
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.limits import require_at_most

MAX_COUNTED = 100_000


class Formula:
    unit = "clauses"

    def __init__(self, language: Language) -> None:
        self._oracle = Oracle(Problem.of(language))

    def add(self, instance: Ints, positive: bool) -> None:
        self._oracle.add(instance, positive)

    def collapsed(self) -> bool:
        return self._oracle.is_empty()

    def converged(self) -> bool:
        return self._count_up_to(2) == 1

    def contains(self, hypothesis: Hypothesis) -> bool:
        return self._oracle.consistent(hypothesis)

    def classify(self, instance: Ints) -> str:
        return label_of(*(self._oracle.some_member(instance, covers) for covers in (True, False)))

    def count(self) -> int:
        count = self._count_up_to(MAX_COUNTED + 1)
        require_at_most(count, MAX_COUNTED, "models to count one by one")
        return count

    def _count_up_to(self, most: int) -> int:
        return sum(1 for _ in islice(self._oracle.members(), most))

    def S(self) -> Iterable[Hypothesis]:
        return self._oracle.S()

    def G(self) -> Iterable[Hypothesis]:
        return self._oracle.maximal()

    def stored_size(self) -> int:
        return len(self._oracle.cnf.clauses)


REPRESENTATION = Formula
