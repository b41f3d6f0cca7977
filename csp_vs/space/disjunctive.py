"""The version space of k-term DNF."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from csp_vs.errors import Collapsed, TooLarge
from csp_vs.learner.dnf import ExplicitDnf
from csp_vs.model.dnf import Dnf
from csp_vs.model.label import Label
from csp_vs.model.lattice import loosened
from csp_vs.model.problem import not_for_dnf
from csp_vs.oracle.disjunctions import DnfOracle, fewest_terms
from csp_vs.render.learned import LearnedDnf, dnf_text
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import budget
from csp_vs.space import by_solver
from csp_vs.space.base import Listed, Space, Status
from csp_vs.space.prediction import Prediction


class DnfSpace(Space):
    """Concepts, not spellings. S, G and the count raise `TooLarge` past a small instance space."""

    @cached_property
    def _oracle(self) -> DnfOracle | None:
        if self.problem.terms == "min":
            return fewest_terms(self.problem)
        return DnfOracle(self.problem)

    @property
    def terms(self) -> int | None:
        """The k in force. With "min" that is the least that fits, or None if none does."""
        return None if self._oracle is None else len(self._oracle.terms)

    @cached_property
    def hypothesis(self) -> Dnf | None:
        """A consistent DNF, with each term as general as it can be and none to spare."""
        found = None if self._oracle is None else self._oracle.hypothesis()
        if found is None:
            return None
        language, positives = self.problem.language, self.problem.positives
        terms = list(dict.fromkeys(loosened(term, self.problem.negatives) for term in found.terms))
        for term in list(terms):
            others = [other for other in terms if other != term]
            terms = others if Dnf(language, others).coverage(positives).all() else terms
        return Dnf(language, terms)

    @cached_property
    def status(self) -> Status:
        if self._oracle is None or self.hypothesis is None:
            return "collapsed"
        is_open = self._is_open_to_unseen or not self._oracle.is_only(self.hypothesis)
        return "open" if is_open else "converged"

    @property
    def _is_open_to_unseen(self) -> bool:
        return bool(self.problem.language.unnameable) and not self.problem.labels.any()

    @cached_property
    def _explicit(self) -> ExplicitDnf:
        return ExplicitDnf(self.problem, self.terms or 1)

    @property
    def S(self) -> Listed[Dnf]:
        return Listed([] if self.hypothesis is None else self._explicit.S)

    @property
    def G(self) -> Listed[Dnf]:
        return Listed([] if self.hypothesis is None else self._explicit.G)

    def count(self, timeout: float | None = None, jobs: int | None = None) -> int:
        """The number of distinct concepts."""
        with budget(timeout, jobs):
            return 0 if self.hypothesis is None else self._explicit.count()

    def members(self) -> list[Dnf]:
        return [] if self.hypothesis is None else self._explicit.members()

    def hypothesis_count(self) -> int:
        return ExplicitDnf(self.problem, self.terms or 1, constrained=False).count()

    def __contains__(self, hypothesis: object) -> bool:
        return self._oracle is not None and self._oracle.consistent(hypothesis)

    def _predict(
        self, instances: Ints, votes: bool, reasons: bool, errors: int, absent: Sequence[int] = ()
    ) -> list[Prediction]:
        if votes or errors:
            self.problem.require_conjunctive("--votes" if votes else "--errors")
        if self._oracle is None or self.hypothesis is None:
            raise Collapsed(
                "the version space is collapsed: no DNF of this many terms fits the rows"
            )
        found = by_solver.predictions(self._oracle.find, instances, reasons)
        if self._is_open_to_unseen:
            for row in np.flatnonzero(self.problem.language.may_be_unseen(instances)):
                found[row] = Prediction(Label.UNKNOWN)
        return found

    def learned(self) -> LearnedDnf:
        shown = LearnedDnf(self.problem, self.status, self.terms, self.hypothesis)
        try:
            return shown._replace(S=list(self.S), G=list(self.G), size=self.count())
        except TooLarge as error:
            return shown._replace(not_listed=str(error))

    def ask(self, *_: Any, **__: Any) -> NoReturn:
        raise not_for_dnf("ask")

    def sample(self, *_: Any, **__: Any) -> NoReturn:
        raise not_for_dnf("sample")

    def explain(self, *_: Any, **__: Any) -> NoReturn:
        raise not_for_dnf("explain")

    def repair(self, *_: Any, **__: Any) -> NoReturn:
        raise not_for_dnf("repair")

    def __repr__(self) -> str:
        return "".join(dnf_text(self.learned(), limit=20)).rstrip()
