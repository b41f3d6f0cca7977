"""A claim that lacks members is refuted without the solver, and told how many it lacks."""

from itertools import product
from random import Random

import pytest
from reference import KINDS, minimal_hitting_sets, random_case, tolerant_case

import csp_vs
from csp_vs.api import shortfall
from csp_vs.learner.general import GeneralBoundary
from csp_vs.prover import enumeration


@pytest.fixture
def no_solver(monkeypatch):
    monkeypatch.setattr(enumeration, "MAX_MEMBERS", -1)
    monkeypatch.setattr("csp_vs.api.examination.prove", lambda *_: pytest.fail("it was asked"))


def pairs(count):
    return [[2 * pair + 1, 2 * pair + 2] for pair in range(count)]


def factored(problem, factors):
    members = [[{str(vertex): 1 for vertex in member} for member in own] for own in factors]
    return {"S": list(csp_vs.learn(problem).S), "G_factors": members}


def test_the_count_is_that_of_brute_force(no_solver):
    random = Random(1)
    for number in range(150):
        case = tolerant_case(random, KINDS, 200) if number % 2 else random_case(random, noise=0)
        problem = case.problem()
        for side in "SG" if problem.is_tolerant else "G":
            true = getattr(case, side)
            if not true or None in true:
                continue
            listed = random.sample(true, random.randrange(len(true)))
            listed += random.sample(case.hypotheses, random.randrange(2))
            if lacking := set(true) - set(listed):
                claim = {"S": case.jsons(case.S), "G": case.jsons(case.G), side: case.jsons(listed)}
                verdict = csp_vs.verify(problem, claim)
                assert verdict.to_json()[f"{side}_missing"] == str(len(lacking)), (case, claim)
                found = {case.parse(f.hypothesis) for f in verdict.faults if f.kind == "missing"}
                assert found == lacking or (found < lacking and len(verdict.faults) == 20)


def test_the_count_for_any_product(no_solver, hypergraph):
    random, counted = Random(2), 0
    for _ in range(150):
        edges = pairs(3) + [random.sample(range(1, 7), 2)] * random.randrange(2)
        vertices = [1, 2, 3, 4, 5, 6] if random.random() < 0.6 else random.sample(range(1, 7), 6)
        left = random.sample([*product(vertices[:2], vertices[2:4])], random.randint(1, 4))
        right = [(vertex,) for vertex in random.sample(vertices[4:], random.randint(1, 2))]
        lacking = minimal_hitting_sets(edges) - {frozenset(a + b) for a in left for b in right}
        if lacking:
            problem = csp_vs.read(hypergraph(edges))
            verdict = csp_vs.verify(problem, factored(problem, [left, right]))
            assert verdict.to_json()["G_missing"] == str(len(lacking)), (edges, left, right)
            assert {f.vertices for f in verdict.faults if f.kind == "missing"} <= lacking
            counted += 1
    assert counted > 100


def test_half_of_two_to_the_hundred(no_solver, hypergraph):
    problem = csp_vs.read(hypergraph(pairs(100)))
    factors = [[[a], [b]] for a, b in pairs(100)]
    factors[70].pop()
    verdict = csp_vs.verify(problem, factored(problem, factors))
    assert f"{2**99:,} members of G are missing" in repr(verdict)
    assert all(fault.kind == "missing" and 142 in fault.vertices for fault in verdict.faults)


def test_a_product_with_an_entry_that_covers_no_positive_is_counted(no_solver, hypergraph):
    problem = csp_vs.read(hypergraph(pairs(100)))
    claim = factored(problem, [[[a], [b]] for a, b in pairs(100)])
    claim["G_factors"][70][1] = {"142": 0}
    assert csp_vs.verify(problem, claim).to_json()["G_missing"] == str(2**99)


def test_past_what_is_worth_listing_the_count_is_a_bound(no_solver, hypergraph, monkeypatch):
    monkeypatch.setattr(shortfall, "_SPARE_WORDS", 10)
    problem = csp_vs.read(hypergraph([[vertex, vertex + 1] for vertex in range(1, 30)]))
    data = csp_vs.verify(problem, [set(range(2, 31, 2))]).to_json()
    assert "G_missing" not in data and 20 < int(data["G_missing_at_least"]) < 40


def test_a_wrong_learner_cannot_refute_a_right_claim(hypergraph, monkeypatch):
    problem, honest = csp_vs.read(hypergraph([[1, 2], [2, 3]])), GeneralBoundary.leading_factors

    def with_every_vertex(G, most):
        (listed,) = honest(G, most)
        listed.words[0] = 0b111
        return [listed]

    monkeypatch.setattr(GeneralBoundary, "leading_factors", with_every_vertex)
    assert csp_vs.verify(problem, [{2}, {1, 3}]).verdict == "verified"
