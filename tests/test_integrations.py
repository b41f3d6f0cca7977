"""Pictures and scikit-learn."""

import numpy as np
import pandas
import pytest
from conftest import ENJOYSPORT
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import csp_vs
from csp_vs.experiments import generators
from csp_vs.sklearn import VersionSpaceClassifier


def test_the_textbook_lattice(cli, tmp_path):
    dot = cli("export", ENJOYSPORT, "--to", "dot").out
    assert (dot.count("[label="), dot.count("->")) == (6, 7)
    assert cli("draw", ENJOYSPORT, "--out", tmp_path / "a.png").status == 0
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_large_space_is_drawn_as_its_boundaries(write):
    dot = csp_vs.export(csp_vs.read(write(generators.haussler(20).data, "pairs.dat")), "dot")
    assert dot.count("[label=") == 3 and f"{3**20:,} hypotheses" in dot


def test_votes_and_partial_fit():
    frame = pandas.read_csv(ENJOYSPORT)
    X, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    stepwise = VersionSpaceClassifier()
    for at in (2, 0, 1, 3):
        stepwise.partial_fit(X[at : at + 1], y[at : at + 1], classes=["no", "yes"])
    doubtful = X[:1].assign(AirTemp="Cold")
    for model in (stepwise, VersionSpaceClassifier().fit(X, y)):
        assert list(model.predict(X)) == list(y)
        assert np.allclose(model.predict_proba(doubtful), [[4 / 6, 2 / 6]])
        assert list(model.classify(doubtful)) == ["unknown"]


def test_pipeline_and_cross_validation():
    X = np.random.default_rng(1).normal(size=(120, 2))
    y = (X[:, 0] > 0) & (abs(X[:, 1]) < 1)
    model = make_pipeline(StandardScaler(), VersionSpaceClassifier(kind="interval"))
    assert cross_val_score(model, X, y, cv=3, error_score="raise").mean() > 0.9


def test_a_collapse_is_an_error_unless_repaired():
    X, y = [["a"], ["a"], ["a"], ["b"]], [1, 1, 0, 0]
    with pytest.raises(csp_vs.Collapsed):
        VersionSpaceClassifier().fit(X, y).predict(X)
    assert list(VersionSpaceClassifier(repair=True).fit(X, y).predict(X)) == [1, 1, 1, 0]


def test_only_an_unknown_answer_needs_the_count(monkeypatch):
    model = VersionSpaceClassifier(kind="interval").fit([[2], [4], [9]], [1, 1, 0])
    with csp_vs.budget(0), pytest.raises(csp_vs.Undecided):
        model.predict([[6]])
    monkeypatch.delattr("csp_vs.space.with_positives.WithPositives._counter")
    assert model.predict([[3], [10]]).tolist() == [1, 0]
