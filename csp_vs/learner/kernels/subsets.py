"""Which edge, if any, lies inside each of many sets."""

from collections.abc import Sized

import numpy as np

from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.kernel import Kernel, pointer, width_of


def first_subset(edges: Words, sets: Words, tried: Ints) -> Ints:
    """For set i, the index of the first of edges[:tried[i]] that lies inside it, or -1."""
    found = np.empty(len(sets), np.int64)
    width = width_of(edges.shape[1])
    for rows in bits.slices(len(sets), int(tried.max(initial=0)) // 16):
        check_time()
        scan = _first_subset.pick(int(tried[rows].sum()) // 4)
        scan(width, edges, sets[rows], tried[rows], found[rows])
    return found


@Kernel
def _first_subset(
    width: Sized, edge_rows: Words, set_rows: Words, tried: Ints, found: Ints
) -> None:
    words, edges, sets = len(width), pointer(edge_rows), pointer(set_rows)
    for row in range(len(found)):
        found[row] = -1
        for edge in range(tried[row]):
            w = 0
            while w < words and edges[edge * words + w] & ~sets[row * words + w] == 0:
                w += 1
            if w == words:
                found[row] = edge
                break
