"""The formula of one part of G: the plain one against brute force, the fast one against it."""

from itertools import combinations
from random import Random

import numpy as np
import pytest
from reference import KINDS, random_case

import csp_vs
from csp_vs.api.own_claim import learned_claim
from csp_vs.checker import fast_formula, plain_formula
from csp_vs.checker.inspection import Inspection
from csp_vs.checker.matrix import RejectionMatrix
from csp_vs.checker.members import flawed, repeats
from csp_vs.checker.partition import Cube, Part
from csp_vs.experiments import generators
from csp_vs.model.cnf import Cnf
from csp_vs.oracle.solver import SOLVERS, Solver
from csp_vs.prover import proof
from csp_vs.runtime import bits

EACH_KIND = pytest.mark.parametrize("kinds", [*((kind,) for kind in KINDS), KINDS], ids="+".join)


def G_goals(problem):
    return [goal for goal in Inspection(problem, learned_claim(problem)).goals() if goal.in_parts]


def has_model(formula, assumptions=()):
    with Solver(formula.clauses) as solver:
        return solver.solve(assumptions)


def cube_around(member, random, share=0.4):
    fixed = [x for x in range(len(member)) if random.random() < share]
    return Cube(tuple(x for x in fixed if member[x]), tuple(x for x in fixed if not member[x]))


def part_of(cube, members, size):
    flags = bits.unpack(members, size)
    inside = flags[:, list(cube.present)].all(axis=1) & ~flags[:, list(cube.absent)].any(axis=1)
    return Part(cube, members[inside])


def assert_each_member_is_a_model(goal, random, most=20):
    matrix, members = goal.encoding.matrix, goal.whole.members
    size = matrix.literal_count
    for at in random.sample(range(len(members)), min(most, len(members))):
        member = bits.unpack(members[at : at + 1], size)[0].tolist()
        cube = cube_around(member, random, random.random())
        part = part_of(cube, np.delete(members, at, axis=0), size)
        signs = np.where(member, 1, -1)
        plain = plain_formula.unclaimed_in(matrix, part)
        assert has_model(plain, (signs * np.arange(1, size + 1)).tolist())
        own_size = len(set(matrix.attribute[member].tolist()))
        for cap in (None, own_size, own_size - 1):
            has = fast_formula.sat_literals(fast_formula.residue_within(matrix, part, cap))
            fast = fast_formula.unclaimed_in(matrix, part, cap)
            assert has_model(fast, (signs * has).tolist()) == (cap != own_size - 1)


@EACH_KIND
def test_each_unclaimed_member_is_a_model_of_every_cube_that_holds_it(kinds, both_ways):
    """Whatever the splits. A cube may name a literal far looser than the member's own."""
    random = Random(6)
    for _ in range(60):
        for goal in G_goals(random_case(random, kinds, noise=0).problem()):
            assert_each_member_is_a_model(goal, random)


@pytest.mark.parametrize("positives", [0, 1])
@pytest.mark.parametrize("kind", ["value", "set", "tree", "interval"])
def test_the_same_on_deeper_problems(kind, positives, write):
    made = generators.random(
        5 + 7 * (kind == "value"), 12 - 5 * (not positives), 5, kind, positives
    )
    for goal in G_goals(csp_vs.read(write(made.data), **made.options)):
        assert_each_member_is_a_model(goal, Random(1), most=60)


@EACH_KIND
def test_the_fast_formula_has_a_model_exactly_when_the_plain_one_has(kinds, both_ways):
    random, answers = Random(8), []
    for _ in range(60):
        for goal in G_goals(random_case(random, kinds, noise=0).problem()):
            matrix, members = goal.encoding.matrix, goal.whole.members
            part = Part(Cube(), members[[random.random() < 0.7 for _ in members]])
            for literal in random.sample(range(matrix.literal_count), matrix.literal_count):
                answers.append(has_model(plain_formula.unclaimed_in(matrix, part)))
                assert has_model(fast_formula.unclaimed_in(matrix, part)) == answers[-1]
                part = random.choice(part.halves(literal))
    assert 10 < sum(answers) < len(answers) - 10


def test_splitting_twice_on_a_literal_uses_up_no_more_of_the_cap(hypergraph):
    (goal,) = G_goals(csp_vs.read(hypergraph([[1], [2], [3]])))
    unclaimed = Part(Cube(present=(0, 0)), goal.whole.members[:0])
    assert has_model(fast_formula.unclaimed_in(goal.encoding.matrix, unclaimed, cap=3))


@pytest.mark.parametrize("size", [5, 64, 65, 200])
def test_halves_keep_each_member_once_and_in_order(size, both_ways):
    flags = np.random.default_rng(size).random((40, size)) < 0.5
    having, lacking = Part(Cube(), bits.pack(flags)).halves(size - 1)[0].halves(0)
    assert having.members.tolist() == bits.pack(flags[flags[:, -1] & flags[:, 0]]).tolist()
    assert lacking.members.tolist() == bits.pack(flags[flags[:, -1] & ~flags[:, 0]]).tolist()


@pytest.mark.parametrize("rows", [1, 63, 512, 513, 1100])
def test_flawed_members_are_those_that_are_no_minimal_hitting_set(rows, both_ways):
    flags = np.random.default_rng(rows).random((rows, 8)) < 0.9
    numbers, none = np.arange(8), np.zeros((0, 4), np.int64)
    matrix = RejectionMatrix(numbers, 0 * numbers, np.full(8, -1), bits.pack(flags), none)
    sets = [list(chosen) for size in range(6) for chosen in combinations(range(8), size)]
    hitting = {tuple(chosen) for chosen in sets if flags[:, chosen].any(axis=1).all()}
    minimal = [
        tuple(s) in hitting and hitting.isdisjoint(combinations(s, len(s) - 1)) if s else False
        for s in sets
    ]
    members = bits.from_masks([sum(1 << x for x in chosen) for chosen in sets], 8)
    assert (~flawed(matrix, members)).tolist() == minimal and any(minimal)
    assert repeats(members) == [] and repeats(members[[3, 5, 3, 6, 5]]) == [2, 4]


def test_a_member_is_flawed_if_a_looser_literal_of_its_chain_would_do(both_ways):
    """Literal 1 is tighter than 0. The one row that tells them apart is also rejected by 2."""
    rows, none = bits.from_masks([0b011, 0b110, 0b100], 3), np.zeros((0, 4), np.int64)
    matrix = RejectionMatrix(*np.array([[0, 0, 1], [0, 1, 0], [-1, 0, -1]]), rows, none)
    assert flawed(matrix, bits.from_masks([0b111, 0b101], 3)).tolist() == [True, False]


@pytest.mark.parametrize("name", SOLVERS)
def test_loading_a_formula_whole_is_adding_its_clauses(name):
    random = Random(3)
    for _ in range(60):
        sizes = random.choices(range(5), [1, 10, 60, 60, 10], k=random.randint(0, 25))
        clauses = [[random.choice([-1, 1]) * random.randint(1, 7) for _ in range(n)] for n in sizes]
        cnf = Cnf(7, clauses)
        with Solver(name=name) as solver:
            solver.load(cnf.flat())
            assert solver.solve() == has_model(cnf)


def test_a_part_that_outlasts_the_solver_is_split_again(hypergraph, monkeypatch):
    random = Random(4)
    problem = csp_vs.read(hypergraph([random.sample(range(1, 13), 3) for _ in range(12)]))
    monkeypatch.setattr(proof, "_CONFLICTS_PER_MEMBER", 0)
    claim = learned_claim(problem)
    assert proof.prove(Inspection(problem, claim), "minisat22") == []
    (G,) = claim.factors
    for gone in range(len(G)):
        spoilt = type(claim)(claim.language, claim.S, [G.select(np.arange(len(G)) != gone)])
        (fault,) = proof.prove(Inspection(problem, spoilt), "minisat22")
        assert fault.hypothesis == G[gone]
