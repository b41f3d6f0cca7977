"""A column as the search for rules sees it: its points grouped into *bins*, and ranges of them."""

from typing import NamedTuple

import numpy as np

from csp_vs.model.attribute import Attribute
from csp_vs.runtime.bits import Ints


class Column(NamedTuple):
    attribute: int
    #: The bin of each point. A missing cell has the last bin to itself.
    bin_of: Ints
    #: One row for each range of bins: low, high, and 1 to accept its inside or 0 its outside.
    ranges: Ints
    takes_subsets: bool

    @property
    def size(self) -> int:
        return int(self.bin_of[-1])

    @classmethod
    def of(cls, at: int, attribute: Attribute, cells: Ints, most_bins: int) -> "Column":
        bin_of: Ints = np.arange(attribute.size + 1)
        if attribute.kind == "interval":
            bin_of = _quantile_bins(attribute, cells, most_bins)
            last = int(bin_of[-1]) - 1
            ranges = [r for cut in range(last) for r in ((0, cut, 1), (cut + 1, last, 1))]
        else:
            literals = attribute.literals
            ranges = list(zip(literals.low.tolist(), literals.high.tolist(), literals.inside))
        if attribute.kind == "set" and attribute.size > 1:
            ranges += [(point, point, 1) for point in range(len(attribute.values))]
        # Every subset of three values is one value, or all but one.
        takes_subsets = attribute.kind == "set" and len(attribute.values) > 3
        return cls(at, bin_of, np.array(ranges, np.int64).reshape(-1, 3), takes_subsets)


def _quantile_bins(attribute: Attribute, cells: Ints, most: int) -> Ints:
    known = np.sort(cells[cells < attribute.size])
    ends = np.unique(known)
    if len(ends) > most:
        ends = np.unique(known[np.arange(1, most + 1) * len(known) // most - 1])
    bin_of = np.searchsorted(ends[:-1], np.arange(attribute.size + 1))
    bin_of[-1] = bin_of[-2] + 1
    return bin_of
