"""Hypotheses and instances as sets of a language's literals, held in the bits of an integer."""

from collections.abc import Iterator

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints


class LiteralSets:
    """A hypothesis other than ∅ is the set of all literals that contain it.

    So a more general one is a subset, and one covers an instance if it has no rejecting literal.
    """

    def __init__(self, language: Language) -> None:
        self.graph = Hypergraph.of_language(language)
        self.all = (1 << len(self.graph)) - 1
        #: For each literal, the one that is a step looser, or -1. A parent comes before its child.
        self.parent: list[int] = self.graph.parent.tolist()

    def __len__(self) -> int:
        return len(self.parent)

    def rejecting(self, instance: Ints) -> int:
        return bits.to_masks(self.graph.rejecting(instance[None]))[0]

    def containing(self, hypothesis: Hypothesis) -> int:
        atoms = enumerate(self.graph.atoms)
        return sum(1 << x for x, (at, c) in atoms if not hypothesis.constraint(at) & ~c)

    def hypothesis(self, literals: int) -> Hypothesis:
        return self.graph.hypothesis(bits.elements(literals))

    def loosest(self, literals: int) -> int:
        """Those of the literals whose parent is not among them."""
        # The flag after the last, which the parent -1 indexes, is false.
        flags = bits.to_flags(literals, len(self) + 1)
        return bits.from_flags(flags[:-1] & ~flags[self.graph.parent])

    def tightest(self, literals: int) -> int:
        """Those of the literals that are not the parent of another of them."""
        parents = {self.parent[x] for x in bits.elements(literals)}
        return sum(1 << x for x in bits.elements(literals) if x not in parents)

    def chain(self, literal: int) -> Iterator[int]:
        """The literal and all that it implies."""
        while literal >= 0:
            yield literal
            literal = self.parent[literal]


def conflicts(graph: Hypergraph) -> Iterator[list[int]]:
    """For each attribute whose literals can conflict, those that reject each of its points.

    A set that has a literal from every one of an attribute's sets accepts nothing. That can
    happen only with no positive row.
    """
    for at, vertices in graph.by_attribute():
        literals, indices = graph.language[at].literals, graph.literal[vertices]
        if not literals.intersection(literals.tightest(indices).tolist()):
            rejecting = literals.rejects(indices, np.arange(literals.size))
            yield [bits.from_flags(row) << vertices.start for row in rejecting]
