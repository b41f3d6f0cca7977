"""The best members of G and the smallest covers agree with brute force."""

from itertools import combinations
from random import Random

import numpy as np
import pytest
from reference import KINDS, canonical, covers, same, tolerant_case

import csp_vs
from csp_vs.errors import InputError, Undecided
from csp_vs.induction import covering, smallest_model, top_rules
from csp_vs.model.rules import Examples
from csp_vs.model.tolerance import Tolerance


def examples_of(problem):
    return Examples(problem.language, problem.points, problem.labels.astype(int), ("no", "yes"))


def cases(seed, count):
    random = Random(seed)
    for _ in range(count):
        case = tolerant_case(random, random.choice([KINDS, *((kind,) for kind in KINDS)]))
        yield case, examples_of(case.problem()), Tolerance(*case.thresholds)


def test_top_rules():
    with_choice = 0
    for case, examples, tolerance in cases(1, 100):
        every = top_rules(examples, 0, 1, tolerance).model.rules
        assert same([rule.hypothesis for rule in every], case.jsons(case.G)), case
        for rule in every:
            assert (rule.positives, rule.negatives) == case.covered(case.parse(rule.hypothesis))
        order = [(-rule.positives, len(rule.hypothesis.constraints)) for rule in every]
        assert order == sorted(order)
        for k in (1, 2, 3):
            assert top_rules(examples, k, 1, tolerance).model.rules == every[:k], case
        with_choice += len(every) > 2
    assert with_choice > 5


def least_cost(case, measure):
    """Tries every set of members of G. Also gives the positive rows that none covers."""
    positives = {at for at, label in enumerate(case.labels) if label}
    rows = {h: {at for at in positives if covers(h, case.rows[at])} for h in case.G}
    coverable = set().union(*rows.values())
    costs = [
        size if measure == "rules" else sum(len(case.json(h)) for h in chosen)
        for size in range(len(coverable) + 1)
        for chosen in combinations(case.G, size)
        if set().union(*map(rows.get, chosen)) == coverable
    ]
    return min(costs), sorted(positives - coverable)


def cost(found, measure):
    sizes = [len(rule.hypothesis.constraints) for rule in found.model.rules]
    return len(sizes) if measure == "rules" else sum(sizes)


@pytest.mark.parametrize("measure", ["rules", "constraints"])
@pytest.mark.parametrize("listed_at_once", [0, 1000])
def test_smallest_covers(measure, listed_at_once, monkeypatch):
    monkeypatch.setattr(covering, "_LISTED_AT_ONCE", listed_at_once)
    several = 0
    for case, examples, tolerance in cases(2, 200):
        if len(case.G) > 12:
            continue
        found = smallest_model(examples, measure, 1, tolerance)
        assert found.optimal
        assert (cost(found, measure), list(found.uncovered)) == least_cost(case, measure), case
        members = {canonical(rule.hypothesis) for rule in found.model.rules}
        assert members <= set(map(canonical, case.jsons(case.G))), case
        several += len(members) > 1
    assert several > 10


def random_examples(seed, rows, width, kind="value"):
    random = np.random.default_rng(seed)
    cells = random.choice(list("abc"), (rows, width + 1)).tolist()
    table = [{f"x{at}": cell for at, cell in enumerate(row)} for row in cells]
    return examples_of(csp_vs.read(table, kind=kind, positive="a"))


@pytest.mark.parametrize("measure", ["rules", "constraints"])
@pytest.mark.parametrize("kind", ["value", "set"])
def test_a_proof_by_rising_size_gives_the_same_minimum(measure, kind, monkeypatch):
    tables = [random_examples(seed, 12, 5, kind) for seed in range(25)]
    whole = [cost(smallest_model(examples, measure, 1), measure) for examples in tables]
    monkeypatch.setattr(covering, "_LISTED_AT_ONCE", 0)
    assert [cost(smallest_model(examples, measure, 1), measure) for examples in tables] == whole


def test_a_cover_is_in_hand_when_time_runs_out(monkeypatch):
    def out_of_time(*_):
        raise Undecided("the time ran out")

    monkeypatch.setattr(covering, "cheapest_cover", out_of_time)
    examples = random_examples(0, 40, 8)
    found = smallest_model(examples, "rules")
    assert not found.optimal and not found.uncovered
    assert (found.model.predict(examples.points) == examples.labels).all()


def test_bad_requests():
    examples = random_examples(0, 10, 2)
    with pytest.raises(InputError, match="top must be"):
        top_rules(examples, -1)
    with pytest.raises(InputError, match="rules or constraints"):
        smallest_model(examples, "terms")


@pytest.mark.parametrize(
    ("name", "label", "rules", "uncovered"),
    [
        ("mushroom", "p", 6, 0),
        ("mushroom", "e", 5, 0),
        ("tic-tac-toe", "positive", 8, 0),
        ("soybean", "brown-spot", 9, 0),
        # For each of three rows, some democrat agrees with every vote that is not missing.
        ("vote", "republican", 10, 3),
    ],
)
def test_known_minima(shared, name, label, rules, uncovered):
    problem = csp_vs.read(shared / "data" / f"{name}.arff", positive=label)
    found = smallest_model(examples_of(problem), "rules", 1)
    assert (len(found.model.rules), len(found.uncovered), found.optimal) == (rules, uncovered, True)


def test_mushrooms_with_sets_need_fewer_than_the_published_7_constraints(shared):
    problem = csp_vs.read(shared / "data" / "mushroom.arff", positive="p", kind="set")
    found = smallest_model(examples_of(problem), "constraints", 1)
    assert (cost(found, "constraints"), found.optimal) == (6, True)
    assert ((found.model.first_rule(problem.points) >= 0) == problem.labels).all()
