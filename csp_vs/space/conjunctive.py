"""What the spaces of conjunctions share, with and without a positive row.

Both are held as S and the negative rows, and answer without listing G (Hirsh, 1992).
"""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from csp_vs.errors import Collapsed, InputError
from csp_vs.learner.general import GeneralBoundary
from csp_vs.learner.kernels.subsets import first_subset
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.lattice import between
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.model.tolerance import Tolerance
from csp_vs.oracle.noise import fewest_rows_to_drop
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints, Words
from csp_vs.runtime.budget import timed
from csp_vs.space.forcing import conflicting_rows
from csp_vs.space.interface import (
    NEGATIVE,
    POSITIVE,
    UNKNOWN,
    Answers,
    Listed,
    Query,
    Reason,
    Space,
    Split,
)
from csp_vs.space.questions import MostEven
from csp_vs.space.with_errors import predict_with_errors
from csp_vs.textbook.find_s import find_s, first_collapse


def plain(problem: Problem, job: str) -> Problem:
    """The problem for a job that knows no thresholds, and so refuses a tolerant one.

    Thresholds that equal the defaults are dropped, as they might not for other rows.
    """
    if problem.tolerance == Tolerance():
        return problem
    problem.require_plain(job)
    return replace(problem, tolerance=Tolerance())


class SpecificBoundary(Listed[Hypothesis]):
    """One member, or none after a collapse."""

    def to_array(self) -> Words:
        """Like G's, with one bit for each constraint."""
        if not self.members:
            return np.zeros((0, 1), np.uint64)
        if self.members[0].is_empty:
            raise InputError("S is {∅}, which is no conjunction of literals: iterate instead")
        return Packed.of(self.members[0].language, self.members).words.view(np.uint64)


class Conjunctions(Space[Hypothesis]):
    """Every conjunction that covers all positive rows and no negative one."""

    name = "conjunctions"

    def __init__(self, problem: Problem) -> None:
        self.problem = plain(problem, "a space with one member of S")

    # What differs between the cases. Instances are asked about only before a collapse.

    @property
    @abstractmethod
    def G(self) -> GeneralBoundary: ...

    @abstractmethod
    def _count(self) -> int: ...

    @abstractmethod
    def _labels(self, instances: Ints) -> Ints: ...

    @abstractmethod
    def _rules_out(self, instances: Ints) -> Bools:
        """Whether no member covers each, taking a missing cell as training rows do."""

    @abstractmethod
    def _covering(self, instances: Ints) -> list[int]:
        """How many members cover each."""

    @abstractmethod
    def _reason(self, instance: Ints, label: int) -> Reason: ...

    @abstractmethod
    def _best_split(self) -> Split | None: ...

    # What follows from the above.

    @cached_property
    def most_specific(self) -> Hypothesis:
        """What Find-S gives. It is the one member of S, unless it covers a negative row."""
        return find_s(self.problem)

    @cached_property
    def is_collapsed(self) -> bool:
        return not self.rejects_negatives(self.most_specific)

    def rejects_negatives(self, hypothesis: Hypothesis) -> bool:
        return not hypothesis.coverage(self.problem.negatives).any()

    def _require_members(self) -> None:
        if self.is_collapsed:
            raise Collapsed

    @cached_property
    def collapsed_at(self) -> int | None:
        """How many rows it takes to leave no hypothesis."""
        return first_collapse(self.problem) if self.is_collapsed else None

    @cached_property
    def S(self) -> SpecificBoundary:
        return SpecificBoundary([] if self.is_collapsed else [self.most_specific])

    @cached_property
    def _size(self) -> int:
        return 0 if self.is_collapsed else self._count()

    def count(self) -> int:
        return self._size

    def hypothesis_count(self) -> int:
        return self.problem.language.hypothesis_count()

    def members(self) -> Iterator[Hypothesis]:
        return timed(between(self.most_specific, self.G))

    def contains(self, hypothesis: object) -> bool:
        problem = self.problem.over(self.problem.language.able_to_say(hypothesis))
        return problem.first_error(problem.language.hypothesis(hypothesis)) is None

    def _edge_within(self, instances: Ints) -> Ints:
        """For each instance, an edge all of whose literals reject it, or -1.

        Every member has a literal of each edge, so no member covers such an instance.
        """
        edges, violated = self.G.graph.edges, self.G.graph.rejecting(instances)
        short_enough = np.searchsorted(bits.sizes(edges), bits.sizes(violated), "right")
        return first_subset(edges, violated, short_enough)

    @cached_property
    def _row_of_edge(self) -> Ints:
        return np.flatnonzero(~self.problem.labels)[self.G.graph.origin]

    @cached_property
    def _missing(self) -> Ints:
        """In the instances' own type, so that comparing does not widen a large table."""
        language = self.problem.language
        return language.missing.astype(language.point_type)

    def predict(self, query: Query) -> Answers:
        if query.errors:
            return predict_with_errors(self.problem, query)
        self._require_members()
        labels = self._labels(query.instances)
        answers = Answers(labels, self._votes(query, labels) if query.votes else None)
        if not query.reasons:
            return answers
        pairs = timed(zip(query.instances, labels.tolist()))
        return answers._replace(reasons=[self._reason(row, label) for row, label in pairs])

    def _votes(self, query: Query, labels: Ints) -> list[int | None]:
        given = query.instances != self._missing
        whole = np.delete(given, list(query.absent), axis=1).all(axis=1)
        # Counts outgrow 64 bits, so the array holds Python's integers.
        votes = np.full(len(labels), None, object)
        votes[whole & (labels == POSITIVE)] = self.count()
        votes[whole & (labels == NEGATIVE)] = 0
        unknown = whole & (labels == UNKNOWN)
        votes[unknown] = self._covering(query.instances[unknown])
        return list(votes)

    def ask(self, pool: Query | None) -> Split | None:
        self._require_members()
        if pool is None:
            return self._best_split()
        best, best_row = MostEven(self.count()), None
        for row, votes in enumerate(self._votes(pool, self._labels(pool.instances))):
            if votes is not None and best.offer(pool.instances[row], votes):
                best_row = row
        return best.split and best.split._replace(optimal=True, pool_row=best_row)

    def conflict(self) -> list[int]:
        if self.collapsed_at is None:
            return []
        return conflicting_rows(self.problem.select(slice(self.collapsed_at)))

    def rows_to_drop(self) -> list[int]:
        return fewest_rows_to_drop(self.problem) if self.is_collapsed else []

    def intersection(self, other: Problem) -> Problem:
        mine, theirs = self.problem.aligned(plain(other, "intersection"))
        return mine.with_points(theirs.points, theirs.labels)

    def is_subset(self, other: Problem) -> bool:
        """That is so if the other's rows tell this space nothing new."""
        mine, theirs = self.problem.aligned(plain(other, "comparing spaces"))
        space = type(self)(mine)
        if space.is_collapsed:
            return True
        covered = space.most_specific.coverage(theirs.positives)
        return bool(covered.all() and space._rules_out(theirs.negatives).all())

    def equals(self, other: Space[object]) -> bool:
        if not self.problem.is_comparable(other.problem):
            return False
        return self.is_subset(other.problem) and other.is_subset(self.problem)
