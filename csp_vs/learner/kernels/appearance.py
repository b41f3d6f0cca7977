"""Numbering vertices in the order in which they first appear in some sets."""

import numpy as np

from csp_vs.learner.kernels.zdd import next_vertex
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.instructions import bit, pointer
from csp_vs.runtime.kernel import Kernel


def by_appearance(sets: Words) -> tuple[Words, Ints]:
    """The same sets in the new numbers, and for each new number the old one."""
    renumbered, new_number = np.zeros_like(sets), np.full(64 * sets.shape[1], -1, np.int64)
    _renumber.pick(4 * (sets.size + bits.total_size(sets)))(sets, new_number, renumbered)
    seen = np.flatnonzero(new_number >= 0)
    return renumbered, seen[np.argsort(new_number[seen])]


@Kernel
def _renumber(sets: Words, number_array: Ints, renumbered: Words) -> None:
    words, old, new = sets.shape[1], pointer(sets), pointer(renumbered)
    new_number, count = pointer(number_array), 0
    for row in range(len(sets)):
        vertex = next_vertex(old, words, row, 0)
        while vertex < 64 * words:
            if new_number[vertex] < 0:
                new_number[vertex], count = count, count + 1
            new[row * words + (new_number[vertex] >> 6)] |= bit(new_number[vertex])
            vertex = next_vertex(old, words, row, vertex + 1)
