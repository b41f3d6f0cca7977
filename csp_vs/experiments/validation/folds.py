"""Which rows are held out, and how they are kept from the learner."""

from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from csp_vs.api.dnf_model import examples_of
from csp_vs.errors import InputError
from csp_vs.formats.tables.table_origin import table_origin_of
from csp_vs.model.attribute import Attribute
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem
from csp_vs.model.rules import Examples
from csp_vs.runtime.bits import Ints
from csp_vs.text.messages import counted

DEFAULT_FOLDS = 10


@dataclass(frozen=True)
class Fold:
    #: In a random order, but for a row of each class at the start. Domains come from these alone.
    training: Examples
    #: In the language of the whole table, of which a learner may use only its own rows' cells.
    test: Examples
    #: The attributes whose kind the user has chosen.
    fixed_kinds: frozenset[str]
    #: If so, the classes are the negative and the positive one.
    has_positive_class: bool
    seed: int

    @classmethod
    def of(cls, problem: Problem, held_out: Ints, seed: int) -> "Fold":
        table = examples_of(problem)
        rows = np.delete(np.arange(len(table)), held_out).tolist()
        Random(seed).shuffle(rows)
        # Of two classes the positive is the later, and a version space is best started from it.
        firsts = np.unique(table.labels[rows], return_index=True)[1][::-1]
        shuffled = np.array(rows, np.int64)
        training = select(table, np.append(shuffled[firsts], np.delete(shuffled, firsts)))
        seen = training.problem_for(0).narrowed()
        training = replace(training, language=seen.language, points=seen.points)
        origin = table_origin_of(problem)
        test, has_positive_class = select(table, held_out), origin.row_classes is None
        return cls(training, test, origin.fixed_kinds, has_positive_class, seed)

    def trained_on(self, rows: list[int]) -> "Fold":
        return replace(self, training=select(self.training, np.array(rows, np.int64)))

    def test_points(self, language: Language) -> Ints:
        """The test rows in a learner's language. A cell that has no place in it is missing."""
        points = np.empty(self.test.points.shape, language.point_type, order="F")
        for at, (old, new) in enumerate(zip(self.test.language, language)):
            present, which = np.unique(self.test.points[:, at], return_inverse=True)
            moved = [_moved(point, old, new, language) for point in present.tolist()]
            points[:, at] = np.array(moved)[which]
        return points


def _moved(point: int, old: Attribute, new: Attribute, language: Language) -> int:
    if point < old.size:
        with suppress(InputError):
            return language.spelling.moved(point, old, new)
    return new.size


def select(examples: Examples, rows: Ints) -> Examples:
    return replace(examples, points=examples.points[rows], labels=examples.labels[rows])


def stratified(problem: Problem, folds: int, seed: int) -> list[Ints]:
    """The rows that each fold holds out: every class is shuffled, and dealt round the folds."""
    if not 2 <= folds <= len(problem):
        raise InputError(
            f"cannot make {counted(folds, 'fold')} of {counted(len(problem), 'row')}:"
            " there must be at least 2, and no more than rows"
        )
    rows, labels = list(range(len(problem))), examples_of(problem).labels.tolist()
    Random(seed).shuffle(rows)
    rows.sort(key=labels.__getitem__)
    return [np.sort(rows[fold::folds]) for fold in range(folds)]
