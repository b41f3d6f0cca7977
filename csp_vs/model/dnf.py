"""A disjunction of conjunctions."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from csp_vs.errors import InputError
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language, Row
from csp_vs.runtime.bits import Bools, Ints
from csp_vs.text.messages import mention


class Dnf:
    """One spelling of a concept. Comparing two by meaning takes `DnfOracle.more_general`."""

    def __init__(self, language: Language, terms: Iterable[Hypothesis]) -> None:
        self.language = language
        self.terms = tuple(dict.fromkeys(term for term in terms if not term.is_empty))

    @classmethod
    def parse(cls, language: Language, data: object) -> "Dnf":
        """From a list of terms in JSON form, a single term, or another `Dnf`."""
        return cls(language, map(language.hypothesis, cls.terms_given(data)))

    @staticmethod
    def terms_given(data: object) -> list[object]:
        terms = data.terms if isinstance(data, Dnf) else data
        if terms is None or isinstance(terms, dict | Hypothesis):
            terms = [terms]
        if not isinstance(terms, list | tuple):
            raise InputError(f"{mention(data)} is not a list of terms")
        return list(terms)

    def coverage(self, points: Ints) -> Bools:
        covered = np.zeros(len(points), np.bool_)
        for term in self.terms:
            covered |= term.coverage(points)
        return covered

    def covers(self, row: Row) -> bool:
        needed = {at for term in self.terms for at in term.constraints}
        points = self.language.encode(row, needed)
        return any(term.accepts(points) for term in self.terms)

    def to_json(self) -> list[dict[str, Any] | None]:
        return [term.to_json() for term in self.terms]

    def to_sympy(self) -> Any:
        from sympy import Or

        return Or(*(term.to_sympy() for term in self.terms))

    def show(self, named: bool = False) -> str:
        return " ∨ ".join(term.show(named) for term in self.terms) or "∅"

    def __repr__(self) -> str:
        return self.show()
