"""A classifier around the model that `rules` finds."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal, Self

import numpy as np
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from csp_vs.api.rules import model_of
from csp_vs.errors import InputError
from csp_vs.formats.reader import read_for_rules
from csp_vs.formats.tables.grid import Grid
from csp_vs.model.kinds.interval import Interval
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import budget
from csp_vs.sklearn.tables import TableClassifier
from csp_vs.text.cells import cell_text, fold
from csp_vs.text.spelling import Spelling


class RuleClassifier(TableClassifier):
    """An ordered list of rules, for any number of classes. The parameters are those of `rules`.

    After `timeout` seconds, `fit` keeps the best model so far. `model_` is the `RuleModel`, which
    can be printed, saved and exported.
    """

    classes_: Any

    def __init__(
        self,
        *,
        smallest: Literal["rules", "constraints"] | None = None,
        kind: str | None = None,
        schema: Mapping[str, Any] | str | None = None,
        min_positives: int | str | None = None,
        max_negatives: int | str | None = None,
        timeout: float | None = None,
    ) -> None:
        self.smallest, self.kind, self.schema, self.timeout = smallest, kind, schema, timeout
        self.min_positives, self.max_negatives = min_positives, max_negatives

    def fit(self, X: Any, y: Any) -> Self:
        grid = self._grid(X, reset=True)
        self.classes_, labels = _classes(y)
        check_consistent_length(grid.cells, labels)
        names = _class_names(self.classes_)
        table = _with_labels(grid, names, labels)
        with budget(self.timeout):
            problem = read_for_rules(
                table,
                target=table.width,
                id_column=False,
                # As elsewhere in scikit-learn, two spellings are two categories.
                case="sensitive",
                kind=self.kind,
                schema=self.schema,
                min_positives=self.min_positives,
                max_negatives=self.max_negatives,
            )
            # Every column of numbers in X is a feature, even if they are running numbers.
            numeric = [a.name for a in problem.language if Interval.suits(a.values)]
            self.model_ = model_of(problem, None, self.smallest, not_ids=numeric)
        found = self.model_.saved.rules
        columns = np.array([names.index(name) for name in found.classes])
        self._labels = columns[[*(rule.label for rule in found.rules), found.default]]
        self._counts = np.zeros((len(self._labels), len(names)))
        self._counts[:, columns] = found.decided
        return self

    def predict(self, X: Any) -> Any:
        """The class of the first rule that covers each row, or else the default."""
        first = self._first_rules(X)
        return self.classes_[self._labels[first]]

    def predict_proba(self, X: Any) -> Any:
        """The shares of the classes among the training rows that the same rule decides.

        One more row is spread over the classes, so that no share is 0 on a few rows' evidence.
        """
        first = self._first_rules(X)
        counts = self._counts + 1 / len(self.classes_)
        # A rule's own class must come out likeliest, even where earlier rules took its rows.
        rows, own = np.arange(len(counts)), self._labels
        rivals = np.where(np.arange(counts.shape[1]) == own[:, None], 0, counts).max(axis=1)
        counts[rows, own] = np.maximum(counts[rows, own], rivals + 1)
        return (counts / counts.sum(axis=1, keepdims=True))[first]

    def _first_rules(self, X: Any) -> Ints:
        check_is_fitted(self)
        return self.model_.first_rules(self._grid(X, reset=False))


def _classes(y: Any) -> tuple[Any, Ints]:
    """The classes in sorted order, and each row's."""
    if y is None:
        raise InputError("RuleClassifier requires y to be passed, but the target y is None")
    y = column_or_1d(y, warn=True)
    if y.dtype != object:
        check_classification_targets(y)
    elif any(cell_text(label) == "" for label in y):
        raise InputError("each row needs a label, and y has a missing one")
    try:
        return np.unique(y, return_inverse=True)
    except TypeError:
        raise InputError(
            "the labels in y must be of one type, so that they can be sorted"
        ) from None


def _class_names(classes: Any) -> list[str]:
    """The labels as text. They are numbered if two would be merged, or one read as missing."""
    texts = [cell_text(label) for label in classes]
    if len(set(map(fold, texts)) - set(Spelling().missing)) == len(texts):
        return texts
    return [f"{number}: {text}".strip() for number, text in enumerate(texts)]


def _with_labels(grid: Grid, names: list[str], labels: Ints) -> Grid:
    numbers = {text: at for at, text in enumerate(dict.fromkeys([*grid.texts, *names]))}
    column = np.array([numbers[name] for name in names])[labels]
    target = "class"
    while target in (grid.names or []):
        target += "_"
    return replace(
        grid,
        texts=list(numbers),
        cells=np.column_stack([grid.cells, column.astype(grid.cells.dtype)]),
        lengths=grid.lengths + 1,
        names=[*(grid.names or []), target],
    )
