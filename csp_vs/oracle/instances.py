"""Three-valued answers from a solver, for languages in which S and G are out of reach."""

from collections.abc import Sequence

from csp_vs.model.cnf import Cnf
from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.oracle.encoding import Term
from csp_vs.oracle.solver import Solver
from csp_vs.runtime.bits import Ints

#: For each attribute, a SAT literal for each of the points that the instance may have.
_ByPoint = list[dict[int, int]]


class Witnesses:
    """Finds models of a formula whose terms do, or do not, cover an instance."""

    def __init__(self, cnf: Cnf, terms: Sequence[Term], name: str | None) -> None:
        self._terms, self._language = terms, terms[0].language
        self._variables = cnf.variables
        self.solver = Solver(cnf.clauses, name)

    def hypothesis(self) -> Dnf:
        """The one in the solver's latest model."""
        true = self.solver.true_variables()
        return Dnf(self._language, (term.decode(true) for term in self._terms))

    def find(self, instance: Ints, covers: bool) -> Dnf | None:
        """A hypothesis that covers, or rejects, some way of filling the missing cells."""
        pairs = zip(self._language, instance.tolist())
        return self.find_among([range(a.size) if p == a.size else [p] for a, p in pairs], covers)

    def find_among(
        self, options: Sequence[Sequence[int]], covers: bool, unlike: Dnf | None = None
    ) -> Dnf | None:
        """The same for an instance with any of these points, on which `unlike` disagrees."""
        query = Cnf(self._variables)
        # The query's clauses bind only while this is assumed, so the solver can be used again.
        active = query.new()
        choices = [{p: active if len(own) == 1 else query.new() for p in own} for own in options]
        for chosen in choices:
            query.add(-active, *chosen.values())

        own = [
            [{p: accepts[p] for p in chosen} for accepts, chosen in zip(term.accepts, choices)]
            for term in self._terms
        ]
        _require(query, active, choices, own, covers)
        if unlike is not None:
            fixed = [_constant_term(term, choices, true=active) for term in unlike.terms]
            _require(query, active, choices, fixed, not covers)
        self.solver.add_all(query.clauses)
        self._variables = query.variables
        found = self.hypothesis() if self.solver.solve([active]) else None
        self.solver.add([-active])
        return found


def _constant_term(term: Hypothesis, choices: _ByPoint, true: int) -> _ByPoint:
    """Whether a known term accepts each point, as the SAT literal `true` or its negation."""
    return [
        {point: true if term.constraint(at) >> point & 1 else -true for point in chosen}
        for at, chosen in enumerate(choices)
    ]


def _require(
    query: Cnf, active: int, choices: _ByPoint, terms: Sequence[_ByPoint], covers: bool
) -> None:
    """While `active`, some term covers the chosen instance or, if not `covers`, each rejects it.

    A term's SAT literals say that it accepts a point. What is asked of an attribute is asked of
    all its chosen points, so any one will do.
    """
    verdicts, sign = [], 1 if covers else -1
    for term in terms:
        outcome = [query.new() for _ in choices]
        for accepts, chosen, holds in zip(term, choices, outcome):
            for point, is_chosen in chosen.items():
                query.add(-holds, -is_chosen, sign * accepts[point])
        verdicts.append(query.all_of(outcome) if covers else query.any_of(outcome))
    if covers:
        query.add(-active, *verdicts)
    else:
        for verdict in verdicts:
            query.add(-active, verdict)
