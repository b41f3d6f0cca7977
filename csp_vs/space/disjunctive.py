"""The version space of k-term DNF."""

from functools import cached_property

import numpy as np

from csp_vs.errors import Collapsed
from csp_vs.learner.dnf import ExplicitDnf
from csp_vs.model.dnf import Dnf
from csp_vs.model.lattice import loosened
from csp_vs.model.problem import Problem
from csp_vs.oracle.disjunctions import DnfOracle, fewest_terms
from csp_vs.space import by_witness
from csp_vs.space.interface import UNKNOWN, Answers, Listed, Query, Reason, Space, Status


class Disjunctions(Space[Dnf]):
    """Concepts, not spellings. S, G and the count raise `TooLarge` past a small instance space."""

    name = "DNF (--terms)"

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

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
            if Dnf(language, others).coverage(positives).all():
                terms = others
        return Dnf(language, terms)

    @cached_property
    def status(self) -> Status:
        if self._oracle is None or self.hypothesis is None:
            return "collapsed"
        is_open = self._is_open_to_unseen or not self._oracle.is_only(self.hypothesis)
        return "open" if is_open else "converged"

    @property
    def _is_open_to_unseen(self) -> bool:
        """With no positive row, a term is to spare, and could name a value that no row has."""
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

    def count(self) -> int:
        """The number of distinct concepts."""
        return 0 if self.hypothesis is None else self._explicit.count()

    def members(self) -> list[Dnf]:
        return [] if self.hypothesis is None else self._explicit.members()

    def hypothesis_count(self) -> int:
        return ExplicitDnf(self.problem, self.terms or 1, constrained=False).count()

    def contains(self, hypothesis: object) -> bool:
        return self._oracle is not None and self._oracle.consistent(hypothesis)

    def needed_attributes(self) -> None:
        return None

    def predict(self, query: Query) -> Answers:
        self.refuse_votes_and_errors(query)
        if self._oracle is None or self.hypothesis is None:
            raise Collapsed(
                "the version space is collapsed: no DNF of this many terms fits the rows"
            )
        answers = by_witness.answers(self._oracle.find, query)
        if self._is_open_to_unseen:
            unseen = self.problem.language.may_be_unseen(query.instances)
            answers.labels[unseen] = UNKNOWN
            if answers.reasons is not None:
                for row in np.flatnonzero(unseen):
                    answers.reasons[row] = Reason()
        return answers
