"""S and the negative rows, with no G (after Hirsh, 1992): the space that `csp_vs.learn` gives."""

from collections.abc import Iterable

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import label_of
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem
from csp_vs.runtime.bits import Ints
from csp_vs.space.cases import plain_space_of
from csp_vs.space.growing import Growing


class SpecificAndNegatives:
    """A representation keeps to its language, while users' `status` and `classify` also allow
    for values that no row has shown. So those two are asked here in terms of S and G."""

    unit = "S and negative rows"

    def __init__(self, language: Language) -> None:
        self._space = Growing(Problem.of(language), plain_space_of)

    def add(self, instance: Ints, positive: bool) -> None:
        self._space.add_encoded(instance, positive)

    def collapsed(self) -> bool:
        return self._space.case.is_collapsed

    def converged(self) -> bool:
        return not self.collapsed() and self._space.case.G.equals_S()

    def contains(self, hypothesis: Hypothesis) -> bool:
        space = self._space.case
        return hypothesis >= space.most_specific and space.rejects_negatives(hypothesis)

    def classify(self, instance: Ints) -> str:
        some_accept = any(self.contains(s.joined(instance)) for s in self.S())
        return label_of(some_accept, not all(s.accepts(instance) for s in self.S()))

    def count(self) -> int:
        return self._space.case.count()

    def S(self) -> Iterable[Hypothesis]:
        return self._space.case.S

    def G(self) -> Iterable[Hypothesis]:
        return self._space.case.G

    def stored_size(self) -> int:
        return 1 + len(self._space.problem.negatives)


REPRESENTATION = SpecificAndNegatives
