"""Tables of integers with a variable for each axis, and their exact products."""

from collections.abc import Set
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csp_vs.learner.elimination import Scope

_WORD_LIMIT = 1 << 63


class Table(NamedTuple):
    scope: Scope
    #: Of 64-bit integers while those are enough, and else of Python's.
    cells: NDArray[Any]
    #: No cell is larger than this, in absolute value.
    bound: int

    @classmethod
    def of(cls, scope: Scope, cells: NDArray[Any]) -> "Table":
        return cls(scope, cells, max(int(cells.max()), -int(cells.min())))

    def where(self, variable: int, value: int) -> "Table":
        """The part of the table in which the variable has this value."""
        if variable not in self.scope:
            return self
        axis = self.scope.index(variable)
        cells = np.moveaxis(self.cells, axis, 0)[value, ...]
        return Table.of(self.scope[:axis] + self.scope[axis + 1 :], cells)

    def times(self, other: "Table", kept: Set[int]) -> "Table":
        """The product, summed over the shared variables that are not kept."""
        sizes = dict(zip(self.scope + other.scope, self.cells.shape + other.cells.shape))
        shared = [variable for variable in self.scope if variable in other.scope]
        both = [variable for variable in shared if variable in kept]
        summed = [variable for variable in shared if variable not in kept]
        left = [variable for variable in self.scope if variable not in shared]
        right = [variable for variable in other.scope if variable not in shared]

        terms = prod(map(sizes.__getitem__, summed))
        bound = terms * self.bound * other.bound
        if bound >= _WORD_LIMIT and self.cells.dtype == other.cells.dtype == np.int64:
            # Bounds drift upwards from product to product, so the true ones may still fit.
            bound = terms * prod(Table.of(t.scope, t.cells).bound for t in (self, other))
        kind = np.int64 if max(bound, self.bound, other.bound) < _WORD_LIMIT else object

        def matrices(table: Table, *groups: list[int]) -> NDArray[Any]:
            axes = [table.scope.index(variable) for group in groups for variable in group]
            shape = [prod(map(sizes.__getitem__, group)) for group in groups]
            return table.cells.transpose(axes).reshape(shape).astype(kind, copy=False)

        first, second = matrices(self, both, left, summed), matrices(other, both, summed, right)
        cells = first @ second if summed else first * second
        scope = (*both, *left, *right)
        return Table(scope, cells.reshape([sizes[variable] for variable in scope]), bound)
