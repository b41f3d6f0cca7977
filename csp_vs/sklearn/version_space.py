"""A scikit-learn classifier around a version space."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.utils.multiclass import unique_labels
from sklearn.utils.validation import check_is_fitted, column_or_1d

from csp_vs.api.learn import VersionSpace
from csp_vs.errors import Collapsed, InputError
from csp_vs.formats.reader import read
from csp_vs.formats.tables.grid import Grid
from csp_vs.formats.tables.labels import known_positive
from csp_vs.model.attribute import Attribute
from csp_vs.render.answers import Prediction
from csp_vs.sklearn.tables import TableClassifier
from csp_vs.text.cells import cell_text, fold
from csp_vs.text.messages import listing


class VersionSpaceClassifier(TableClassifier):
    """Two classes, told apart by a vote of all consistent conjunctions.

    `positive` is the class that the conjunctions describe. By default it is the positive one
    of a known pair such as yes/no, or else the later of the two. If no conjunction fits the
    rows, predicting raises `Collapsed`, unless `repair` lets `fit` drop the fewest rows.
    """

    classes_: Any

    def __init__(
        self,
        kind: str = "value",
        schema: Mapping[str, Any] | str | None = None,
        positive: object = None,
        repair: bool = False,
    ) -> None:
        self.kind, self.schema, self.positive, self.repair = kind, schema, positive, repair

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        return self._learn(X, y, None, first=True)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Take in more rows. The result is that of `fit` on all of them."""
        return self._learn(X, y, classes, first=not hasattr(self, "space_"))

    def _learn(self, X: Any, y: Any, classes: Any, first: bool) -> Self:
        grid, y = self._grid(X, reset=first), column_or_1d(y)
        rows = [grid.row(row) for row in range(len(grid))]
        seen = [y]
        if classes is not None:
            seen.append(np.asarray(classes))
        if not first:
            seen.append(self.classes_)
        found = unique_labels(*seen)
        if len(found) > 2 or len(rows) != len(y):
            raise InputError("each row needs one label, from at most two classes")
        self.classes_ = found
        self._examples: list[list[Any]] = [
            *([] if first else self._examples),
            *([*row, label] for row, label in zip(rows, y.tolist())),
        ]
        self.positive_ = self._positive_class()
        labelled = ([*row[:-1], str(row[-1] == self.positive_)] for row in self._examples)
        table = replace(
            Grid.of((0, row) for row in labelled),
            names=[*self._names(), ""],
            declared=grid.declared if first else self._declared,
        )
        self._declared: dict[str, Attribute] = table.declared
        problem = read(table, kind=self.kind, schema=self.schema, id_column=False, case="sensitive")
        self.space_, self.dropped_ = VersionSpace(problem), list[int]()
        if self.repair:
            self.space_, self.dropped_ = self.space_.repair()
        return self

    def _positive_class(self) -> object:
        classes = self.classes_.tolist()
        if self.positive is not None:
            if len(classes) == 2 and self.positive not in classes:
                raise InputError(f"positive must be one of {listing(list(map(str, classes)))}")
            return self.positive
        word = known_positive(map(cell_text, classes))
        if word is None:
            return classes[-1]
        return next((own for own in classes if fold(cell_text(own)) == word), None)

    def classify(self, X: Any) -> Any:
        """The three-valued answer: "positive", "negative" or "unknown" for each row."""
        check_is_fitted(self)
        return np.array([str(answer.label) for answer in self.space_.predict(self._grid(X, False))])

    def predict_proba(self, X: Any) -> Any:
        """The share of members that vote for each class. With a missing cell, unknown is a half."""
        check_is_fitted(self)
        if self.space_.status == "collapsed":
            raise Collapsed("no conjunction fits the rows: try repair=True or another kind")
        instances = self.space_.read_instances(self._grid(X, False))
        answers = self.space_.predict(instances)
        # Counting can take far longer than the labels, and only an unknown one needs it.
        if any(answer.label == "unknown" for answer in answers):
            answers = self.space_.predict(instances, votes=True)
        share = np.array([_share(answer) for answer in answers])
        if len(self.classes_) == 1:
            return np.ones((len(share), 1))
        return np.column_stack([share if c == self.positive_ else 1 - share for c in self.classes_])

    def predict(self, X: Any) -> Any:
        """The majority's class. A tie goes to the first of `classes_`."""
        shares = self.predict_proba(X)
        return self.classes_[shares.argmax(axis=1)]


def _share(answer: Prediction) -> float:
    if answer.votes_for is None or answer.votes_against is None:
        return {"positive": 1.0, "negative": 0.0, "unknown": 0.5}[answer.label]
    return answer.votes_for / (answer.votes_for + answer.votes_against)
