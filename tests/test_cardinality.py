"""Cardinality constraints, and the oracle that puts thresholds to the solver with them."""

from itertools import product
from random import Random

import pytest
from reference import same, tolerant_case

from csp_vs.model.cardinality import at_least, at_most
from csp_vs.model.cnf import Cnf
from csp_vs.oracle.conjunctions import Oracle
from csp_vs.oracle.encoding import encode
from csp_vs.oracle.solver import Solver


def models(cnf):
    """Each model of all the variables, helpers included."""
    variables = range(1, cnf.variables + 1)
    with Solver(cnf.clauses) as solver:
        while solver.solve():
            true = solver.true_variables()
            yield true
            solver.add([-v if v in true else v for v in variables])


@pytest.mark.parametrize("size", range(8))
def test_each_assignment_within_the_bound_is_one_model(size):
    random = Random(size)
    for weights in ([1] * size, [random.randint(1, 4) for _ in range(size)]):
        inputs = list(enumerate(weights, 1))
        sums = [sum(chosen) for chosen in product(*([0, weight] for weight in weights))]
        for bound in range(-1, sum(weights) + 2):
            for require, holds in ((at_least, bound.__le__), (at_most, bound.__ge__)):
                cnf = Cnf(size)
                require(cnf, inputs, bound)
                found = [sum(w for v, w in inputs if v in true) for true in models(cnf)]
                assert sorted(found) == sorted(filter(holds, sums))


@pytest.mark.parametrize("seed", range(4))
def test_the_oracle_agrees_with_brute_force_on_thresholds(seed):
    random = Random(seed)
    for _ in range(25):
        case = tolerant_case(random, most_hypotheses=200)
        problem = case.problem()
        oracle = Oracle(problem)
        assert same(oracle.members(), case.jsons(case.members))
        assert same(oracle.S(), case.jsons(case.S))
        assert same(oracle.G(), case.jsons(case.G))
        assert len(list(models(encode(problem)[0]))) == len(case.members)
        for hypothesis in random.choices(case.hypotheses, k=5):
            assert oracle.consistent(case.json(hypothesis)) == case.fits(hypothesis)
