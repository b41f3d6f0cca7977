"""Tables of integers with a variable for each axis, and their exact products."""

from collections.abc import Set
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csp_vs.learner.elimination import Scope
from csp_vs.learner.kernels.products import sum_of_products
from csp_vs.runtime.bits import Ints

Cells = NDArray[Any]

_WORD_LIMIT = 1 << 63
#: The kernel's innermost loop runs over this many axes, so that it is not too short.
_INNER_AXES = 5
#: A product is repeated for each value of the fixed variables, with the same offsets.
_REMEMBERED_OFFSETS = 128


class Table(NamedTuple):
    scope: Scope
    #: Of 64-bit integers while those are enough, and else of Python's.
    cells: Cells
    #: No cell is larger than this, in absolute value.
    bound: int

    @classmethod
    def of(cls, scope: Scope, cells: Cells) -> "Table":
        return cls(scope, cells, max(int(cells.max()), -int(cells.min())))

    def where(self, variable: int, value: int) -> "Table":
        """The part of the table in which the variable has this value."""
        if variable not in self.scope:
            return self
        axis = self.scope.index(variable)
        cells = np.moveaxis(self.cells, axis, 0)[value, ...]
        return Table.of(self.scope[:axis] + self.scope[axis + 1 :], cells)

    def times(self, other: "Table", kept: Set[int], by_kernel: bool) -> "Table":
        """The product, summed over the other variables, each of which is in both tables."""
        sizes = dict(zip(self.scope + other.scope, self.cells.shape + other.cells.shape))
        summed = [variable for variable in sizes if variable not in kept]
        terms = prod(map(sizes.__getitem__, summed))
        bound = terms * self.bound * other.bound
        if bound >= _WORD_LIMIT and self.cells.dtype == other.cells.dtype == np.int64:
            # Bounds drift upwards from product to product, so the true ones may still fit.
            bound = terms * prod(Table.of(t.scope, t.cells).bound for t in (self, other))
        fits = max(bound, self.bound, other.bound) < _WORD_LIMIT
        first, second = (table._held_as(np.int64 if fits else object) for table in (self, other))
        multiply = _by_kernel if fits and by_kernel else _as_matrices
        scope, cells = multiply(first, second, summed, sizes)
        return Table(scope, cells.reshape([sizes[variable] for variable in scope]), bound)

    def _held_as(self, kind: type) -> "Table":
        return Table(self.scope, self.cells.astype(kind, order="C", copy=False), self.bound)


def _as_matrices(
    first: Table, second: Table, summed: list[int], sizes: dict[int, int]
) -> tuple[Scope, Cells]:
    """A product of two matrices, for each value of the kept variables that both tables have."""
    both = [v for v in first.scope if v in second.scope and v not in summed]
    left = [v for v in first.scope if v not in second.scope]
    right = [v for v in second.scope if v not in first.scope]

    def matrices(table: Table, *groups: list[int]) -> Cells:
        axes = [table.scope.index(variable) for group in groups for variable in group]
        shape = [prod(map(sizes.__getitem__, group)) for group in groups]
        return table.cells.transpose(axes).reshape(shape)

    rows, columns = matrices(first, both, left, summed), matrices(second, both, summed, right)
    return (*both, *left, *right), rows @ columns if summed else rows * columns


def _by_kernel(
    first: Table, second: Table, summed: list[int], sizes: dict[int, int]
) -> tuple[Scope, Cells]:
    """The result ends in the axes of the larger table, which is thus read nearly in order."""
    small, large = sorted((first, second), key=lambda table: table.cells.size)
    own = [variable for variable in small.scope if variable not in large.scope]
    scope = [*own, *(variable for variable in large.scope if variable not in summed)]
    strides = [dict(zip(table.scope, table.cells.strides)) for table in (small, large)]
    outer, terms, inner = (
        _offsets(tuple((sizes[v], *(stride.get(v, 0) // 8 for stride in strides)) for v in group))
        for group in (scope[:-_INNER_AXES], summed, scope[-_INNER_AXES:])
    )
    cells = np.empty((outer.shape[1], inner.shape[1]), np.int64)
    multiply = sum_of_products.pick(cells.size * terms.shape[1])
    multiply(small.cells.ravel(), large.cells.ravel(), outer, terms, inner, cells)
    return tuple(scope), cells


@lru_cache(_REMEMBERED_OFFSETS)
def _offsets(axes: tuple[tuple[int, ...], ...]) -> Ints:
    """Where each combination of values lies in two tables. An axis is its size and two strides."""
    offsets = np.zeros((2, 1), np.int64)
    for size, *strides in axes:
        offsets = (offsets[:, :, None] + np.outer(strides, range(size))[:, None]).reshape(2, -1)
    return offsets
