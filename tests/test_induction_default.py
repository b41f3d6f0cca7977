"""The default model finds planted concepts, and its rules are members of G."""

import numpy as np
import pytest
from reference import canonical
from test_induction import cases

from csp_vs.induction import default_model
from csp_vs.learner.tolerant import TolerantG
from csp_vs.model.kinds import plain_attribute
from csp_vs.model.problem import Problem
from csp_vs.model.rules import Examples
from csp_vs.model.tolerance import Tolerance
from csp_vs.runtime.budget import budget


def table(columns, labels):
    rows = np.array([np.asarray(column).astype(str) for column in columns.values()]).T.tolist()
    problem = Problem.of(map(plain_attribute, columns), rows, [False] * len(rows))
    classes, numbers = np.unique(labels, return_inverse=True)
    return Examples(problem.language, problem.points, numbers, tuple(map(str, classes)))


def planted(rows, noise, seed=0):
    """Three classes, from a number and a set of colours. Also gives the labels without noise."""
    random = np.random.default_rng(seed)
    size = random.integers(100, size=rows) / 10
    colour = random.choice(["red", "green", "blue", "grey", "pink", "?"], rows)
    truth = np.where(size < 2, 0, 1 + np.isin(colour, ["red", "blue"]))
    labels = np.where(random.random(rows) < noise, random.integers(3, size=rows), truth)
    other = {"weight": random.integers(50, size=rows), "shape": random.choice(list("xyz"), rows)}
    return table({"size": size, "colour": colour, **other}, labels), truth


def predictions(found, examples):
    return found.model.predict(examples.over(found.model.language).points)


@pytest.mark.parametrize(("rows", "noise"), [(300, 0), (600, 0.2), (20_000, 0.2)])
def test_a_planted_concept(rows, noise):
    examples, truth = planted(rows, noise)
    found = default_model(examples)
    assert (predictions(found, examples) == truth).mean() > 0.98
    assert len(found.model.rules) <= 3
    assert (found.kinds["size"], found.kinds["shape"]) == ("interval", "value")
    assert (found.model.decided.sum(axis=0) == examples.class_counts()).all()


def test_pure_noise_gives_no_rules():
    assert default_model(planted(500, 1)[0]).model.rules == ()


def test_the_same_rows_give_the_same_model():
    first, second = (default_model(planted(200, 0.3)[0]).model.rules for _ in range(2))
    assert first and first == second


@pytest.mark.parametrize("is_given", [False, True])
def test_rules_are_members_of_G_by_brute_force(is_given):
    checked = 0
    for case, examples, tolerance in cases(3, 150):
        # Repeated rows make rules worth their length.
        case.rows, case.labels = 5 * case.rows, 5 * case.labels
        rows = np.tile(np.arange(len(examples)), 5)
        examples = Examples(examples.language, examples.points[rows], examples.labels[rows], "ny")
        found = default_model(examples, 1, tolerance if is_given else None, examples.language.names)
        for rule, thresholds in zip(found.model.rules, found.thresholds, strict=True):
            own = case.select(range(len(rows)))
            own.thresholds = thresholds
            assert canonical(rule.hypothesis) in map(canonical, own.jsons(own.G)), case
            assert (rule.positives, rule.negatives) == own.covered(own.parse(rule.hypothesis))
            assert not is_given or thresholds == case.thresholds
            checked += 1
    assert checked > 40


@pytest.mark.parametrize("tolerance", [None, Tolerance(10, 3)])
def test_rules_are_members_of_G_in_the_kinds_chosen(tolerance):
    examples = planted(150, 0.1)[0]
    found = default_model(examples, tolerance=tolerance)
    examples = examples.over(found.model.language)
    assert found.model.rules
    for rule, thresholds in zip(found.model.rules, found.thresholds):
        G = TolerantG(examples.problem_for(rule.label, Tolerance(*thresholds)))
        assert rule.hypothesis in list(G)


def test_one_class_against_the_rest():
    model = default_model(planted(300, 0)[0], only=2).model
    assert (model.classes, model.default) == (("2", "not 2"), 1)
    assert {rule.label for rule in model.rules} == {0}


def test_kinds_that_were_given_stay():
    found = default_model(planted(300, 0)[0], fixed_kinds=["colour"])
    assert (found.kinds["colour"], found.kinds["size"]) == ("value", "interval")


def test_ids_are_left_out_even_if_the_rows_are_sorted_by_class():
    labels = np.arange(60) // 30
    hint = np.where(np.arange(60) % 10, labels, 1 - labels)
    names = [f"name{row}" for row in range(60)]
    found = default_model(table({"hint": hint, "row": np.arange(60), "name": names}, labels))
    assert found.ids == ("row", "name")
    assert [list(rule.hypothesis.to_json()) for rule in found.model.rules] == [["hint"]]


def test_NA_among_numbers_is_a_missing_cell():
    size = np.arange(80) % 40 / 4
    cells = np.where(np.arange(80) % 17, size.astype(str), "NA")
    assert default_model(table({"size": cells}, size > 6)).kinds == {"size": "interval"}


@pytest.mark.parametrize("cells", [["a"] * 4, ["?"] * 4, list("abab")])
@pytest.mark.parametrize("labels", [[0] * 4, [0, 0, 0, 1]])
def test_tables_with_nothing_to_learn(cells, labels):
    examples = table({"x": cells}, labels)
    assert predictions(default_model(examples), examples).tolist() == [0] * 4


def test_a_tiny_table_gets_its_exact_rule():
    examples = table({"x": list("aaba"), "y": list("cdcd")}, [1, 1, 0, 1])
    assert predictions(default_model(examples), examples).tolist() == [1, 1, 0, 1]


def test_with_no_time_the_model_is_the_commonest_class():
    examples = planted(300, 0)[0]
    with budget(0):
        found = default_model(examples)
    assert found.timed_out and found.model.default == examples.class_counts().argmax()


@pytest.mark.parametrize("seed", range(25))
def test_a_tiny_table_with_no_contradiction_is_fitted(seed):
    random = np.random.default_rng(seed)
    cells = np.unique(random.integers(3, size=(random.integers(2, 26), 4)), axis=0)
    columns = {"a": cells[:, 0], "b": cells[:, 1], "c": cells[:, 2]}
    columns["word"] = np.array(["u", "v", "w"])[cells[:, 3]]
    examples = table(columns, random.integers(3, size=len(cells)))
    assert (predictions(default_model(examples), examples) == examples.labels).all()


def test_a_tiny_table_is_not_fitted_by_its_names():
    columns = {"name": list("abcdefgh"), "x": list("ppqqppqq"), "y": list("rsrsrsrs")}
    examples = table(columns, [0, 1, 1, 0] * 2)
    found = default_model(examples)
    assert found.ids == ("name",) and (predictions(found, examples) == examples.labels).all()


@pytest.mark.parametrize("seed", range(8))
def test_cuts_between_the_quantiles_are_exact(seed):
    random = np.random.default_rng(seed)
    x, y = random.random((2, 1500)).round(5)
    examples = table({"x": x, "y": y}, (x > 0.213) & (x < 0.687) & (y < 0.8))
    assert (predictions(default_model(examples), examples) == examples.labels).all()


def test_no_rule_is_left_to_patch_a_coarse_cut():
    random = np.random.default_rng(0)
    x, z = random.random(100_000).round(6), random.random(100_000).round(3)
    word = random.choice(list("abcdefg"), 100_000)
    examples = table({"x": x, "z": z, "word": word}, (x > 0.4137) & np.isin(word, ["a", "b"]))
    found = default_model(examples)
    assert len(found.model.rules) == 1 and (predictions(found, examples) == examples.labels).all()
