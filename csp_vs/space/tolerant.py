"""Conjunctions that cover at least P positive rows and at most N negative ones.

S has many members, so both boundaries are streamed. No question lists either: each is a search
for the first member of a narrower space.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np

from csp_vs.errors import Collapsed, Unsupported
from csp_vs.learner.counting import counts_by_first_row
from csp_vs.learner.tolerant import TolerantG, TolerantS, partial_counts
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.lattice import steps_down
from csp_vs.model.problem import Problem
from csp_vs.model.tolerance import Tolerance
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time, timed
from csp_vs.space import by_witness
from csp_vs.space.interface import Answers, Query, Space, Status


class Tolerant(Space[Hypothesis]):
    name = "a tolerant space (--min-positives or --max-negatives)"
    #: A later row can bring members back, so no one row is where the space collapses.
    collapsed_at = None

    def __init__(self, problem: Problem) -> None:
        if problem.thresholds.min_positives == 0:
            raise Unsupported("--max-negatives is not supported with no positive row")
        self.problem = problem
        self._member_below: dict[tuple[int, int], Hypothesis | None] = {}

    @cached_property
    def S(self) -> TolerantS:
        return TolerantS(self.problem)

    @cached_property
    def G(self) -> TolerantG:
        return TolerantG(self.problem)

    @cached_property
    def status(self) -> Status:
        general = list(islice(self.G, 2))
        if not general:
            return "collapsed"
        if len(general) == 1 and next(iter(self.S)) == general[0]:
            return "converged"
        return "open"

    @cached_property
    def _size(self) -> int:
        problem = self.problem
        if problem.thresholds == (1, 0):
            # This is a union of plain spaces, one for each positive row, and those count quickly.
            return sum(counts_by_first_row(problem.language, problem.positives, problem.negatives))
        return sum(partial_counts(problem))

    def count(self) -> int:
        return self._size

    def hypothesis_count(self) -> int:
        return self.problem.language.hypothesis_count()

    def members(self) -> Iterator[Hypothesis]:
        """Down from each member of G, for as long as enough positive rows are covered."""
        problem = self.problem
        below, seen = steps_down(problem.language.empty), set()
        for general in self.G:
            pending = [general]
            while pending:
                check_time()
                hypothesis = pending.pop()
                key = tuple(hypothesis.constraints.items())
                covered = hypothesis.coverage(problem.positives).sum()
                if covered >= problem.thresholds.min_positives and key not in seen:
                    seen.add(key)
                    yield hypothesis
                    pending += below(hypothesis)

    def contains(self, hypothesis: object) -> bool:
        problem = self.problem.over(self.problem.language.able_to_say(hypothesis))
        covered = problem.language.hypothesis(hypothesis).coverage(problem.points)
        least, most = problem.thresholds
        return bool(
            covered[problem.labels].sum() >= least and covered[~problem.labels].sum() <= most
        )

    def needed_attributes(self) -> None:
        return None

    def predict(self, query: Query) -> Answers:
        """A missing cell could hold any value, so an answer is certain only if it is for all."""
        self.refuse_votes_and_errors(query)
        if self.status == "collapsed":
            raise Collapsed("the version space is collapsed: no conjunction meets the thresholds")
        return by_witness.answers(self._find, query)

    def _find(self, instance: Ints, covers: bool) -> Hypothesis | None:
        if covers:
            return next(iter(TolerantG(self.problem, covering=instance)), None)
        members = (self._first_below(atom) for atom in timed(self._rejecting(instance)))
        return next((member for member in members if member is not None), None)

    def _rejecting(self, instance: Ints) -> Iterator[tuple[int, int]]:
        """The loosest literals that may reject the instance. A member that does is below one."""
        for at, attribute in enumerate(self.problem.language):
            literals, point = attribute.literals, int(instance[at])
            values = attribute.every_point if point == attribute.size else 1 << point
            # The spare flag at the end stands for the parent -1, which is `?`.
            accepts = np.zeros(len(literals) + 1, np.bool_)
            accepts[literals.containing(values)] = accepts[-1] = True
            for literal in np.flatnonzero(~accepts[:-1] & accepts[literals.parent]).tolist():
                yield at, literals.constraint(literal)

    def _first_below(self, atom: tuple[int, int]) -> Hypothesis | None:
        """A member with this constraint: it, and any member for the rows that it accepts."""
        if atom not in self._member_below:
            problem, literal = self.problem, Hypothesis(self.problem.language, dict([atom]))
            accepted = problem.select(literal.coverage(problem.points))
            # Shares are of all the rows, so they are fixed as counts.
            narrower = replace(accepted, tolerance=Tolerance(*problem.thresholds))
            rest = next(iter(TolerantG(narrower)), None)
            self._member_below[atom] = None if rest is None else rest & literal
        return self._member_below[atom]
