"""Three-valued answers from a solver, for languages in which S and G are out of reach."""

from collections.abc import Sequence

from csp_vs.model.cnf import Cnf
from csp_vs.model.dnf import Dnf
from csp_vs.oracle.encoding import Term
from csp_vs.oracle.solver import Solver
from csp_vs.runtime.bits import Ints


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
        active = query.new()
        choices = [{p: active if len(own) == 1 else query.new() for p in own} for own in options]
        for chosen in choices:
            query.add(-active, *chosen.values())

        def require(terms: Sequence[list[dict[int, int]]], covering: bool) -> None:
            """Each term has a SAT literal per option, which says that the term accepts it.

            What is asked of an attribute is asked of all its chosen points, so any one will do.
            """
            verdicts = []
            for term in terms:
                outcome = [query.new() for _ in choices]
                for accepts, chosen, holds in zip(term, choices, outcome):
                    for point, is_chosen in chosen.items():
                        query.add(
                            -holds, -is_chosen, accepts[point] if covering else -accepts[point]
                        )
                verdicts.append(query.all_of(outcome) if covering else query.any_of(outcome))
            for clause in [verdicts] if covering else [[verdict] for verdict in verdicts]:
                query.add(-active, *clause)

        require(
            [[{p: own[p] for p in c} for own, c in zip(t.accepts, choices)] for t in self._terms],
            covers,
        )
        if unlike is not None:
            fixed = [
                [
                    {p: active if t.constraint(at) >> p & 1 else -active for p in c}
                    for at, c in enumerate(choices)
                ]
                for t in unlike.terms
            ]
            require(fixed, not covers)
        self.solver.add_all(query.clauses)
        self._variables = query.variables
        found = self.hypothesis() if self.solver.solve([active]) else None
        self.solver.add([-active])
        return found
