"""A cover from G that needs no listing of G: one rule for each row still uncovered, as in AQ."""

from functools import cached_property

import numpy as np

from csp_vs.induction.generalise import generalised
from csp_vs.learner.tolerant import Rows, TolerantG
from csp_vs.learner.vertices import Vertices
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.runtime.bits import Bools, Ints
from csp_vs.runtime.budget import check_time


class GAbove(TolerantG):
    """The members of G that are made of these literals."""

    def __init__(self, problem: Problem, vertices: Vertices) -> None:
        super().__init__(problem)
        self._vertices = vertices

    @cached_property
    def rows(self) -> Rows:
        problem, vertices = self._problem, self._vertices
        useful = vertices.first_to_reject(problem.language, problem.negatives)
        return Rows.of(problem, vertices.select(useful))


def greedy_cover(problem: Problem) -> list[Hypothesis]:
    """Members of G that cover every positive row that any member does."""
    language, positives = problem.language, problem.positives
    least, most = problem.thresholds
    every = Vertices.of(language, range(len(language)))
    is_open, cover = np.ones(len(positives), np.bool_), []
    for row, seed in enumerate(positives):
        if not is_open[row]:
            continue
        check_time()
        vertices = every.select(~every.reject(seed[None])[0])
        member = _grown(problem, vertices, is_open)
        if member is not None:
            member = generalised(member, problem.negatives, most)
        elif least > 1:
            # Growing can miss a rule that keeps P positives, so the exact search has the last word.
            member = next(iter(GAbove(problem, vertices)), None)
        if member is None:
            is_open &= (positives != seed).any(axis=1)
        else:
            cover.append(member)
            is_open &= ~member.coverage(positives)
    return cover


def _grown(problem: Problem, vertices: Vertices, is_open: Bools) -> Hypothesis | None:
    """A member of the space, by adding the literal with the best FOIL gain on the open rows."""
    language, (least, most) = problem.language, problem.thresholds
    positives, negatives, atoms = problem.positives, problem.negatives, []

    def accepted(rows: Ints) -> Ints:
        return len(rows) - vertices.rows_rejected(language, rows)

    while len(negatives) > most:
        check_time()
        p, n = accepted(positives[is_open]), accepted(negatives)
        is_allowed = n < len(negatives)
        if least > 1:
            is_allowed &= accepted(positives) >= least
        if not is_allowed.any():
            return None
        before = is_open.sum() / (is_open.sum() + len(negatives))
        best = int(np.argmax(np.where(is_allowed, p * np.log(p / (p + n) / before), -np.inf)))
        at = int(vertices.attribute[best])
        atoms.append((at, language[at].literals.constraint(int(vertices.literal[best]))))
        literal = Hypothesis.of_atoms(language, atoms[-1:])
        kept = literal.coverage(positives)
        positives, is_open = positives[kept], is_open[kept]
        negatives = negatives[literal.coverage(negatives)]
    return Hypothesis.of_atoms(language, atoms) if len(positives) >= least else None
