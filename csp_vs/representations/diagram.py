"""A binary decision diagram over the language's literals, with ∅ kept beside it."""

from collections.abc import Iterable

from csp_vs.learner.diagram import Diagram
from csp_vs.learner.literal_sets import LiteralSets
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import label_of
from csp_vs.model.language import Language
from csp_vs.runtime.bits import Ints


class DecisionDiagram:
    unit = "nodes"

    def __init__(self, language: Language) -> None:
        self._literals = LiteralSets(language)
        self._graph = self._literals.graph
        self._diagram = Diagram(self._graph)
        self._has_empty = True

    def add(self, instance: Ints, positive: bool) -> None:
        self._diagram.require(self._literals.rejecting(instance), some=not positive)
        self._has_empty &= not positive

    def collapsed(self) -> bool:
        return not (self._has_empty or self._diagram.root.satisfiable())

    def converged(self) -> bool:
        return self.count() == 1

    def contains(self, hypothesis: Hypothesis) -> bool:
        if hypothesis.is_empty:
            return self._has_empty
        return self._literals.containing(hypothesis) in self._diagram

    def classify(self, instance: Ints) -> str:
        vertices = self._literals.rejecting(instance)
        some_reject = self._has_empty or self._diagram.admits(vertices, some=True)
        return label_of(self._diagram.admits(vertices, some=False), some_reject)

    def count(self) -> int:
        return self._diagram.count() + self._has_empty

    def S(self) -> Iterable[Hypothesis]:
        if self._has_empty:
            return [Hypothesis(self._graph.language, None)]
        if self.collapsed():
            return []
        possible = (v for v in range(len(self._graph)) if self._diagram.admits(1 << v, some=True))
        return [self._graph.hypothesis(possible)]

    def G(self) -> Iterable[Hypothesis]:
        if not self._diagram.root.satisfiable():
            return self.S()
        return map(self._literals.hypothesis, self._diagram.members(self._diagram.minimal()))

    def stored_size(self) -> int:
        return self._diagram.node_count()


REPRESENTATION = DecisionDiagram
