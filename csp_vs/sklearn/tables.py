"""What the classifiers share: X as a table of cells."""

import os
from dataclasses import replace
from typing import Any

from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_array, validate_data

from csp_vs.errors import InputError
from csp_vs.formats.tables.frames import grid_of
from csp_vs.formats.tables.grid import Grid
from csp_vs.text.cells import cell_text, plain_cell_text


class _NotPlain(InputError, TypeError):
    """scikit-learn's callers expect a `TypeError` for a nested cell."""


class TableClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        # As for OneHotEncoder, words are categories. The tag `string` would promise any object.
        tags.input_tags.categorical = tags.input_tags.allow_nan = True
        return tags

    def _names(self) -> list[str]:
        numbered = [f"x{at}" for at in range(self.n_features_in_)]
        return list(map(cell_text, getattr(self, "feature_names_in_", numbered)))

    def _grid(self, X: Any, reset: bool) -> Grid:
        """The cells as `read` takes them. An array of one type would turn True into 1."""
        if isinstance(X, str | os.PathLike):
            raise InputError("X must be a table, not a path: read it first, as with pandas")
        is_table = hasattr(X, "columns") or isinstance(X, list | tuple)
        if not is_table:
            X = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
            if X.dtype == object:
                _require_plain_cells(X)
        grid = grid_of(X)
        if grid.names and not hasattr(X, "columns"):
            raise InputError("X needs its cells in column order: make a DataFrame of the dicts")
        if not grid.cells.size:
            raise InputError("X needs at least one row and one column")
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = self._names()
        pairs = zip(names, grid.names or [])
        declared = {name: grid.declared[own] for name, own in pairs if own in grid.declared}
        return replace(grid, names=names, declared=declared)


def _require_plain_cells(X: Any) -> None:
    """One cell of each type is enough to tell."""
    for cell in {type(cell): cell for cell in X.flat}.values():
        try:
            plain_cell_text(cell)
        except InputError as error:
            raise _NotPlain(f"{error}: the argument must be all strings or numbers") from None
