"""Predictions, votes, questions, samples, explanations and set operations against brute force."""

from collections import Counter
from itertools import product
from random import Random

import pytest
from conftest import ENJOYSPORT, ENJOYSPORT_SCHEMA
from reference import MISSING, UNSEEN, canonical, covers, random_case, same

import csp_vs
from csp_vs.space import sampling


def cases(seed, count, collapsed=False, **shape):
    random = Random(seed)
    while count:
        case = random_case(random, **shape)
        if bool(case.members) != collapsed:
            count -= 1
            yield case


def some_instances(case, random, count=12):
    cells = [[*column.cells * 3, MISSING] for column in case.columns]
    return [tuple(map(random.choice, cells)) for _ in range(count)] + case.rows


def test_labels_votes_and_reasons(both_ways):
    random = Random(1)
    for case in cases(1, 120):
        space, rows = csp_vs.learn(case.problem()), some_instances(case, random)
        for row, answer in zip(rows, space.predict(rows, votes=True, reasons=True), strict=True):
            assert answer.label == case.label(row) == space.classify(row), (case, row)
            accepting = sum(covers(member, row) for member in case.members)
            votes = (None, None) if MISSING in row else (accepting, len(case.members) - accepting)
            assert (answer.votes_for, answer.votes_against) == votes, (case, row)
            if answer.label != "unknown":
                assert case.select([n - 1 for n in answer.rows]).label(row) == answer.label
            elif answer.accepted_by is not None:
                yes, no = case.parse(answer.accepted_by), case.parse(answer.rejected_by)
                assert yes in case.members and no in case.members
                assert case.label(row, [yes]) != "negative" and case.label(row, [no]) != "positive"
            else:
                assert not any(case.labels)


def test_a_collapsed_space_predicts_nothing():
    for case in cases(2, 10, collapsed=True):
        with pytest.raises(csp_vs.Collapsed):
            csp_vs.learn(case.problem()).classify(case.rows[0])


def test_predictions_that_allow_errors():
    random = Random(3)
    for case in [*cases(3, 30), *cases(3, 30, collapsed=True)]:
        errors, rows = random.randint(1, 2), some_instances(case, random, 6)
        members = [h for h in case.hypotheses if case.errors(h) <= errors]
        space = csp_vs.learn(case.problem())
        if members:
            found = [answer.label for answer in space.predict(rows, errors=errors)]
            assert found == [case.label(row, members) for row in rows], case
        else:
            with pytest.raises(csp_vs.Collapsed):
                space.predict(rows, errors=errors)


def test_the_question_is_the_most_even_split():
    random = Random(4)
    for case in cases(4, 200):
        size, space = len(case.members), csp_vs.learn(case.problem())
        pool = random.sample(case.instances, min(3, len(case.instances)))
        for rows, question in ((case.instances, space.ask()), (pool, space.ask(pool))):
            gap = min(abs(2 * sum(covers(h, row) for h in case.members) - size) for row in rows)
            if gap == size:
                assert question is None
            else:
                assert abs(question.votes_for - question.votes_against) == gap, case
                assert space.votes(question.instance) == (
                    question.votes_for,
                    question.votes_against,
                )
                assert question.optimal


def test_one_positive_row_converges_in_one_question_per_attribute():
    seen = list("abcdefgh")
    for target in Random(5).sample(list(product([False, True], repeat=8)), 10):
        space, asked = csp_vs.learn(csp_vs.read([[*seen, "yes"]])), 0
        while question := space.ask():
            cells = list(question.instance.values())
            space.add(cells, all(x == y for x, y, matters in zip(cells, seen, target) if matters))
            asked += 1
        assert (asked, space.status) == (8, "converged")


@pytest.mark.parametrize("patience", [2000, 0], ids=["rejection", "diagram"])
def test_samples_are_uniform(patience, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_REJECTIONS", patience)
    statistic = freedom = 0
    for case in cases(6, 40, most_hypotheses=60):
        size = len(case.members)
        drawn = Counter(map(canonical, csp_vs.learn(case.problem()).sample(60 * size, seed=1)))
        assert set(drawn) == set(map(canonical, case.jsons(case.members)))
        statistic += sum((count - 60) ** 2 / 60 for count in drawn.values())
        freedom += size - 1
    assert abs(statistic - freedom) < 4 * (2 * freedom) ** 0.5


def test_samples_follow_the_seed():
    space = csp_vs.learn(csp_vs.read(ENJOYSPORT))
    assert space.sample(20, seed=1) == space.sample(20, seed=1) != space.sample(20, seed=2)


def test_conflicts_are_minimal_and_repairs_smallest():
    for case in cases(7, 80, collapsed=True, noise=0.3):
        space = csp_vs.learn(case.problem())
        explanation = space.explain()
        conflict = [row - 1 for row in explanation.conflict]
        assert not case.select(conflict).members
        assert all(case.select([r for r in conflict if r != gone]).members for gone in conflict)
        repaired, dropped = space.repair()
        assert len(explanation.drop) == len(dropped) == min(map(case.errors, case.hypotheses))
        rest = case.select([at for at in range(len(case.rows)) if at + 1 not in dropped])
        assert rest.members and same(repaired.G, case.jsons(rest.G))


def test_set_operations():
    random = Random(8)
    for case in cases(8, 100, kinds=("set", "tree", "interval", "value")):
        if not all(column.declared for column in case.columns):
            continue
        rows = range(len(case.rows))
        a, b = (case.select([at for at in rows if random.random() < 0.6]) for _ in "ab")
        first, second = csp_vs.learn(a.problem()), csp_vs.learn(b.problem())
        assert (first <= second) == (set(a.members) <= set(b.members))
        assert (first == second) == (set(a.members) == set(b.members))
        assert same((first & second).members(), case.jsons(set(a.members) & set(b.members)))
        for hypothesis in random.choices(case.hypotheses, k=5):
            assert (case.json(hypothesis) in first) == (hypothesis in a.members)


def test_adding_and_retracting_rows_matches_reading_them():
    for case in cases(9, 60):
        space = csp_vs.learn(case.select([]).problem())
        for row, label in zip(case.rows, case.labels):
            space.add(row, label)
        assert same(space.G, case.jsons(case.G))
        stranger = [
            c.values[0] if c.declared else 99 if c.kind == "interval" else UNSEEN
            for c in case.columns
        ]
        space.add(stranger, False).retract(stranger)
        assert (space.count(), space.status) == (len(case.members), case.status)
        assert space == csp_vs.learn(case.problem())


def test_the_textbook_votes():
    space = csp_vs.learn(csp_vs.read(ENJOYSPORT, schema=ENJOYSPORT_SCHEMA))
    assert (space.hypothesis_count(), space.count()) == (973, 6)
    assert space.votes(["Sunny", "Warm", "Normal", "Strong", "Cool", "Change"]) == (6, 0)
    assert space.votes(["Rainy", "Cold", "Normal", "Light", "Warm", "Same"]) == (0, 6)
    assert space.votes(["Sunny", "Warm", "Normal", "Light", "Warm", "Same"]) == (3, 3)
    assert space.votes(["Sunny", "Cold", "Normal", "Strong", "Warm", "Same"]) == (2, 4)
    assert space.ask().votes_for == 3
    assert csp_vs.pac_bound(973, 0.1, 0.05) == 99
