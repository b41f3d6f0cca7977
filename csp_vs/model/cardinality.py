"""Cardinality constraints as clauses.

The counter is a totalizer (Bailleux and Boufkhad, 2003) whose nodes add by Batcher's odd-even
merge, as in a cardinality network (Asín et al., 2011). To count n things up to k it takes about
n log² k clauses, where the usual totalizer takes n k.

A count is in unary: its i-th SAT literal, from 0, says "more than i". Each is a gate that the
inputs define both ways, so a constraint never multiplies the models.
"""

from collections.abc import Sequence

from csp_vs.model.cnf import Cnf
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.limits import require_at_most

#: A SAT literal, and how many times it counts.
Weighted = tuple[int, int]
#: Clauses are Python lists, and more than this many would take several gigabytes.
_MOST_CLAUSES = 30_000_000


def at_least(cnf: Cnf, inputs: Sequence[Weighted], bound: int) -> None:
    """Require the weights of the true inputs to add up to `bound` or more."""
    total = sum(weight for _, weight in inputs)
    slack = total - bound
    if bound <= 0:
        return
    if slack < 0:
        cnf.add()
    elif slack == 0:
        cnf.clauses += [[sat_literal] for sat_literal, _ in inputs]
    elif bound == 1:
        cnf.add(*(sat_literal for sat_literal, _ in inputs))
    elif bound <= slack:
        cnf.add(_reaches(cnf, inputs, bound))
    else:
        # The false inputs need be counted less far than the true ones.
        cnf.add(-_reaches(cnf, _negated(inputs), slack + 1))


def at_most(cnf: Cnf, inputs: Sequence[Weighted], bound: int) -> None:
    """Require the weights of the true inputs to add up to `bound` or less."""
    at_least(cnf, _negated(inputs), sum(weight for _, weight in inputs) - bound)


def _negated(inputs: Sequence[Weighted]) -> list[Weighted]:
    return [(-sat_literal, weight) for sat_literal, weight in inputs]


def _reaches(cnf: Cnf, inputs: Sequence[Weighted], bound: int) -> int:
    """A SAT literal that is true exactly when the sum is at least `bound`."""
    size = sum(min(weight, bound) for _, weight in inputs) * bound.bit_length() ** 2
    require_at_most(size, _MOST_CLAUSES, "clauses to count the rows")
    return _count(cnf, inputs, bound)[bound - 1]


def _count(cnf: Cnf, inputs: Sequence[Weighted], limit: int) -> list[int]:
    """The sum of the weights of the true inputs, as far as `limit`."""
    if len(inputs) == 1:
        ((sat_literal, weight),) = inputs
        return [sat_literal] * min(weight, limit)
    check_time()
    middle = len(inputs) // 2
    first, second = _count(cnf, inputs[:middle], limit), _count(cnf, inputs[middle:], limit)
    return _sum(cnf, first, second)[:limit]


def _sum(cnf: Cnf, first: list[int], second: list[int]) -> list[int]:
    """The even places add up to at most two more than the odd ones, and never to less.

    So the two sums, interleaved, are in order but for one pair of neighbours.
    """
    if not first or not second:
        return first or second
    if len(first) == len(second) == 1:
        return [cnf.any_of(first + second), cnf.all_of(first + second)]
    evens, odds = _sum(cnf, first[::2], second[::2]), _sum(cnf, first[1::2], second[1::2])
    total = evens[:1]
    for place in range(max(len(odds), len(evens) - 1)):
        total += _sum(cnf, odds[place : place + 1], evens[place + 1 : place + 2])
    return total
