"""Conjunctions, with no positive row: S is {∅}, and the space cannot collapse.

No one instance is covered by all members, so literals of one attribute can conflict, and the
members are no longer just the hitting sets of the edges. No instance is positive.
"""

from collections.abc import Iterator
from functools import cached_property
from itertools import islice, product
from math import prod
from random import Random

import numpy as np

from csp_vs.learner.counting import Counter, counts_by_first_row
from csp_vs.learner.general import GeneralBoundary
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.without_positives import GeneralBoundaryAboveEmpty
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints
from csp_vs.runtime.budget import check_time
from csp_vs.space import sampling
from csp_vs.space.conjunctive import Conjunctions
from csp_vs.space.interface import NEGATIVE, UNKNOWN, Reason, Split, Status
from csp_vs.space.questions import MostEven, changed

#: Up to this many instances, counting the votes of each in turn is quick enough.
_FEW_INSTANCES = 3000
#: Fillings are tried in small batches, since the first that some member covers settles the label.
_FILLINGS_AT_ONCE = 64


class WithoutPositives(Conjunctions):
    @cached_property
    def G(self) -> GeneralBoundary:
        return GeneralBoundaryAboveEmpty(self.most_specific, self.problem.negatives)

    @cached_property
    def status(self) -> Status:
        # A hypothesis could name a value that no row has shown, and no row would contradict it.
        if self.problem.language.unnameable:
            return "open"
        return "converged" if self.G.equals_S() else "open"

    def needed_attributes(self) -> None:
        return None

    def _count_covering(self, instance: Ints) -> int:
        """The hypotheses that cover an instance are the space in which it is a positive row."""
        return Counter(self.most_specific.joined(instance), self.problem.negatives).total()

    def _count(self) -> int:
        """All hypotheses, less those that cover some negative row."""
        rows = self.problem.negatives
        wrong = sum(counts_by_first_row(self.problem.language, rows, negatives=rows[:0]))
        return self.hypothesis_count() - wrong

    def _covering(self, instances: Ints) -> list[int]:
        distinct, which = np.unique(instances, axis=0, return_inverse=True)
        counts = [self._count_covering(row) for row in distinct]
        return [counts[index] for index in which.reshape(-1).tolist()]

    def _labels(self, instances: Ints) -> Ints:
        negative = self._rules_out(instances)
        for row in np.flatnonzero((instances == self._missing).any(axis=1)):
            batches = self._fillings(instances[row])
            negative[row] = all(self._rules_out(batch).all() for batch in batches)
        return np.where(negative, NEGATIVE, UNKNOWN)

    def _rules_out(self, instances: Ints) -> Bools:
        ruled_out = self._edge_within(instances) >= 0
        for at in self.problem.language.unnameable:
            # The point before "missing" is "anything else", which a hypothesis could yet name.
            ruled_out &= instances[:, at] != self._missing[at] - 1
        return ruled_out

    def _fillings(self, instance: Ints) -> Iterator[Ints]:
        """Every way to fill the instance's missing cells, in batches."""
        pairs = zip(instance.tolist(), self._missing.tolist())
        fillings = product(*(range(size) if point == size else [point] for point, size in pairs))
        while batch := list(islice(fillings, _FILLINGS_AT_ONCE)):
            check_time()
            yield np.array(batch)

    def _reason(self, instance: Ints, label: int) -> Reason:
        if label == UNKNOWN:
            return Reason(accepted_by=self._acceptor(instance), rejected_by=self.most_specific)
        rows: set[int] = set()
        for batch in self._fillings(instance):
            rows.update(self._row_of_edge[self._edge_within(batch)].tolist())
        return Reason(sorted(rows))

    def _acceptor(self, instance: Ints) -> Hypothesis | None:
        """None if only a hypothesis that names an unseen value would do."""
        for batch in self._fillings(instance):
            covered = batch[self._edge_within(batch) < 0]
            if len(covered):
                return self.most_specific.joined(covered[0])
        return None

    def _best_split(self) -> Split | None:
        """Every instance if there are few. Otherwise a climb from the values least seen."""
        best, sizes = MostEven(self.count()), self._missing.tolist()
        everything = map(np.array, product(*map(range, sizes)))

        def offer(instance: Ints) -> bool:
            return not best.enough and best.offer(instance, self._covering(instance[None])[0])

        if prod(sizes) <= _FEW_INSTANCES:
            for instance in everything:
                offer(instance)
            return best.result(exhaustive=True)
        start = self._least_seen()
        offer(start)
        moves = [(at, point) for at, size in enumerate(sizes) for point in range(size)]
        improved = True
        while improved:
            improved = False
            for at, point in moves:
                improved |= offer(changed(best.split.instance if best.split else start, at, point))
        # "Nothing to ask" must be true, so a climb that found no split is not the last word.
        for instance in everything:
            if best.split is not None:
                break
            offer(instance)
        return best.result(exhaustive=False)

    def _least_seen(self) -> Ints:
        """The instance with each attribute's rarest value, of those that can be named."""
        language, points = self.problem.language, []
        for at, column in enumerate(self.problem.points.T):
            size = language[at].size
            nameable = max(1, size - 1) if at in language.unnameable else size
            points.append(np.argmin(np.bincount(column, minlength=size + 1)[:nameable]))
        return np.array(points)

    def sample(self, count: int, random: Random) -> list[Hypothesis]:
        return list(islice(self._draws(random), count))

    def _draws(self, random: Random) -> Iterator[Hypothesis]:
        """By rejection from the whole language and, once that fails too often, from a diagram."""
        language, total, failures = self.problem.language, self.hypothesis_count(), 0
        while failures < sampling.MOST_REJECTIONS:
            check_time()
            hypothesis = language.hypothesis_at(random.randrange(total))
            failures += 1
            if self.rejects_negatives(hypothesis):
                failures = 0
                yield hypothesis
        from csp_vs.learner.diagram import Diagram

        graph = Hypergraph.above(self.most_specific, self.problem.negatives, useful_only=False)
        diagram = Diagram(graph)
        # The diagram holds every member but ∅.
        size = diagram.count() + 1
        while True:
            if random.randrange(size) == 0:
                yield language.empty
            else:
                yield graph.hypothesis(bits.elements(diagram.sample(random)))
