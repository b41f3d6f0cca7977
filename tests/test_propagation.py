"""The proof checker accepts real proofs, and nothing at all for a satisfiable formula."""

from itertools import product
from random import Random

import psutil
import pytest

from csp_vs.checker import propagation
from csp_vs.model.cnf import Cnf
from csp_vs.oracle.solver import SOLVERS, Solver


def refutes(variables, clauses, proof):
    return propagation.refutes(variables, Cnf(variables, clauses).flat(), proof.encode())


def clause(random, variables, size):
    """Repeats and tautologies are allowed, since a forger may use them."""
    return [random.choice([-1, 1]) * random.randint(1, variables) for _ in range(size)]


def line(literals, deleted=False):
    return "d " * deleted + " ".join(map(str, [*literals, 0]))


def satisfiable(variables, clauses):
    models = product(*((v, -v) for v in range(1, variables + 1)))
    return any(all(set(model).intersection(own) for own in clauses) for model in models)


def tipped_over(random, variables, solver="glucose4"):
    """A formula that its last clause makes unsatisfiable, and a real proof of that."""
    clauses = []
    with Solver() as growing:
        while growing.solve():
            clauses.append(clause(random, variables, 3))
            growing.add(clauses[-1])
    with Solver(clauses, solver, proofs=True) as proving:
        assert not proving.solve()
        return clauses, proving.proof().decode()


@pytest.mark.parametrize("solver", [name for name, can in SOLVERS.items() if can.proofs])
def test_real_proofs_pass(solver, both_ways):
    random = Random(1)
    for variables in [3, 8, 20, 60] * 5:
        assert refutes(variables, *tipped_over(random, variables, solver))


def test_no_made_up_proof_passes_for_a_satisfiable_formula(both_ways):
    random = Random(2)
    for _ in range(120):
        variables = random.randint(2, 9)
        (*clauses, last), real = tipped_over(random, variables)
        assert satisfiable(variables, clauses)
        for _ in range(25):
            steps = real.splitlines()
            for _ in range(random.randint(0, 5)):
                at = random.randint(0, len(steps))
                steps[at : at + random.randint(0, 1)] = random.choice(
                    [
                        [],
                        [line(last)],
                        [line(random.choice(clauses), deleted=True)],
                        [line(clause(random, variables + 1, random.randint(0, 3)))],
                        [line(own, deleted=True) for own in clauses if len(set(own)) < 3],
                    ]
                )
            assert not refutes(variables, clauses, "\n".join([*steps, "0"])), (clauses, steps)


def follows_by_propagation(clauses, step):
    true = {-literal for literal in step}
    while not any(-literal in true for literal in true):
        left = [{x for x in own if -x not in true} for own in clauses if true.isdisjoint(own)]
        if set() in left:
            return True
        if not (units := {min(own) for own in left if len(own) == 1}):
            return False
        true |= units
    return True


def test_steps_pass_exactly_when_they_follow_by_propagation(both_ways, monkeypatch):
    random, outcomes = Random(3), set()
    for _ in range(300):
        clauses, real = tipped_over(random, 12)
        step = clause(random, 12, random.randint(1, 3))
        expected = follows_by_propagation(clauses, step)
        assert refutes(12, clauses, f"{line(step)}\n{real}") == expected
        outcomes.add(expected)
    assert outcomes == {True, False}


def test_a_deleted_clause_gives_no_licence():
    assert not refutes(2, [[1, 2], [-1]], "d 1 2 0\n-2 0\n0\n")


@pytest.mark.parametrize(
    "proof",
    ["", "1", "x 0", "1-2 0", "3 0\n0", "9" * 30 + " 0", "1.5 0", "1 -0 0", "- 1 0", "1 0 0x"],
)
def test_malformed_proofs_fail(proof):
    every_clause = [[1, 2], [1, -2], [-1, 2], [-1, -2]]
    assert refutes(2, every_clause, "1 0\n0\n")
    assert not refutes(2, every_clause, proof)


def test_solvers_that_write_proofs_give_their_memory_back():
    def prove(times):
        for _ in range(times):
            with Solver(proofs=True) as solver:
                solver.add_all([[1, 2], [1, -2], [-1, 2], [-1, -2]])
                assert not solver.solve()
        return psutil.Process().memory_info().rss

    before = prove(100)
    assert prove(3000) - before < 3000 * 2000
