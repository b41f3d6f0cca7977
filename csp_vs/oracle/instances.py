"""Three-valued answers from a solver, for languages in which S and G are out of reach."""

from collections.abc import Sequence

from csp_vs.model.bits import Ints
from csp_vs.model.cnf import Cnf
from csp_vs.model.dnf import Dnf
from csp_vs.oracle.encoding import Term
from csp_vs.oracle.solver import Solver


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
        query = Cnf(self._variables)
        active = query.new()
        choices = []
        for attribute, point in zip(self._language, instance.tolist()):
            points = range(attribute.size) if point == attribute.size else [point]
            choices.append({p: active if len(points) == 1 else query.new() for p in points})
            query.add(-active, *choices[-1].values())
        verdicts = []
        for term in self._terms:
            # Asking this of every chosen point at once is harmless: one point each is a choice.
            outcome = [query.new() for _ in choices]
            for own, chosen, holds in zip(term.accepts, choices, outcome):
                for point, is_chosen in chosen.items():
                    query.add(-holds, -is_chosen, own[point] if covers else -own[point])
            verdicts.append(query.all_of(outcome) if covers else query.any_of(outcome))
        for clause in [verdicts] if covers else [[verdict] for verdict in verdicts]:
            query.add(-active, *clause)
        self.solver.add_all(query.clauses)
        found = self.hypothesis() if self.solver.solve([active]) else None
        self.solver.add([-active])
        self._variables = query.variables
        return found
