"""Candidate elimination, row by row (Mitchell, Machine Learning, table 2.5)."""

from collections.abc import Iterator

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem, require_problem
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.limits import require_at_most
from csp_vs.textbook.specialisation import Member, Specialiser

MAX_MEMBERS = 2_000_000


class Boundaries:
    """S and G, held explicitly. For conjunctions S never has more than one member."""

    def __init__(self, language: Language) -> None:
        self._specialiser = Specialiser(language)
        self.S: list[Hypothesis] = [language.empty]
        self._G: list[Member] = [()]

    def update(self, instance: Ints, positive: bool) -> None:
        if not self.S:
            return
        (s,), step = self.S, self._specialiser
        if positive:
            # Remove from G any hypothesis inconsistent with the example.
            self._G = step.covering(self._G, instance)
            # Replace s by its minimal generalisation, if some member of G is more general.
            self.S = [s.joined(instance)] if self._G else []
        elif s.accepts(instance):
            # Remove from S any hypothesis inconsistent with the example. Nothing lies above.
            self.S, self._G = [], []
        else:
            # Replace each g that covers the example by its minimal specialisations that are
            # more general than s, and not less general than another member of G.
            specialise = step.against(instance, s)
            members: list[Member] = []
            for g in self._G:
                check_time()
                members += specialise(g)
                require_at_most(len(members), MAX_MEMBERS, "members of G to hold row by row")
            self._G = members

    @property
    def size_of_G(self) -> int:
        return len(self._G) or len(self.S)

    @property
    def G(self) -> Iterator[Hypothesis]:
        """When all else is gone from G, what is left of S is ∅ or nothing."""
        return map(self._specialiser.hypothesis, self._G) if self._G else iter(self.S)


def candidate_elimination(problem: Problem) -> Iterator[Boundaries]:
    """The boundaries after each row. The same object is updated, so read it as it comes."""
    require_problem(problem)
    problem.require_conjunctive("row-by-row candidate elimination")
    return _row_by_row(problem)


def _row_by_row(problem: Problem) -> Iterator[Boundaries]:
    boundaries = Boundaries(problem.language)
    for instance, positive in zip(problem.points, problem.labels):
        check_time()
        boundaries.update(instance, positive)
        yield boundaries
