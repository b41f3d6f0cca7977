"""The models of a formula that make a maximal set of given SAT literals true."""

from collections.abc import Iterator, Sequence

from csp_vs.model.cnf import Cnf
from csp_vs.oracle.solver import Solver


def maximal_models(cnf: Cnf, wanted: Sequence[int], name: str) -> Iterator[set[int]]:
    """One model, as its true variables, for each maximal set.

    Every model met is blocked together with all below it, which also forces the next one up.
    """
    with Solver(cnf.clauses, name) as solver:
        while solver.solve():
            can_grow = True
            while can_grow:
                true = solver.true_variables()
                held, lacking = list[int](), list[int]()
                for sat_literal in wanted:
                    holds = (abs(sat_literal) in true) == (sat_literal > 0)
                    (held if holds else lacking).append(sat_literal)
                solver.add(lacking)
                can_grow = solver.solve(held)
            yield true
