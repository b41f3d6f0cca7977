"""From a problem to its version space."""

from collections.abc import Iterator
from functools import partial

from csp_vs.api.space import PublicSpace
from csp_vs.errors import InputError, TooLarge, Undecided
from csp_vs.learner.general import GeneralBoundary
from csp_vs.learner.shortest import shortest_first
from csp_vs.learner.tolerant import TolerantG, TolerantS
from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem, require_problem
from csp_vs.render.learned import Learned, LearnedDnf, dnf_text, learned_text
from csp_vs.runtime.kernel import charge, only_if_cheap
from csp_vs.space.cases import conjunctions_of
from csp_vs.space.conjunctive import Conjunctions, SpecificBoundary
from csp_vs.space.disjunctive import Disjunctions
from csp_vs.space.interface import Listed
from csp_vs.space.tolerant import Tolerant
from csp_vs.textbook.find_s import find_s

#: numpy passes over about this many cells in the time of one interpreted step of a kernel.
_CELLS_PER_STEP = 20


class VersionSpace(PublicSpace[Conjunctions | Tolerant, Hypothesis]):
    """Every conjunction that covers all positive rows and no negative one.

    With thresholds, it is those that cover enough positives and few enough negatives.
    """

    _case_of = staticmethod(conjunctions_of)

    @property
    def S(self) -> SpecificBoundary | TolerantS:
        return self._case.S

    @property
    def G(self) -> GeneralBoundary | TolerantG:
        return self._case.G

    @property
    def collapsed_at(self) -> int | None:
        """The first row, from 1, at which no hypothesis is left. A tolerant space has none."""
        return self._case.collapsed_at

    def members(self) -> Iterator[Hypothesis]:
        return self._case.members()

    def count_if_cheap(self) -> int | None:
        """Counted afresh, so that what is shown does not depend on what was asked before."""
        try:
            with only_if_cheap():
                charge(self.problem.points.size // _CELLS_PER_STEP)
                return VersionSpace(self.problem).count()
        except (Undecided, InputError):
            return None

    def learned(self, max_literals: int | None = None) -> Learned:
        G = self.G if max_literals is None else self.G.at_most(max_literals)
        return Learned(
            self.problem,
            self.status,
            S=self.S if isinstance(self.S, TolerantS) else list(self.S),
            G=G,
            first_of_G=partial(shortest_first, G),
            collapsed_at=self.collapsed_at,
            find_s=find_s(self.problem) if self.status == "collapsed" else None,
            max_literals=max_literals,
        )

    def text(self, limit: int) -> Iterator[str]:
        return learned_text(self.learned(), limit, self.count_if_cheap())


class DnfSpace(PublicSpace[Disjunctions, Dnf]):
    """Concepts, not spellings. S, G and the count raise `TooLarge` past a small instance space."""

    _case_of = staticmethod(Disjunctions)

    @property
    def terms(self) -> int | None:
        """The k in force. With "min" that is the least that fits, or None if none does."""
        return self._case.terms

    @property
    def hypothesis(self) -> Dnf | None:
        """A consistent DNF, with each term as general as it can be and none to spare."""
        return self._case.hypothesis

    @property
    def S(self) -> Listed[Dnf]:
        return self._case.S

    @property
    def G(self) -> Listed[Dnf]:
        return self._case.G

    def members(self) -> list[Dnf]:
        return self._case.members()

    def learned(self) -> LearnedDnf:
        shown = LearnedDnf(self.problem, self.status, self.terms, self.hypothesis)
        try:
            return shown._replace(S=list(self.S), G=list(self.G), size=self.count())
        except TooLarge as error:
            return shown._replace(not_listed=str(error))

    def text(self, limit: int) -> Iterator[str]:
        return dnf_text(self.learned(), limit)


def learn(problem: Problem) -> VersionSpace | DnfSpace:
    """A `DnfSpace` if the problem has `terms`. The work is done on demand."""
    require_problem(problem)
    return VersionSpace(problem) if problem.terms is None else DnfSpace(problem)
