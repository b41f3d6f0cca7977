"""Which edge, if any, lies inside each of many sets."""

import numpy as np

from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.instructions import pointer
from csp_vs.runtime.kernel import Kernel


def first_subset(edges: Words, sets: Words, tried: Ints, skipped: int = 0) -> Ints:
    """For set i, the index of the first of edges[:tried[i]] that lies inside it, or -1.

    The first `skipped` that do are passed over.
    """
    found = np.empty(len(sets), np.int64)
    for rows in bits.slices(len(sets), int(tried.max(initial=0)) // 16):
        check_time()
        scan = _first_subset.pick(int(tried[rows].sum()) // 4)
        scan(edges, sets[rows], tried[rows], skipped, found[rows])
    return found


@Kernel
def _first_subset(
    edge_rows: Words, set_rows: Words, tried: Ints, skipped: int, found: Ints
) -> None:
    words, edges, sets = edge_rows.shape[1], pointer(edge_rows), pointer(set_rows)
    for row in range(len(found)):
        found[row], inside = -1, 0
        for edge in range(tried[row]):
            w = 0
            while w < words and edges[edge * words + w] & ~sets[row * words + w] == 0:
                w += 1
            inside += w == words
            if inside > skipped:
                found[row] = edge
                break
