"""The value of a network, by multiplying its tables in pairs and summing out variables.

Dechter, "Bucket elimination: a unifying framework for reasoning" (1999). The time is linear in the
number of tables and exponential only in the width, and it is known before any work is done.

Where a table would be too large, a variable is fixed to each of its values in turn, and what is
left is done once for each. So the memory is bounded.
"""

from collections import Counter
from collections.abc import Iterable
from heapq import heappop, heappush
from math import prod
from typing import NamedTuple

import numpy as np

from csp_vs.learner.elimination import breadth_first, least_fill, neighbours_in
from csp_vs.learner.network import Network
from csp_vs.learner.tables import Table
from csp_vs.runtime.budget import check_time

#: The cells of a table that stays in the processor's cache, and of the largest. A larger table
#: costs twice as much for each cell, but may spare fixing a variable.
_CACHED_CELLS, _MOST_CELLS = 1 << 19, 1 << 20
#: Costs, in the steps of a kernel: of a join however small, of a cell of its result, and of a
#: product of Python's integers. One of 64-bit integers is a step.
_JOIN_STEPS, _CELL_STEPS, _LONG_PRODUCT_STEPS = 1 << 15, 4, 128
#: The clock is not read during a join, so this bounds its steps.
_LONGEST_JOIN = 1 << 28
#: A shorter plan is done in less time than it takes to load a kernel.
_WORTH_A_KERNEL = 1 << 30
#: A plan that would take hours is no plan.
_MOST_STEPS = 1 << 44
#: The steps for each table of a narrow plan.
_NARROW_STEPS = 1 << 18


class Join(NamedTuple):
    """Two tables, by number, give way to their product, summed over all but the kept variables."""

    first: int
    second: int
    result: int
    variables: frozenset[int]
    kept: frozenset[int]
    #: Whether its numbers are likely to outgrow 64 bits.
    is_long: bool


class Stage(NamedTuple):
    joins: list[Join]
    #: The later stages run once for each value of this variable. The last stage has None.
    fixed: int | None


class Plan(NamedTuple):
    steps: float
    network: Network
    stages: list[Stage]

    @property
    def is_narrow(self) -> bool:
        """Whether carrying the plan out costs about what making it did."""
        return self.steps <= _NARROW_STEPS * len(self.network.scopes)

    def value(self) -> int:
        if len(self.stages) > 1:
            # Once glibc has freed a large block, it keeps smaller ones for use again. Otherwise
            # each repeated table gets fresh pages, which cost as much as the arithmetic.
            np.empty(2 * _MOST_CELLS, np.int64)
        tables = map(Table.of, self.network.scopes, self.network.tables)
        return self._sum(dict(enumerate(tables)), 0)

    def _sum(self, tables: dict[int, Table], stage: int) -> int:
        joins, fixed = self.stages[stage]
        for join in joins:
            check_time()
            first, second = tables.pop(join.first), tables.pop(join.second)
            tables[join.result] = first.times(second, join.kept, self.steps > _WORTH_A_KERNEL)
        if fixed is None:
            return prod(int(table.cells.sum(dtype=object)) for table in tables.values())
        total = 0
        for value in range(self.network.sizes[fixed]):
            rest = {number: table.where(fixed, value) for number, table in tables.items()}
            if all(table.bound for table in rest.values()):
                total += self._sum(rest, stage + 1)
        return total


def best_plan(network: Network) -> Plan | None:
    """None if the network is too wide for every order tried."""
    neighbours, plans = neighbours_in(network.scopes, len(network.sizes)), []
    for order in (least_fill, breadth_first):
        if (joins := _joins(network, order(neighbours))) is None:
            continue
        for most_cells in (_MOST_CELLS, _CACHED_CELLS):
            if plan := _staged(network, joins, most_cells):
                if plan.is_narrow:
                    return plan
                plans.append(plan)
    return min(plans, key=lambda plan: plan.steps, default=None)


def _cells(network: Network, variables: Iterable[int]) -> int:
    return prod(map(network.sizes.__getitem__, variables))


def _joins(network: Network, order: Iterable[int]) -> list[Join] | None:
    """For each variable in turn, the tables that have it are joined, the smallest first."""
    scopes, growth = list(map(frozenset, network.scopes)), [0.0] * len(network.scopes)
    tables: list[set[int]] = [set() for _ in network.sizes]
    for number, scope in enumerate(scopes):
        for variable in scope:
            tables[variable].add(number)
    cells, joins = [_cells(network, scope) for scope in scopes], []
    for variable in order:
        bucket = sorted((cells[number], number) for number in tables[variable])
        while len(bucket) > 1:
            first, second, result = heappop(bucket)[1], heappop(bucket)[1], len(scopes)
            variables = scopes[first] | scopes[second]
            for other in variables:
                tables[other] -= {first, second}
            kept = frozenset(other for other in variables if tables[other])
            for other in kept:
                tables[other].add(result)
            scopes.append(kept)
            cells.append(_cells(network, kept))
            if cells[-1] > _MOST_STEPS:
                return None
            grown = sum(map(network.growth.__getitem__, variables - kept))
            growth.append(growth[first] + growth[second] + grown)
            joins.append(Join(first, second, result, variables, kept, growth[-1] > 63))
            heappush(bucket, (cells[-1], result))
    return joins


def _staged(network: Network, joins: list[Join], most_cells: int) -> Plan | None:
    """Each stage does every join that fits, and fixes the variable most common in the others."""
    stages: list[Stage] = []
    fixed: set[int] = set()
    steps = 0
    while steps <= _MOST_STEPS:
        check_time()
        ready, waiting, repeats = [], dict[int, Join](), _cells(network, fixed)
        burden = Counter[int]()
        for join in joins:
            cells = _cells(network, join.kept - fixed)
            products = _cells(network, join.variables - fixed)
            products *= _LONG_PRODUCT_STEPS if join.is_long else 1
            is_too_large = cells > most_cells or products > _LONGEST_JOIN
            if is_too_large:
                burden.update(dict.fromkeys(join.kept - fixed or join.variables - fixed, cells))
            if is_too_large or join.first in waiting or join.second in waiting:
                waiting[join.result] = join
            else:
                ready.append(join)
                writing = _CELL_STEPS * cells * (2 if cells > _CACHED_CELLS else 1)
                steps += repeats * (_JOIN_STEPS + writing + products)
        if not waiting:
            stages.append(Stage(ready, None))
            return Plan(steps, network, stages) if steps <= _MOST_STEPS else None
        variable = max(sorted(burden), key=burden.__getitem__)
        stages.append(Stage(ready, variable))
        fixed.add(variable)
        joins = list(waiting.values())
        steps += _JOIN_STEPS * repeats
    return None
