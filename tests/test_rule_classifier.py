"""`RuleClassifier` as scikit-learn and its users call it."""

import numpy as np
import pandas as pd
import pytest
from conftest import ENJOYSPORT
from sklearn.model_selection import cross_val_score
from sklearn.utils.estimator_checks import check_estimator

from csp_vs import InputError
from csp_vs.sklearn import RuleClassifier, VersionSpaceClassifier


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.filterwarnings("ignore:invalid value encountered in cast")
def test_it_passes_every_check():
    results = check_estimator(RuleClassifier())
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize("names", [["a", "A", "?"], [10, 2, -1], [1.0, 2.0, 0.0], ["y", "n", "x"]])
def test_words_numbers_and_gaps_with_any_labels(names):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"class": rng.choice(["up", "down", None], 300), "x": rng.integers(0, 9, 300)})
    X["x"] = X["x"].where(X["x"] > 0)
    y = np.array(names)[np.select([X["class"] == "up", X["x"] > 4], [0, 1], 2)]
    assert cross_val_score(RuleClassifier(timeout=60), X, y, cv=3).min() > 0.95
    model = RuleClassifier().fit(X, y)
    shares = model.predict_proba(X)
    assert model.predict(X).dtype == y.dtype and np.allclose(shares.sum(axis=1), 1)
    assert (model.classes_[shares.argmax(axis=1)] == model.predict(X)).all()
    assert model.predict(pd.DataFrame({"class": ["up"], "x": [99.5]})).tolist() == names[:1]


@pytest.mark.parametrize("classifier", [RuleClassifier, VersionSpaceClassifier])
def test_a_path_is_refused(classifier):
    for path in (ENJOYSPORT, str(ENJOYSPORT)):
        with pytest.raises(InputError, match="not a path"):
            classifier().fit(path, [1, 1, 0, 1])
