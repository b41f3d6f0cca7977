"""Conjunctions, with at least one positive row: S is one hypothesis, and all members cover it.

An instance is positive if S covers it. It is negative if generalising S to cover it would let
in a negative row, that is, if the literals that it violates include a whole edge.
"""

from collections.abc import Collection
from functools import cached_property
from random import Random

import numpy as np

from csp_vs.learner.counting import Counter
from csp_vs.learner.general import GeneralBoundary
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints
from csp_vs.space import questions, sampling
from csp_vs.space.conjunctive import Conjunctions
from csp_vs.space.forcing import Forcing
from csp_vs.space.interface import NEGATIVE, POSITIVE, UNKNOWN, Reason, Split, Status


class WithPositives(Conjunctions):
    @cached_property
    def G(self) -> GeneralBoundary:
        return GeneralBoundary(self.most_specific, self.problem.negatives)

    @cached_property
    def status(self) -> Status:
        if self.is_collapsed:
            return "collapsed"
        return "converged" if self.G.equals_S() else "open"

    def needed_attributes(self) -> Collection[int]:
        """Every member generalises S, so none constrains an attribute that S leaves free."""
        return self.most_specific.constraints

    @cached_property
    def _counter(self) -> Counter:
        return Counter(self.most_specific, self.problem.negatives)

    def _count(self) -> int:
        return self._counter.total()

    def _covering(self, instances: Ints) -> list[int]:
        return self._counter.covering(instances)

    def _labels(self, instances: Ints) -> Ints:
        filled, certain = instances.copy(order="F"), np.ones(len(instances), np.bool_)
        for at, constraint in self.most_specific.constraints.items():
            gaps = instances[:, at] == self._missing[at]
            # Filling inside S is the hardest case for "negative", and outside for "positive".
            filled[gaps, at] = bits.lowest(constraint)
            if constraint != self.problem.language[at].every_point:
                certain &= ~gaps
        labels = np.where(self._rules_out(filled), NEGATIVE, UNKNOWN)
        labels[certain & self.most_specific.coverage(filled)] = POSITIVE
        return labels

    def _rules_out(self, instances: Ints) -> Bools:
        return self._edge_within(instances) >= 0

    @cached_property
    def _forcing(self) -> Forcing:
        return Forcing(self.problem)

    def _reason(self, instance: Ints, label: int) -> Reason:
        language, S = self.problem.language, self.most_specific
        gaps = instance == self._missing
        known = [0 if gap else 1 << point for gap, point in zip(gaps, instance.tolist())]
        if label == POSITIVE:
            return Reason(self._forcing.rows([c or a.every_point for c, a in zip(known, language)]))
        filled = np.where(gaps, questions.instance_inside(S), instance)
        if label == UNKNOWN:
            return Reason(accepted_by=S.joined(filled), rejected_by=S)
        negative = int(self._row_of_edge[self._edge_within(filled[None])[0]])
        target = [1 << point for point in self.problem.points[negative].tolist()]
        positives = self._forcing.rows(target, known)
        if not positives and language.may_be_unseen(instance[None])[0]:
            # Without any positive row, a hypothesis could name the unseen value.
            positives = [int(np.argmax(self.problem.labels))]
        return Reason(sorted([negative, *positives]))

    def _best_split(self) -> Split | None:
        return questions.best_split(self.most_specific, self._counter)

    def sample(self, count: int, random: Random) -> list[Hypothesis]:
        self._require_members()
        return sampling.sample(self._counter.graph, count, random)
