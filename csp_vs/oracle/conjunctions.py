"""The solver's own answers about a version space of conjunctions."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from csp_vs.model.cnf import Cnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem, require_problem
from csp_vs.oracle.encoding import Term, encode
from csp_vs.oracle.extremes import maximal_models
from csp_vs.oracle.solver import Solver, choose_solver
from csp_vs.runtime.bits import Ints


class Oracle:
    """Hypotheses may be given as objects, in JSON form, or as lists of constraints."""

    def __init__(self, problem: Problem, solver: str | None = None) -> None:
        require_problem(problem)
        problem.require_conjunctive("Oracle, unlike DnfOracle,")
        self._problem = problem
        self._language, self._name = problem.language, choose_solver(solver)
        self.cnf, self.term = encode(problem)
        self._solver = Solver(self.cnf.clauses, self._name)

    def add(self, instance: Ints, positive: bool) -> None:
        """Take in one more encoded row. Later questions must keep to the values already known."""
        self._problem.require_plain("adding a row to an Oracle")
        units = [[sat_literal] for sat_literal in self.term.covering(instance)]
        clauses = units if positive else list(self.term.rejecting(instance[None]))
        self.cnf.clauses += clauses
        self._solver.add_all(clauses)

    def is_empty(self) -> bool:
        return not self._solver.solve()

    def _able_to_say(self, *hypotheses: object) -> "Oracle":
        """A value that no row has needs a variable of its own."""
        language = self._language.able_to_say(*hypotheses)
        return (
            self if language is self._language else Oracle(self._problem.over(language), self._name)
        )

    def consistent(self, hypothesis: object) -> bool:
        if (wider := self._able_to_say(hypothesis)) is not self:
            return wider.consistent(hypothesis)
        return self._solver.solve(self.term.exactly(self._language.hypothesis(hypothesis)))

    def some_member(self, instance: Ints, covers: bool) -> bool:
        """Whether some member covers an encoded instance or, if not `covers`, rejects it."""
        sat_literals = self.term.covering(instance)
        if covers:
            return self._solver.solve(sat_literals)
        return any(self._solver.solve([-sat_literal]) for sat_literal in sat_literals)

    def more_general(self, a: object, b: object) -> bool:
        """Whether a is at least as general as b: nothing is accepted by b and refused by a."""
        if (wider := self._able_to_say(a, b)) is not self:
            return wider.more_general(a, b)
        solver, first, second = self._order
        a, b = self._language.hypothesis(a), self._language.hypothesis(b)
        return not solver.solve(first.exactly(a) + second.exactly(b))

    @cached_property
    def _order(self) -> tuple[Solver, Term, Term]:
        cnf = Cnf()
        first, second = Term(cnf, self._language), Term(cnf, self._language)
        pairs = zip([-first.empty, *first.variables], [-second.empty, *second.variables])
        cnf.add(*(cnf.all_of([-in_first, in_second]) for in_first, in_second in list(pairs)))
        return Solver(cnf.clauses, self._name), first, second

    def members(self) -> Iterator[Hypothesis]:
        """The whole version space."""
        with Solver(self.cnf.clauses, self._name) as solver:
            while solver.solve():
                true = solver.true_variables()
                yield self.term.decode(true)
                solver.add(
                    [-v if v in true else v for v in (self.term.empty, *self.term.variables)]
                )

    def S(self) -> list[Hypothesis]:
        return list(self._extremes([self.term.empty, *(-v for v in self.term.variables)]))

    def G(self) -> list[Hypothesis]:
        return list(self.maximal())

    def maximal(self) -> Iterator[Hypothesis]:
        """G, one member at a time."""
        return self._extremes([-self.term.empty, *self.term.variables])

    def _extremes(self, wanted: Sequence[int]) -> Iterator[Hypothesis]:
        return map(self.term.decode, maximal_models(self.cnf, wanted, self._name))
