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
            while True:
                true = solver.true_variables()
                holds = [(abs(sat_literal) in true) == (sat_literal > 0) for sat_literal in wanted]
                solver.add([sat_literal for sat_literal, held in zip(wanted, holds) if not held])
                if not solver.solve(
                    [sat_literal for sat_literal, held in zip(wanted, holds) if held]
                ):
                    break
            yield true
