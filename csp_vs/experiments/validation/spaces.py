"""A hypothesis language with a tolerance, as a classifier."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from csp_vs.api.dnf_model import POSITIVE as POSITIVE_CLASS
from csp_vs.errors import InputError
from csp_vs.experiments.validation.folds import Fold
from csp_vs.experiments.validation.learner import Learner, Predictions
from csp_vs.model.attribute import Attribute
from csp_vs.model.kinds import kind_named, recast
from csp_vs.model.problem import Problem, Terms
from csp_vs.model.tolerance import Tolerance
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints
from csp_vs.runtime.budget import timed
from csp_vs.space.cases import plain_space_of, space_of
from csp_vs.space.conjunctive import Conjunctions
from csp_vs.space.disjunctive import Disjunctions
from csp_vs.space.interface import POSITIVE, UNKNOWN, Query
from csp_vs.space.tolerant import Tolerant


@dataclass(frozen=True)
class SpaceLearner(Learner):
    is_space = True

    #: A plain column takes the first of these that can hold its values.
    kinds: tuple[str, ...] = ()
    terms: Terms = None
    tolerance: Tolerance = Tolerance()  # noqa: RUF009 (immutable)
    #: Whether `ask` chooses the rows of a learning curve.
    asks: bool = False

    def __post_init__(self) -> None:
        for kind in self.kinds:
            kind_named(kind)
        # A problem with no attributes checks the terms and the tolerance.
        self.restated(Problem.of([]))
        if self.asks and (self.terms is not None or self.tolerance != Tolerance()):
            raise InputError("`ask` is not supported with terms, min_positives or max_negatives")

    def recast(self, attribute: Attribute) -> Attribute:
        for kind in self.kinds:
            # A column such as 2, 4, more is mostly numbers, and yet cannot be an interval.
            with suppress(InputError):
                changed = recast(attribute, kind)
                if changed.kind == kind:
                    return changed
        return attribute

    def restated(self, problem: Problem) -> Problem:
        """The same rows in this language."""
        attributes = tuple(map(self.recast, problem.language))
        problem = problem.over(replace(problem.language, attributes=attributes))
        return replace(problem, terms=self.terms, tolerance=self.tolerance)

    def _problem(self, fold: Fold) -> Problem:
        return self.restated(fold.training.problem_for(POSITIVE_CLASS))

    def predict(self, fold: Fold) -> Predictions:
        space = space_of(self._problem(fold))
        instances = fold.test_points(space.problem.language)
        answers = space.predict(Query(instances)).labels
        is_positive, certain = answers == POSITIVE, answers != UNKNOWN
        if not certain.all():
            is_positive[~certain] = _guesses(space, instances[~certain])
        return Predictions(is_positive.astype(np.int64), certain)

    def sizes(self, fold: Fold) -> Mapping[str, Callable[[], int]]:
        return sizes_of(space_of(self._problem(fold)))

    def arrivals(self, fold: Fold) -> Iterator[int]:
        """`ask` sees no label of the pool. Once it has nothing to ask, the order is the fold's."""
        problem = self._problem(fold)
        seen = list(range(len(np.unique(problem.labels))))
        pool = list(range(len(seen), len(problem)))
        yield from seen
        while self.asks and pool:
            space = plain_space_of(problem.select(seen))
            split = None if space.is_collapsed else space.ask(Query(problem.points[pool]))
            if split is None or split.pool_row is None:
                break
            seen.append(pool.pop(split.pool_row))
            yield seen[-1]
        yield from pool


def sizes_of(space: Conjunctions | Tolerant | Disjunctions) -> dict[str, Callable[[], int]]:
    return {
        "size": space.count,
        "S_size": lambda: space.S.count(),
        "G_size": lambda: space.G.count(),
    }


def _guesses(space: Conjunctions | Tolerant | Disjunctions, instances: Ints) -> Bools:
    """Which of the instances that the members disagree on are taken for positive."""
    if isinstance(space, Tolerant):
        return _covered_by_S(space, instances)
    if isinstance(space, Disjunctions):
        assert space.hypothesis is not None, "a collapsed space gives no answers"
        return space.hypothesis.coverage(instances)
    return _majority(space, instances)


def _majority(space: Conjunctions, instances: Ints) -> Bools:
    """The vote of all members (Mitchell, Machine Learning, section 2.6.3). A tie is negative."""

    def covering(instance: Ints) -> int:
        """How many members cover a row with a missing cell, for which `predict` has no votes."""
        return plain_space_of(space.problem.with_points(instance[None], [True])).count()

    votes = space.predict(Query(instances, votes=True)).votes or []
    counts = (covering(row) if own is None else own for row, own in timed(zip(instances, votes)))
    return np.array([2 * count > space.count() for count in counts], np.bool_)


def _covered_by_S(space: Tolerant, instances: Ints) -> Bools:
    """A member describes only a part of the class, so a majority would reject nearly every row."""
    rejecting, covered = space.S.graph.rejecting(instances), np.zeros(len(instances), np.bool_)
    for block in space.S.blocks():
        for row in timed(np.flatnonzero(~covered)):
            covered[row] = (bits.sizes(block.words & rejecting[row]) == 0).any()
        if covered.all():
            break
    return covered
