"""Cross-validation: fair folds, answers that agree with brute force, and no silent cell."""

from collections import Counter
from contextlib import closing
from random import Random

import numpy as np
import pytest
from reference import MISSING, Case, covers, random_case, tolerant_case

import csp_vs
from csp_vs.errors import Collapsed, TooLarge
from csp_vs.experiments.languages import LanguageComparison
from csp_vs.experiments.validation.engine import Validator
from csp_vs.experiments.validation.estimators import EstimatorLearner, encoded
from csp_vs.experiments.validation.folds import Fold, stratified
from csp_vs.experiments.validation.learner import Learner, Predictions
from csp_vs.experiments.validation.rule_lists import RuleLearner
from csp_vs.experiments.validation.spaces import SpaceLearner
from csp_vs.experiments.validation.summary import Summary
from csp_vs.experiments.validation.trials import SIZES, Allowance, measure
from csp_vs.formats.reader import read_for_rules
from csp_vs.runtime.budget import check_time

BAND = "x,c,y\n" + "".join(f"{x},{c},{int(3 <= x <= 6)}\n" for x in range(10) for c in "abc")
AMPLE = Allowance(60, 1)


def folds_of(problem, count):
    return [Fold.of(problem, rows, 0) for rows in stratified(problem, count, 0)]


def last_held_out(problem, count):
    return Fold.of(problem, np.arange(len(problem) - count, len(problem)), 0)


def test_folds_are_seeded_and_share_out_every_class():
    labels = list("a" * 13 + "b" * 7 + "c" * 2)
    problem = read_for_rules([{"x": "v", "y": label} for label in labels])
    folds = [rows.tolist() for rows in stratified(problem, 4, seed=1)]
    assert sorted(row for rows in folds for row in rows) == list(range(22))
    assert {len(rows) for rows in folds} == {5, 6}
    for label, total in Counter(labels).items():
        counts = {sum(labels[row] == label for row in rows) for rows in folds}
        assert counts <= {total // 4, total // 4 + 1}
    assert folds == [rows.tolist() for rows in stratified(problem, 4, seed=1)]
    assert folds != [rows.tolist() for rows in stratified(problem, 4, seed=2)]
    with pytest.raises(csp_vs.InputError, match="23 folds of 22 rows"):
        stratified(problem, 23, 0)


def test_test_rows_change_no_domain_and_no_kind(write):
    """The last row has a new colour, and a word that would stop `x` from being an interval."""
    with_row, without = (csp_vs.read(write(BAND + last)) for last in ("many,z,0\n", "0,a,0\n"))
    learners = [SpaceLearner(("interval", "set")), RuleLearner()]
    learners.append(EstimatorLearner("sklearn.tree.DecisionTreeClassifier"))
    first, second = last_held_out(with_row, 1), last_held_out(without, 1)
    assert [a.values for a in first.training.language] == [tuple("0123456789"), tuple("abc")]
    assert np.array_equal(encoded(first)[0], encoded(second)[0])
    sizes = [{name: f() for name, f in learners[0].sizes(x).items()} for x in (first, second)]
    assert sizes[0] == sizes[1] and sizes[0]["size"] > 0
    assert [len(learner.predict(first).labels) for learner in learners] == [1, 1, 1]


@pytest.mark.parametrize("draw", [random_case, tolerant_case])
def test_answers_and_guesses_agree_with_brute_force(draw):
    random, guesses = Random(3), Counter()
    for _ in range(150):
        case = draw(random, most_hypotheses=200)
        if not case.members or not case.rows or not all(c.declared for c in case.columns):
            continue
        tests = [
            tuple(MISSING if random.random() < 0.25 else cell for cell in row)
            for row in random.choices(case.instances, k=5)
        ]
        both = Case(case.columns, case.rows + tests, case.labels + [False] * 5, case.thresholds)
        learner = SpaceLearner(tolerance=case.problem().tolerance)
        predicted = learner.predict(last_held_out(both.problem(), 5))
        for row, label, certain in zip(tests, predicted.labels, predicted.certain):
            expected = case.label(row)
            assert certain == (expected != "unknown"), (case, row)
            if certain:
                assert label == (expected == "positive"), (case, row)
                continue
            if case.problem().is_tolerant:
                assert label == any(covers(h, row) for h in case.S), (case, row)
            else:
                votes = sum(covers(h, row) for h in case.members)
                assert label == (2 * votes > len(case.members)), (case, row)
            guesses[int(label), MISSING in row] += 1
    assert guesses.keys() >= {(0, False), (0, True), (1, False)}


def test_an_estimator_gets_numbers_as_numbers_and_no_gap(write):
    rows = "n,c,y\n0,a,1\n10,b,0\n2,?,1\n?,a,0\n4,b,1\n5,new,1\n?,?,0\n"
    training, test = encoded(last_held_out(csp_vs.read(write(rows), id_column=False), 2))
    # The columns: n from 0 to 1, n is missing, c is a, c is b, c is missing.
    assert test.tolist() == [[0.5, 0, 0, 0, 0], [0.3, 1, 0, 0, 1]]
    assert sorted(training[:, 0]) == [0, 0.2, 0.3, 0.4, 1]


def test_an_estimator_is_seeded_and_sized(write):
    fold = folds_of(csp_vs.read(write(BAND)), 3)[0]
    guesser = EstimatorLearner("sklearn.dummy.DummyClassifier", {"strategy": "uniform"})
    assert len({guesser.predict(fold).labels.tobytes() for _ in range(5)}) == 1
    stump = EstimatorLearner("sklearn.tree.DecisionTreeClassifier", {"max_depth": 1})
    assert stump.predict(fold).model_size == (1, "test")
    assert RuleLearner().predict(fold).model_size == (2, "condition")


@pytest.mark.parametrize("reader", [csp_vs.read, read_for_rules])
@pytest.mark.parametrize("learner", ["rules", "sklearn.tree.DecisionTreeClassifier"])
def test_a_model_answers_in_the_tables_own_classes(reader, learner, write):
    learner = RuleLearner() if learner == "rules" else EstimatorLearner(learner)
    for fold in folds_of(reader(write(BAND + BAND[6:])), 3):
        assert learner.predict(fold).labels.tolist() == fold.test.labels.tolist()


def test_a_column_takes_the_first_kind_that_can_hold_it(write):
    problem = csp_vs.read(write("n,doors,y\n5,2,yes\n3,4,no\n9,more,no\n"))
    restated = SpaceLearner(("interval", "set")).restated(problem)
    assert [attribute.kind for attribute in restated.language] == ["interval", "set"]


def test_ask_takes_the_row_that_splits_the_space_most_evenly():
    cells = [[a, b, c, d] for a in "xy" for b in "xy" for c in "xy" for d in "xy"]
    table = [dict(zip("abcd", row), label=row[:2] == ["x", "x"]) for row in cells]
    fold = last_held_out(csp_vs.read(table), 1)
    order, problem = list(SpaceLearner(asks=True).arrivals(fold)), fold.training.problem_for(1)
    assert sorted(order) == list(range(15)) and order != list(SpaceLearner().arrivals(fold))
    assert problem.labels[:2].tolist() == [True, False]
    for known in (2, 3):
        space = csp_vs.learn(problem.select(order[:known]))
        gaps = [abs(np.subtract(*space.votes(problem.row(row)))) for row in order[known:]]
        assert gaps[0] == min(gaps) < max(gaps)


class Failing(Learner):
    """It fails on the second fold, which is the one with an odd number of test rows."""

    def __init__(self, fail):
        self.fail = fail

    def predict(self, fold):
        if len(fold.test) % 2:
            self.fail()
        return Predictions(fold.test.labels)


def raising(error):
    def fail():
        raise error

    return fail


def spin():
    while True:
        check_time()


@pytest.mark.parametrize(
    ("fail", "cell"),
    [
        (raising(Collapsed()), "collapsed 1/2"),
        (raising(TooLarge("big")), "too large"),
        (spin, "undecided"),
    ],
)
def test_a_failed_fold_leaves_its_reason_and_no_mean(fail, cell, write):
    problem = csp_vs.read(write(BAND))
    folds = [last_held_out(problem, 2), last_held_out(problem, 3)]
    allowances = [AMPLE, Allowance(0, 1) if fail is spin else AMPLE]
    records = [measure(Failing(fail), f, "accuracy", a) for f, a in zip(folds, allowances)]
    summary = Summary([{"failures": {}} | record for record in records])
    assert records[0]["right"] == 2 and summary.figures()["accuracy"] is None
    assert summary.cell("accuracy") == summary.cell("certain") == cell


def test_the_mean_and_the_spread_are_over_the_folds():
    fold = {"tested": 4, "certain": 1, "certain_right": 1, "seconds": 1, "failures": {}}
    summary = Summary([fold | {"right": right, "G_size": str(right)} for right in (2, 3, 4)])
    cells = [summary.cell(figure) for figure in ("accuracy", "certain", "G_size", "model_size")]
    assert cells == ["75.0 ± 25.0", "25.0", "3", "n/a"]


def test_a_limit_that_kills_the_process_costs_one_figure(write):
    def hog():
        held = b"x" * 400_000_000
        while held:
            check_time()

    folds = folds_of(csp_vs.read(write(BAND)), 2)
    with closing(Validator(AMPLE, 300e6)) as validator:
        assert validator.call("G_size", hog)["failures"]["G_size"]["status"] == "too large"
        records = validator.cross_validate(SpaceLearner(("interval",)), folds, SIZES)
    assert Summary(records).figures()["S_size"] == "1"


def test_languages_on_test_rows_with_the_users_thresholds(cli, write):
    test = write("c,x,y\nb,4.5,1\nnew,-7,0\na,?,0\nc,6.5,1\n", "test.csv")
    words = ["--languages", "--test", test, "--min-positives", 2, "--json"]
    found = cli("compare", write(BAND), *words).json
    own = {entry["language"]: entry for entry in found["languages"]}
    assert (found["held_out_rows"], found["folds"]) == (4, 1)
    assert (own["interval"]["certain"], own["interval"]["accuracy"]) == (0.5, 1)
    assert own["value"]["validation"]["failures"]["accuracy"]["status"] == "collapsed"
    assert own["value, P=2 N=0"]["G_size"] == "4"
    text = repr(LanguageComparison(found["languages"], 4, 1, 1))
    assert text.splitlines()[1].split()[:4] == ["value", "45", "collapsed", "collapsed"]
    assert "collapsed: no hypothesis fits" in text.replace("\n", " ")


def test_a_collapse_is_not_counted_as_if_every_fold_had_been_tried():
    statuses = ["collapsed", "undecided", "not run"]
    folds = [{"failures": {"accuracy": {"status": own, "message": ""}}} for own in statuses]
    assert Summary(folds).cell("accuracy") == "collapsed ≥1/3"


def test_a_plain_kind_that_is_listed_first_is_kept(write):
    (attribute,) = csp_vs.read(write("x,y\na,yes\nb,yes\nc,no\n")).attributes
    assert SpaceLearner(("value", "set")).recast(attribute).kind == "value"
