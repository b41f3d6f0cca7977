"""The conditions that a rule may gain, counted all at once from a histogram of the rows.

The bins of all columns are laid end to end. Most conditions are a range of bins or its
complement, so one running sum counts them all.
"""

from collections.abc import Iterable
from math import lgamma, log, log2, log10
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from csp_vs.induction.columns import Column
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.rules import Examples
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints

Floats = NDArray[np.floating[Any]]

#: An interval is cut at up to so many quantiles, and at fewer in a wide table, to bound the work.
_MOST_BINS, _FEWEST_BINS, _BINS_IN_ALL = 256, 16, 4096
#: Counts are estimated from a sample of the rows if these have more cells than this.
_SAMPLED_CELLS = 100_000
_FEWEST_SAMPLED_ROWS = 1000
#: The calls into numpy for one histogram take as long as counting this many cells.
_WORK_A_CALL = 25_000
#: Many conditions say nearly the same, so lengths are weighted down, as in RIPPER. As in BIC, the
#: weight grows with the logarithm of the rows, which keeps a large table's model readable.
_LEAST_WEIGHT, _WEIGHT_A_DIGIT = 0.6, 1 / 3
#: A length in bits that no condition could repay.
_NEVER = 1e12


def log2_choose(total: float, chosen: float) -> float:
    return (lgamma(total + 1) - lgamma(chosen + 1) - lgamma(total - chosen + 1)) / log(2)


class Condition(NamedTuple):
    #: An index into the table's columns.
    column: int
    #: The bins of that column that it accepts, as the bits of an integer.
    accepted: int
    #: The bits that it takes to name it among all conditions, weighted.
    length: float


Body = tuple[Condition, ...]


def length_of(body: Body) -> float:
    return sum(condition.length for condition in body)


class Conditions:
    """Candidates are numbered: first the ranges, and then the subsets."""

    def __init__(self, examples: Examples, attributes: list[int]) -> None:
        self._language = language = examples.language
        most = min(_MOST_BINS, max(_FEWEST_BINS, _BINS_IN_ALL // max(1, len(attributes))))
        columns = (Column.of(at, language[at], examples.points[:, at], most) for at in attributes)
        self._columns = [column for column in columns if len(column.ranges)]
        self._starts = np.cumsum([0, *(column.size + 1 for column in self._columns)])
        shape = (len(self._columns), len(examples))
        self._by_column = np.empty(shape, np.min_scalar_type(self._starts[-1]))
        for index, column in enumerate(self._columns):
            self._by_column[index] = column.bin_of[examples.points[:, column.attribute]]
        self._by_row = np.ascontiguousarray(self._by_column.T)
        self._by_row += self._starts[:-1].astype(self._by_row.dtype)
        #: How many cells and candidates have been counted. It stands for time, but is repeatable.
        self.work = 0
        if self._columns:
            self._number_candidates()

    def __bool__(self) -> bool:
        return bool(self._columns)

    def _number_candidates(self) -> None:
        columns, starts = self._columns, self._starts
        counts = [len(column.ranges) for column in columns]
        owner = np.repeat(np.arange(len(columns)), counts)
        low, high, inside = np.concatenate([column.ranges for column in columns]).T
        self._low, self._end = starts[owner] + low, starts[owner] + high + 1
        self._outside = np.flatnonzero(inside == 0)
        self._outside_owner = owner[self._outside]
        lengths = np.log2(counts)[owner].tolist()
        subset_bins: list[int] = []
        subset_owner: list[int] = []
        for index, column in enumerate(columns):
            if column.takes_subsets:
                values = len(self._language[column.attribute].values)
                subset_bins += range(starts[index], starts[index] + values)
                subset_owner += [index] * values
                lengths += [log2(values) + log2_choose(values, k) for k in range(1, values)]
                # The set of all values is `?`, which is no condition.
                lengths.append(_NEVER)
        self._subset_bins = np.array(subset_bins, np.int64)
        self._subset_owner = np.array(subset_owner, np.int64)
        self._subset_first = np.searchsorted(self._subset_owner, self._subset_owner)
        self._owner = np.concatenate([owner, self._subset_owner])
        weight = max(_LEAST_WEIGHT, _WEIGHT_A_DIGIT * log10(len(self._by_row)))
        self.lengths: Floats = weight * (np.array(lengths) + log2(len(columns)))
        #: Where each column's ranges start, and each column's subsets, and where they all end.
        self.groups: Ints = np.unique(
            np.concatenate([np.cumsum([0, *counts]), len(owner) + self._subset_first])
        )
        if subset_bins:
            self.groups = np.append(self.groups, len(lengths))

    def histogram(self, rows: Ints) -> Floats:
        """How many of these rows are in each bin. Of many rows, it is an estimate."""
        most = max(_FEWEST_SAMPLED_ROWS, _SAMPLED_CELLS // len(self._columns))
        sample = rows
        if len(rows) > 2 * most:
            sample = rows[np.random.default_rng(0).integers(len(rows), size=most)]
        cells = self._by_row.take(sample, axis=0).ravel()
        self.work += len(cells) + len(rows) + 8 * len(self.lengths) + _WORK_A_CALL
        return np.bincount(cells, minlength=self._starts[-1]) * (len(rows) / max(1, len(sample)))

    def subset_order(self, positives: Floats, negatives: Floats) -> Ints:
        """For each pair of histograms, each set's bins by falling precision.

        The best subset is a prefix of that order (Breiman and others, 1984).
        """
        own, other = positives[:, self._subset_bins], negatives[:, self._subset_bins]
        keys = self._subset_owner - own / (own + other + 1)
        return np.asarray(self._subset_bins[np.argsort(keys, axis=1, kind="stable")])

    def counts(self, histograms: Floats, order: Ints) -> Floats:
        """For each histogram, how many of its rows each candidate accepts."""
        before = _running_sums(histograms)
        in_ranges = before.take(self._end, axis=1) - before.take(self._low, axis=1)
        known = before[:, self._starts[1:] - 1] - before[:, self._starts[:-1]]
        in_ranges[:, self._outside] = known[:, self._outside_owner] - in_ranges[:, self._outside]
        before = _running_sums(np.take_along_axis(histograms, order, axis=1))
        counts = np.concatenate([in_ranges, before[:, 1:] - before[:, self._subset_first]], axis=1)
        # Rounding can leave an estimated count just below zero.
        return np.asarray(np.maximum(counts, 0))

    def candidate(self, number: int, order: Ints) -> Condition:
        index = int(self._owner[number])
        start, place = int(self._starts[index]), number - len(self._low)
        if place >= 0:
            chosen = order[self._subset_first[place] : place + 1] - start
            accepted = sum(1 << own for own in chosen.tolist())
        else:
            column = self._columns[index]
            low, high, inside = column.ranges[number - self.groups[index]].tolist()
            accepted = bits.span(low, high) ^ (0 if inside else bits.span(0, column.size - 1))
        return Condition(index, accepted, float(self.lengths[number]))

    def _flags(self, condition: Condition) -> Bools:
        return bits.to_flags(condition.accepted, self._columns[condition.column].size + 1)

    def select(self, rows: Ints, conditions: Iterable[Condition]) -> Ints:
        """Those of the rows that meet all the conditions."""
        for condition in conditions:
            rows = rows[self._flags(condition).take(self._by_column[condition.column].take(rows))]
        return rows

    def hypothesis(self, conditions: Iterable[Condition]) -> Hypothesis:
        atoms = []
        for condition in conditions:
            column = self._columns[condition.column]
            atoms.append((column.attribute, bits.from_flags(self._flags(condition)[column.bin_of])))
        return Hypothesis.of_atoms(self._language, atoms)


def _running_sums(histograms: Floats) -> Floats:
    before = np.zeros((len(histograms), histograms.shape[1] + 1))
    np.cumsum(histograms, axis=1, out=before[:, 1:])
    return before
