"""The solver's answers about k-term DNF: k copies of the encoding of a conjunction."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count, product

import numpy as np

from csp_vs.errors import InputError
from csp_vs.model.cnf import Cnf
from csp_vs.model.dnf import Dnf
from csp_vs.model.problem import Problem, require_problem
from csp_vs.oracle.encoding import Term
from csp_vs.oracle.extremes import maximal_models
from csp_vs.oracle.instances import Witnesses
from csp_vs.oracle.solver import Solver, choose_solver
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.limits import require_at_most

#: Each term is a copy of the encoding, and each instance listed is a gate over all the terms.
MAX_TERMS = 1000
MAX_INSTANCES = 4096
#: Each cell is a SAT literal in every term, and Python's lists of more would take gigabytes.
_SAT_LITERALS = 100_000_000
#: Finding incompatible rows is quadratic, and only speeds the solver, so a sample will do.
_SAMPLED_ROWS = 400


class DnfOracle:
    def __init__(
        self, problem: Problem, terms: int | None = None, solver: str | None = None
    ) -> None:
        require_problem(problem)
        k = problem.terms if terms is None else terms
        if not isinstance(k, int) or k < 1:
            raise InputError("DnfOracle needs a number of terms, from 1")
        require_at_most(k, MAX_TERMS, "terms")
        require_at_most(k * problem.points.size, _SAT_LITERALS, "terms × cells to encode")
        self._problem, self._name = problem, choose_solver(solver or "cadical195")
        # Left to us, listing goes to the default solver, which is quickest at many easy calls.
        self._chosen = solver
        self.cnf = Cnf()
        self.terms = [Term(self.cnf, problem.language) for _ in range(k)]
        for term in self.terms:
            self.cnf.clauses += term.rejecting(np.unique(problem.negatives, axis=0))
        self._assign_positives()

    def _assign_positives(self) -> None:
        """Each positive row is given to a term that covers it, in one of the k! ways only.

        Rows that no term can share take the first terms. Each later term gets its first row
        after the term before it does. Any DNF can be reordered to fit, so no concept is lost.
        """
        cnf, rows = self.cnf, np.unique(self._problem.positives, axis=0)
        apart = _incompatible(self._problem, rows)
        for term, row in zip(self.terms, apart):
            cnf.clauses += [[sat_literal] for sat_literal in term.covering(rows[row])]
        free = range(len(apart) + 1, len(self.terms))
        opened: dict[int, list[int]] = {index: [] for index in free}
        for row in sorted(set(range(len(rows))) - set(apart[: len(self.terms)])):
            check_time()
            given = [cnf.new() for _ in self.terms]
            cnf.add(*given)
            for term, is_given in zip(self.terms, given):
                cnf.clauses += [
                    [-is_given, sat_literal] for sat_literal in term.covering(rows[row])
                ]
            for index in free:
                cnf.add(-given[index], *opened[index])
                opened[index] = [cnf.any_of([*opened[index], given[index - 1]])]

    @cached_property
    def _witnesses(self) -> Witnesses:
        return Witnesses(self.cnf, self.terms, self._name)

    def hypothesis(self) -> Dnf | None:
        """A consistent DNF, if there is one."""
        return self._witnesses.hypothesis() if self._witnesses.solver.solve() else None

    def is_empty(self) -> bool:
        return not self._witnesses.solver.solve()

    def find(self, instance: Ints, covers: bool) -> Dnf | None:
        return self._witnesses.find(instance, covers)

    def is_only(self, hypothesis: Dnf) -> bool:
        """Whether every consistent DNF means the same as this one."""
        anything = [range(size) for size in self._problem.dnf_domain_sizes()]
        return not any(self._witnesses.find_among(anything, c, hypothesis) for c in (True, False))

    def consistent(self, hypothesis: object) -> bool:
        """Whether the concept is in the space, however many terms this spelling of it has."""
        language = self._problem.language.able_to_say(*Dnf.terms_given(hypothesis))
        problem, dnf = self._problem.over(language), Dnf.parse(language, hypothesis)
        if problem.first_error(dnf) is not None:
            return False
        # Learn the concept with k terms, from each instance on which a guess differs from it.
        while len(dnf.terms) > len(self.terms):
            check_time()
            guess = DnfOracle(problem, len(self.terms), self._name).hypothesis()
            if guess is None:
                return False
            found = (self._only_in(problem, dnf, guess), self._only_in(problem, guess, dnf))
            differing = np.array([instance for instance in found if instance is not None])
            if not len(differing):
                break
            problem = problem.with_points(differing, dnf.coverage(differing))
        return True

    def more_general(self, a: object, b: object) -> bool:
        """By meaning: no instance is covered by b and not by a, however the two are spelt."""
        return self._only_in(self._problem, b, a) is None

    def _only_in(self, problem: Problem, covering: object, other: object) -> list[int] | None:
        """An instance that the first DNF covers and the other does not, if there is one."""
        language, cnf = problem.language, Cnf()
        instance = [[cnf.new() for _ in range(size)] for size in problem.dnf_domain_sizes()]
        false = cnf.new()
        cnf.add(-false)
        for points in instance:
            cnf.add(*points)
            cnf.two_imply(points, false)

        def covered(dnf: object) -> int:
            terms = [false]
            for term in Dnf.parse(language, dnf).terms:
                tests = [
                    cnf.any_of([v for p, v in enumerate(instance[at]) if constraint >> p & 1])
                    for at, constraint in term.constraints.items()
                ]
                terms.append(cnf.all_of(tests))
            return cnf.any_of(terms)

        counterexample = [covered(covering), -covered(other)]
        with Solver(cnf.clauses, self._name) as solver:
            if not solver.solve(counterexample):
                return None
            true = solver.true_variables()
        return [next(p for p, v in enumerate(points) if v in true) for points in instance]

    @cached_property
    def instances(self) -> Ints:
        """Every instance, if there are few enough to tell concepts apart by."""
        sizes = self._problem.dnf_domain_sizes()
        require_at_most(int(np.prod(sizes, dtype=object)), MAX_INSTANCES, "instances to list")
        return np.array(list(product(*map(range, sizes))), np.int64)

    @cached_property
    def _concepts(self) -> tuple[Cnf, list[int]]:
        """The formula, with a SAT literal for each instance that says whether it is covered."""
        cnf = Cnf(self.cnf.variables, list(self.cnf.clauses))
        covered = [
            cnf.any_of([cnf.all_of(term.covering(instance)) for term in self.terms])
            for instance in self.instances
        ]
        return cnf, covered

    def members(self) -> Iterator[Dnf]:
        """One spelling of each consistent concept."""
        cnf, covered = self._concepts
        with Solver(cnf.clauses, self._chosen) as solver:
            while solver.solve():
                true = solver.true_variables()
                yield self._decode(true)
                solver.add([-abs(c) if abs(c) in true else abs(c) for c in covered])

    def S(self) -> list[Dnf]:
        return self._extremes([-sat_literal for sat_literal in self._concepts[1]])

    def G(self) -> list[Dnf]:
        return self._extremes(self._concepts[1])

    def _extremes(self, wanted: Sequence[int]) -> list[Dnf]:
        return list(map(self._decode, maximal_models(self._concepts[0], wanted, self._name)))

    def _decode(self, true: set[int]) -> Dnf:
        return Dnf(self._problem.language, (term.decode(true) for term in self.terms))


def _incompatible(problem: Problem, rows: Ints) -> list[int]:
    """Many positive rows of which no two fit one term: any that covers both covers a negative."""
    empty, negatives = problem.language.empty, problem.negatives
    candidates = range(0, len(rows), len(rows) // _SAMPLED_ROWS + 1)
    apart: list[int] = []
    for row in candidates:
        check_time()
        alone = empty.joined(rows[row])
        if all(alone.joined(rows[other]).coverage(negatives).any() for other in apart):
            apart.append(row)
    return apart


def fewest_terms(problem: Problem, solver: str | None = None) -> DnfOracle | None:
    """The oracle for the least k that fits, every smaller k being refuted. None if no k does."""
    if not _admits_some_dnf(problem, solver):
        return None
    oracles = (DnfOracle(problem, k, solver) for k in count(1))
    return next(oracle for oracle in oracles if not oracle.is_empty())


def _admits_some_dnf(problem: Problem, name: str | None) -> bool:
    """Whether each positive row has a term of its own that covers no negative."""
    cnf = Cnf()
    term = Term(cnf, problem.language)
    with Solver([*cnf.clauses, *term.rejecting(problem.negatives)], name) as solver:
        return all(solver.solve(term.covering(row)) for row in problem.positives)
