"""Hypotheses as models of a CNF, with one Boolean per attribute value.

`accepts[a][p]` means "the hypothesis accepts point p of attribute a". The last point is a
missing cell, which only `?` accepts, so its variable also means "is `?`". One more variable
means ∅ and forces the rest false. Every hypothesis is exactly one model.
"""

from collections.abc import Container, Iterator

import numpy as np

from csp_vs.model.cardinality import Weighted, at_least, at_most
from csp_vs.model.cnf import Cnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.limits import require_at_most
from csp_vs.text.messages import quote

#: Each cell of a row that is counted is a clause, and more would take several gigabytes.
_MOST_CELLS_COUNTED = 30_000_000


class Term:
    """The variables of one conjunction. Making one adds its language's clauses to `cnf`."""

    def __init__(self, cnf: Cnf, language: Language) -> None:
        self.language = language
        self.empty = cnf.new()
        self.accepts = [[cnf.new() for _ in range(a.size + 1)] for a in language]
        self.variables = [variable for own in self.accepts for variable in own]
        self._first = np.array([own[0] for own in self.accepts], np.int64)
        for attribute, (*points, is_any) in zip(language, self.accepts):
            check_time()
            cnf.add(self.empty, *points)
            for point in points:
                cnf.add(-self.empty, -point)
                cnf.add(-is_any, point)
            attribute.add_clauses(cnf, points, is_any)

    def covering(self, instance: Ints) -> list[int]:
        """SAT literals that together say "covers this instance"."""
        return [-self.empty, *(self._first + instance).tolist()]

    def covering_all(self, instances: Ints) -> list[int]:
        columns = (first + np.unique(column) for first, column in zip(self._first, instances.T))
        variables = [variable for column in columns for variable in column.tolist()]
        return [-self.empty, *variables] if len(instances) else []

    def rejecting(self, instances: Ints) -> Iterator[list[int]]:
        """For each instance, the clause that says "does not cover it"."""
        # A Python integer in a list is far larger than a cell, so the slices are 16 times shorter.
        for rows in bits.slices(len(instances), 16 * len(self._first)):
            check_time()
            for sat_literals in (-(self._first + instances[rows])).tolist():
                yield [self.empty, *sat_literals]

    def accepted(self, hypothesis: Hypothesis) -> list[int]:
        """The variables, of points and of not being ∅, that are true for a hypothesis."""
        if hypothesis.is_empty:
            return []
        flags = (
            bits.to_flags(hypothesis.constraint(a), len(own)) for a, own in enumerate(self.accepts)
        )
        offsets = (first + np.flatnonzero(own) for first, own in zip(self._first, flags))
        return [-self.empty, *(variable for own in offsets for variable in own.tolist())]

    def refused(self, hypothesis: Hypothesis) -> list[int]:
        """The other variables of `accepted`: those that are false."""
        true = set(self.accepted(hypothesis))
        return [
            sat_literal for sat_literal in (-self.empty, *self.variables) if sat_literal not in true
        ]

    def exactly(self, hypothesis: Hypothesis) -> list[int]:
        return self.accepted(hypothesis) + [
            -sat_literal for sat_literal in self.refused(hypothesis)
        ]

    def decode(self, true: Container[int]) -> Hypothesis:
        if self.empty in true:
            return self.language.empty
        masks = (sum(1 << p for p, v in enumerate(own) if v in true) for own in self.accepts)
        return Hypothesis(self.language, dict(enumerate(masks)))

    def legend(self) -> Iterator[str]:
        yield f"{self.empty} the hypothesis is empty"
        for attribute, (*points, is_any) in zip(self.language, self.accepts):
            for point, variable in enumerate(points):
                yield f"{variable} {quote(attribute.name)} accepts {attribute.describe(point)}"
            yield f"{is_any} {quote(attribute.name)} is ?"


def encode(problem: Problem) -> tuple[Cnf, Term]:
    """The formula whose models are the version space: a positive row is unit clauses, and a
    negative row is one clause. With thresholds, the rows that are covered are counted."""
    cnf = Cnf()
    term = Term(cnf, problem.language)
    if problem.is_tolerant:
        least, most = problem.thresholds
        at_least(cnf, _covered(cnf, term, problem.positives), least)
        at_most(cnf, _covered(cnf, term, problem.negatives), most)
        return cnf, term
    cnf.clauses += [[sat_literal] for sat_literal in term.covering_all(problem.positives)]
    cnf.clauses += term.rejecting(problem.negatives)
    return cnf, term


def _covered(cnf: Cnf, term: Term, instances: Ints) -> list[Weighted]:
    """For each distinct instance, a SAT literal that says "covers it", and its number of copies."""
    require_at_most(instances.size, _MOST_CELLS_COUNTED, "cells to encode with thresholds")
    covered = []
    for instance, copies in zip(*np.unique(instances, axis=0, return_counts=True)):
        check_time()
        covered.append((cnf.all_of(term.covering(instance)), int(copies)))
    return covered
