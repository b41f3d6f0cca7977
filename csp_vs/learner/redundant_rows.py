"""Dropping redundant negative rows without the matrix of edges, which long chains make huge."""

import numpy as np

from csp_vs.learner.vertices import Vertices
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time

#: A matrix of up to this many bits (8 MB) is quicker to build and reduce than to avoid.
_SMALL_MATRIX_BITS = 1 << 26
#: With shorter chains, the matrix is no more than a few times the size of the table.
_LONG_CHAIN = 32
#: Each round is a pass over the rows, so a fixed number of them keeps this linear.
_ROUNDS = 300


def rows_to_keep(vertices: Vertices, negatives: Ints) -> Ints:
    """The indices of the rows to keep. Each round takes the next row nearest to S, and drops
    those that every literal against it rejects too."""
    size, chains = len(vertices.parent), int((vertices.parent < 0).sum())
    if size < _LONG_CHAIN * chains or len(negatives) * size <= _SMALL_MATRIX_BITS:
        return np.arange(len(negatives))
    kept = np.argsort(_rejections(vertices, negatives), kind="stable")
    for done in range(_ROUNDS):
        if done >= len(kept):
            break
        check_time()
        against = np.append(vertices.reject(negatives[kept[done : done + 1]]), False)
        loosest = vertices.select(against[:-1] & ~against[vertices.parent])
        later = kept[done + 1 :]
        kept = np.append(kept[: done + 1], later[~loosest.reject(negatives[later]).all(axis=1)])
    return np.sort(kept)


def _rejections(vertices: Vertices, negatives: Ints) -> Ints:
    """Roughly how many vertices reject each row: those whose range does not hold its point."""
    total = np.zeros(len(negatives), np.int64)
    for at in np.unique(vertices.attribute).tolist():
        own, points = vertices.attribute == at, negatives[:, at]
        started = np.searchsorted(np.sort(vertices.low[own]), points, "right")
        total += own.sum() - started + np.searchsorted(np.sort(vertices.high[own]), points)
    return total
