"""Learner, oracle and brute force agree."""

from random import Random

import pytest
from reference import KINDS, at_least, random_case, same

import csp_vs

MIXES = [(kind,) for kind in KINDS] + [KINDS]


def cases(seed, count, kinds=KINDS):
    random = Random(seed)
    return (random_case(random, kinds) for _ in range(count))


@pytest.mark.parametrize("kinds", MIXES, ids="+".join)
def test_boundaries_status_and_counts(kinds, both_ways):
    for case in cases(1, 150, kinds):
        space = csp_vs.learn(case.problem())
        assert same(space.S, case.jsons(case.S)), case
        assert same(space.G, case.jsons(case.G)), case
        assert space.status == case.status, case
        assert space.count() == len(case.members), case
        assert space.G.count() == len(case.G), case
        assert space.hypothesis_count() == len(case.hypotheses), case


def test_row_order_never_changes_the_result():
    random = Random(2)
    for case in cases(2, 100):
        shuffled = case.select(random.sample(range(len(case.rows)), len(case.rows)))
        assert list(csp_vs.learn(case.problem()).G) == list(csp_vs.learn(shuffled.problem()).G)


@pytest.mark.parametrize("kinds", MIXES, ids="+".join)
def test_every_step_of_candidate_elimination(kinds):
    for case in cases(3, 50, kinds):
        collapsed_at = None
        for row, boundaries in enumerate(csp_vs.candidate_elimination(case.problem()), 1):
            prefix = case.select(range(row))
            assert same(boundaries.S, case.jsons(prefix.S)), (case, row)
            assert same(boundaries.G, case.jsons(prefix.G)), (case, row)
            collapsed_at = collapsed_at or (None if prefix.members else row)
        assert csp_vs.learn(case.problem()).collapsed_at == collapsed_at


def test_find_s_and_the_listed_space():
    for case in cases(4, 100):
        problem = case.problem()
        assert same(csp_vs.list_then_eliminate(problem), case.jsons(case.members))
        assert same(csp_vs.learn(problem).members(), case.jsons(case.members))
        positives = case.select([at for at, label in enumerate(case.labels) if label])
        assert same([csp_vs.find_s(problem)], case.jsons(positives.S))


def test_max_literals_gives_exactly_the_short_members(both_ways):
    for case in cases(5, 150):
        G = csp_vs.learn(case.problem()).G
        for most in range(4):
            short = [member for member in case.jsons(case.G) if len(member or {}) <= most]
            assert same(G.at_most(most), short), (case, most)
            assert G.at_most(most).omits_members() == (len(short) < len(case.G))


@pytest.mark.parametrize("solver", ["minisat22", "glucose4", "cadical195"])
def test_the_oracle_on_its_own(solver):
    random = Random(6)
    for case in cases(6, 60):
        problem = case.problem()
        oracle = csp_vs.Oracle(problem, solver)
        assert oracle.is_empty() == (not case.members)
        assert same(oracle.members(), case.jsons(case.members)), case
        assert same(oracle.S(), case.jsons(case.S)), case
        assert same(oracle.G(), case.jsons(case.G)), case
        for _ in range(8):
            a, b = random.choice(case.hypotheses), random.choice(case.hypotheses)
            assert oracle.consistent(case.json(a)) == (a in case.members)
            assert oracle.more_general(case.json(a), case.json(b)) == at_least(a, b)
            first, second = map(problem.language.hypothesis, case.jsons([a, b]))
            assert (first >= second, second <= first) == (at_least(a, b),) * 2


@pytest.mark.parametrize("name", ["kissat404", "maplechrono", "nonesuch"])
def test_an_unfit_solver_is_refused(name):
    with pytest.raises(csp_vs.Unsupported, match=name):
        csp_vs.Oracle(next(cases(7, 1)).problem(), name)


def test_hypotheses_may_name_values_never_seen():
    problem = csp_vs.read(
        [{"x": 2, "c": "a", "y": "yes"}, {"x": 9, "c": "a", "y": "no"}], kind="interval"
    )
    oracle, space = csp_vs.Oracle(problem), csp_vs.learn(problem)
    for hypothesis, fits in (
        ({"x": {"lt": 5.5}}, True),
        ({"x": {"lt": 12}}, False),
        ({"c": "z"}, False),
    ):
        assert oracle.consistent(hypothesis) == (hypothesis in space) == fits
    assert oracle.more_general({"x": {"lt": 6}}, {"x": {"le": 5}})
    (before,) = space.G
    (after,) = space.add([7, "a"], False).G
    assert before > after and not after >= before
