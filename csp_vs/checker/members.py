"""Checks on each claimed member of G by itself: consistent, maximal and listed once.

The learner tests for critical rows too. The test is repeated here on purpose, in other code.
"""

import numpy as np

from csp_vs.checker.matrix import RejectionMatrix
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints, Words
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.instructions import bit, first_bit, pointer
from csp_vs.runtime.kernel import Kernel

#: Bits to transpose at a time, which bounds the memory that unpacking them takes.
_BLOCK_BITS = 1 << 24
#: An odd multiplier (2^64 over the golden ratio) and a shift, which spread each bit over the hash.
_MULTIPLIER, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(29)


def flawed(matrix: RejectionMatrix, members: Words) -> Bools:
    """Which members cover a negative row, or would still cover none if one literal were looser."""
    flags = np.empty(len(members), np.bool_)
    rejected, every_row = (
        _rejected_rows(matrix),
        bits.pack(np.ones((1, len(matrix.rows)), np.bool_)),
    )
    # A rough cost of one member, from the first few: each literal makes three passes over the
    # rows. It decides only the size of a slice, and whether compiling the kernel pays.
    typical = int(bits.sizes(members[:100]).max(initial=0)) + 1
    work = typical * (3 * every_row.size + 2)
    for some in bits.slices(len(members), work // 8):
        check_time()
        room = (np.empty(matrix.literal_count, np.int64), every_row.copy(), every_row.copy())
        check = _check.pick(len(flags[some]) * work // 2)
        check(
            members[some],
            rejected,
            every_row,
            matrix.parent,
            matrix.subtree_end,
            *room,
            flags[some],
        )
    return flags


def _rejected_rows(matrix: RejectionMatrix) -> Words:
    """For each literal, and last for `?`, the set of rows that it rejects."""
    # A block is a multiple of 64 rows, so that its words can be set beside the next block's.
    step = 64 * max(1, _BLOCK_BITS // 64 // (matrix.literal_count + 1))
    blocks = (matrix.rows[at : at + step] for at in range(0, max(1, len(matrix.rows)), step))
    by_literal = np.hstack(
        [bits.pack(bits.unpack(block, matrix.literal_count).T) for block in blocks]
    )
    return np.vstack([by_literal, np.zeros((1, by_literal.shape[1]), np.int64)])


@Kernel
def _check(
    member_rows: Words,
    rejected_rows: Words,
    every_row: Words,
    parent: Ints,
    subtree_end: Ints,
    tightest_room: Ints,
    once_room: Words,
    twice_room: Words,
    flags: Bools,
) -> None:
    """`once` and `twice` are the rows that at least one, and two, tightest literals reject."""
    members, rejected, rows = pointer(member_rows), pointer(rejected_rows), pointer(every_row)
    tightest, once, twice = pointer(tightest_room), pointer(once_room), pointer(twice_room)
    words, row_words = member_rows.shape[1], every_row.shape[1]
    for member in range(len(flags)):
        size = 0
        for w in range(words):
            word = members[member * words + w]
            while word:
                literal = 64 * w + first_bit(word)
                word &= ~bit(literal)
                if size and literal < subtree_end[tightest[size - 1]]:
                    size -= 1
                tightest[size] = literal
                size += 1
        for r in range(row_words):
            once[r], twice[r] = 0, 0
        for i in range(size):
            own = tightest[i] * row_words
            for r in range(row_words):
                twice[r] |= once[r] & rejected[own + r]
                once[r] |= rejected[own + r]
        covered = 0
        for r in range(row_words):
            covered |= rows[r] & ~once[r]
        needed = 0
        for i in range(size):
            own, above = tightest[i] * row_words, int(parent[tightest[i]])
            looser = (above if above >= 0 else len(parent)) * row_words
            for r in range(row_words):
                if rejected[own + r] & ~twice[r] & ~rejected[looser + r]:
                    needed += 1
                    break
        flags[member] = covered != 0 or needed < size


def repeats(members: Words) -> list[int]:
    """The members that equal an earlier one. A hash narrows the search, and is not trusted."""
    keys = np.zeros(len(members), np.uint64)
    for word in members.view(np.uint64).T:
        keys = (keys ^ keys >> _SHIFT) * _MULTIPLIER + word
    ordered = np.sort(keys)
    suspects = np.flatnonzero(np.isin(keys, ordered[1:][ordered[1:] == ordered[:-1]]))
    _, firsts = np.unique(members[suspects], axis=0, return_index=True)
    found: list[int] = np.delete(suspects, firsts).tolist()
    return found
