"""The minimal specialisations that candidate elimination needs, without comparing members.

A consistent hypothesis is maximal exactly when each of its literals has a *critical* row: a
negative that it alone rejects, and would not if it were one step looser.
"""

from collections.abc import Callable

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints

#: A member of G, as its tightest literals.
Member = tuple[int, ...]


class Specialiser:
    def __init__(self, language: Language) -> None:
        self._graph = Hypergraph.of_language(language)
        self.hypothesis = self._graph.hypothesis
        self._attribute: list[int] = self._graph.attribute.tolist()
        self._parent: list[int] = self._graph.parent.tolist()
        #: For each literal, the negative rows so far that it rejects. Last comes `?`, with none.
        self._rejected = [0] * (len(self._graph) + 1)
        self._rows = 0

    def _rejecting(self, instance: Ints) -> set[int]:
        flags = bits.unpack(self._graph.rejecting(instance[None]), len(self._graph))
        return set(np.flatnonzero(flags).tolist())

    def covering(self, members: list[Member], instance: Ints) -> list[Member]:
        return list(filter(self._rejecting(instance).isdisjoint, members))

    def against(self, negative: Ints, s: Hypothesis) -> Callable[[Member], list[Member]]:
        """Record a negative row. The result maps a member of G to what replaces it."""
        rejected, parent, attribute = self._rejected, self._parent, self._attribute
        rejecting = self._rejecting(negative)
        for literal in rejecting:
            rejected[literal] |= 1 << self._rows
        self._rows += 1
        steps = [
            literal
            for literal in sorted(rejecting)
            if parent[literal] not in rejecting
            and not s.constraint(attribute[literal]) & ~self._graph.constraint(literal)
        ]
        may_interact = {attribute[step] for step in steps if s.is_empty or parent[step] >= 0}

        def specialise(g: Member) -> list[Member]:
            if not rejecting.isdisjoint(g):
                return [g]
            critical = self._critical_rows(g)
            constrained = may_interact.intersection(attribute[literal] for literal in g)
            found = []
            for step in steps:
                if attribute[step] in constrained:
                    found += self._tightened(g, step)
                    continue
                spared = ~rejected[step]
                for rows in critical:
                    if not rows & spared:
                        break
                else:
                    found.append((*g, step))
            return found

        return specialise

    def _critical_rows(self, member: Member) -> list[int]:
        once = twice = 0
        for literal in member:
            twice |= once & self._rejected[literal]
            once |= self._rejected[literal]
        return [self._rejected[x] & ~twice & ~self._rejected[self._parent[x]] for x in member]

    def _tightened(self, g: Member, step: int) -> list[Member]:
        """g with a literal on an attribute that it constrains already, if that is maximal."""
        at, constraint = self._attribute[step], self._graph.constraint(step)
        kept = [x for x in g if self._attribute[x] != at or constraint & ~self._graph.constraint(x)]
        for literal in kept:
            if self._attribute[literal] == at:
                constraint &= self._graph.constraint(literal)
        return [(*kept, step)] if constraint and all(self._critical_rows((*kept, step))) else []
