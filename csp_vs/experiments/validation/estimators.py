"""Any scikit-learn classifier, and the columns of numbers that it needs."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from pkgutil import resolve_name
from typing import Any

import numpy as np
from numpy.typing import NDArray

from csp_vs.errors import InputError
from csp_vs.experiments.validation.folds import Fold
from csp_vs.experiments.validation.learner import Learner, Predictions
from csp_vs.induction.kinds import id_columns, with_rich_kinds
from csp_vs.model.attribute import Attribute
from csp_vs.model.kinds.interval import Interval
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import cores
from csp_vs.text.messages import mention

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class EstimatorLearner(Learner):
    #: Such as "sklearn.tree.DecisionTreeClassifier".
    path: str
    parameters: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        try:
            from sklearn.base import is_classifier
        except ImportError:
            raise InputError(
                'an estimator needs scikit-learn: install the extra, ".[sklearn]"'
            ) from None
        try:
            usable = is_classifier(self._made(seed=0))
        except (ImportError, AttributeError, TypeError, ValueError) as error:
            raise InputError(f"cannot make the estimator {mention(self.path)}: {error}") from None
        if not usable:
            raise InputError(f"{mention(self.path)} is not a scikit-learn classifier")

    def _made(self, seed: int) -> Any:
        estimator = resolve_name(self.path)(**self.parameters)
        if "random_state" in estimator.get_params().keys() - self.parameters.keys():
            # numpy's generators take 32 bits and no sign.
            estimator.set_params(random_state=seed % 2**32)
        return estimator

    def predict(self, fold: Fold) -> Predictions:
        training, test = encoded(fold)
        estimator = self._made(fold.seed)
        _limit_threads(cores())
        estimator.fit(training, fold.training.labels)
        return Predictions(np.ravel(estimator.predict(test)), model_size=_size(estimator))


@cache
def _limit_threads(most: int) -> None:
    """Once for the process, since finding the libraries takes longer than a small fit."""
    from threadpoolctl import threadpool_limits

    threadpool_limits(most)


def _size(estimator: Any) -> tuple[int, str] | None:
    """Trees and linear models have a size. Others have none that compares."""
    parts = getattr(estimator, "estimators_", [estimator])
    parts = parts.ravel() if isinstance(parts, np.ndarray) else parts
    if all(hasattr(part, "tree_") for part in parts):
        return sum(int(part.tree_.node_count - part.tree_.n_leaves) for part in parts), "test"
    if hasattr(estimator, "coef_"):
        return int(np.count_nonzero(estimator.coef_)), "weight"
    return None


def encoded(fold: Fold) -> tuple[Floats, Floats]:
    """The training rows and the test rows. Columns are ordered, or are ids, as for `rules`."""
    training = with_rich_kinds(fold.training, fold.fixed_kinds)
    points = np.concatenate([training.points, fold.test_points(training.language)])
    ids, known = id_columns(training, fold.fixed_kinds), len(training)
    columns: list[Any] = []
    for at, attribute in enumerate(training.language):
        if at in ids:
            continue
        if isinstance(attribute, Interval):
            numbers = points[:, at].astype(float)
            if not attribute.declared:
                # A test row's point says only between which training values its number lies.
                cells = _cells(attribute, training.points[:, at])
                cells += _cells(fold.test.language[at], fold.test.points[:, at])
                numbers = np.array([attribute.scale.position(cell) for cell in cells], float)
            columns += _scaled(np.where(points[:, at] == attribute.size, np.nan, numbers), known)
        else:
            columns += [points[:, at] == point for point in np.unique(points[:known, at])]
    matrix = np.array(columns, float).T
    return matrix[:known], matrix[known:]


def _cells(attribute: Attribute, points: Ints) -> list[str]:
    return [attribute.example(point) if point < attribute.size else "" for point in points.tolist()]


def _scaled(numbers: Floats, known: int) -> Iterator[Any]:
    """From 0 to 1 over the training rows. A gap gets their median, and a column to flag it."""
    gaps = np.isnan(numbers)
    seen = numbers[:known][~gaps[:known]]
    if len(seen):
        yield (np.where(gaps, np.median(seen), numbers) - seen.min()) / (np.ptp(seen) or 1)
    if len(seen) < known:
        yield gaps
