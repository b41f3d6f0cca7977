"""Three-valued answers from S and the negative rows, without G (Hirsh, 1992).

An instance is positive if S covers it. It is negative if generalising S to cover it would let
in a negative row, that is, if the literals it violates include a whole edge.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice, product

import numpy as np

from csp_vs.learner.counting import Counter
from csp_vs.learner.general import GeneralBoundary
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.subsets import first_subset
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import Label
from csp_vs.model.problem import Problem
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.space.forcing import Forcing
from csp_vs.space.prediction import NEGATIVE, POSITIVE, UNKNOWN, Prediction

_LABELS = list(Label)


class Classifier:
    """For a space that has not collapsed. Instances are encoded, one a row."""

    def __init__(self, problem: Problem, floor: Hypothesis, G: GeneralBoundary) -> None:
        self._problem, self._floor, self._G = problem, floor, G
        self._missing = problem.language.missing.astype(problem.language.point_type)

    @property
    def _graph(self) -> Hypergraph:
        return self._G.graph

    def labels(self, instances: Ints) -> Ints:
        if self._floor.is_empty:
            return self._labels_without_positives(instances)
        filled, certain = instances.copy(order="F"), np.ones(len(instances), np.bool_)
        for at, constraint in self._floor.constraints.items():
            gaps = instances[:, at] == self._missing[at]
            # Filling inside S is the hardest case for "negative", and outside for "positive".
            filled[gaps, at] = bits.lowest(constraint)
            if constraint != self._problem.language[at].every_point:
                certain &= ~gaps
        labels = np.where(self._edge_within(filled) < 0, UNKNOWN, NEGATIVE)
        labels[certain & self._floor.coverage(filled)] = POSITIVE
        return labels

    def rules_out(self, instances: Ints) -> bits.Bools:
        """Whether no member covers each, taking a missing cell as training rows do."""
        return (self._negative_rows if self._floor.is_empty else self._edge_within)(instances) >= 0

    def _edge_within(self, instances: Ints) -> Ints:
        edges, violated = self._graph.edges, self._graph.rejecting(instances)
        short_enough = np.searchsorted(bits.sizes(edges), bits.sizes(violated), "right")
        return first_subset(edges, violated, short_enough)

    def _labels_without_positives(self, instances: Ints) -> Ints:
        negative = self._negative_rows(instances) >= 0
        for row in np.flatnonzero((instances == self._missing).any(axis=1)):
            batches = map(self._negative_rows, self._fillings(instances[row]))
            negative[row] = all((rows >= 0).all() for rows in batches)
        return np.where(negative, NEGATIVE, UNKNOWN)

    def _negative_rows(self, instances: Ints) -> Ints:
        """With no positive row: the negative that rules each instance out, or -1."""
        edges = self._edge_within(instances)
        for at in self._problem.language.unnameable:
            edges[instances[:, at] == self._missing[at] - 1] = -1
        return np.append(np.flatnonzero(~self._problem.labels)[self._graph.origin], -1)[edges]

    def _fillings(self, instance: Ints) -> Iterator[Ints]:
        pairs = zip(instance.tolist(), self._missing.tolist())
        fillings = product(*(range(size) if point == size else [point] for point, size in pairs))
        while batch := list(islice(fillings, 64)):
            check_time()
            yield np.array(batch)

    @cached_property
    def counter(self) -> Counter:
        return Counter(self._floor, self._problem.negatives)

    def votes_for(self, instances: Ints) -> list[int]:
        if not self._floor.is_empty:
            return self.counter.covering(instances)
        distinct, which = np.unique(instances, axis=0, return_inverse=True)
        counts = [Counter(self._floor.joined(x), self._problem.negatives).total() for x in distinct]
        return [counts[index] for index in which.reshape(-1).tolist()]

    def predictions(
        self, instances: Ints, size: int | None, reasons: bool, absent: Sequence[int] = ()
    ) -> list[Prediction]:
        """With votes if the size of the space is given. An instance with a gap gets none.

        The `absent` attributes are those that no member constrains and that were left out.
        """
        labels = self.labels(instances)
        if size is None and not reasons:
            plain: list[Prediction] = np.array(list(map(Prediction, Label)))[labels].tolist()
            return plain
        votes = np.full(len(labels), None, object)
        if size is not None:
            whole = np.delete(instances != self._missing, list(absent), axis=1).all(axis=1)
            votes[whole & (labels == POSITIVE)], votes[whole & (labels == NEGATIVE)] = size, 0
            votes[whole & (labels == UNKNOWN)] = self.votes_for(
                instances[whole & (labels == UNKNOWN)]
            )
        return [
            Prediction(
                _LABELS[label],
                count,
                None if count is None else size - count,
                *(self._reason(instance, label) if reasons else ()),
            )
            for instance, label, count in zip(instances, labels.tolist(), votes.tolist())
        ]

    @cached_property
    def _forcing(self) -> Forcing:
        return Forcing(self._problem)

    def _reason(
        self, instance: Ints, label: int
    ) -> tuple[tuple[int, ...] | None, Hypothesis | None, Hypothesis | None]:
        check_time()
        language, floor = self._problem.language, self._floor
        gaps = instance == self._missing
        known = [0 if gap else 1 << point for gap, point in zip(gaps, instance.tolist())]
        if label == UNKNOWN:
            return None, self._acceptor(instance), floor
        if label == POSITIVE:
            rows = self._forcing.rows([c or a.every_point for c, a in zip(known, language)])
        elif floor.is_empty:
            rows = [row for some in self._fillings(instance) for row in self._negative_rows(some)]
        else:
            edge = self._edge_within(self._inside(instance)[None])[0]
            negative = np.flatnonzero(~self._problem.labels)[self._graph.origin[edge]]
            target = [1 << point for point in self._problem.points[negative].tolist()]
            rows = [negative, *self._forcing.rows(target, known)]
            if len(rows) == 1 and language.may_be_unseen(instance[None])[0]:
                # With no positive row, a hypothesis could name the unseen value.
                rows.append(int(np.argmax(self._problem.labels)))
        return tuple(sorted({int(row) + 1 for row in rows})), None, None

    def _inside(self, instance: Ints) -> Ints:
        inside = [bits.lowest(self._floor.constraint(at)) for at in range(len(instance))]
        return np.where(instance == self._missing, inside, instance)

    def _acceptor(self, instance: Ints) -> Hypothesis | None:
        """None if only a hypothesis that names an unseen value would do."""
        if not self._floor.is_empty:
            return self._floor.joined(self._inside(instance))
        for fillings in self._fillings(instance):
            for filling in fillings[self._edge_within(fillings) < 0]:
                return self._floor.joined(filling)
        return None
