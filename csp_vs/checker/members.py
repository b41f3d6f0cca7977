"""Checks on each claimed member of G by itself: consistent, maximal and listed once."""

import numpy as np

from csp_vs.checker.table import Table
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints, Words
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.kernel import Kernel, bit, first_bit, pointer


def flawed(table: Table, members: Words) -> Bools:
    """Which members cover a negative row, or would still cover none if one literal were looser."""
    flags = np.empty(len(members), np.bool_)
    rejected, every_row = _rejected_rows(table), bits.pack(np.ones((1, len(table.rows)), np.bool_))
    typical = int(bits.sizes(members[:100]).max(initial=0)) + 1
    work = typical * (3 * every_row.size + 2)
    for some in bits.slices(len(members), work // 8):
        check_time()
        room = (np.empty(len(table), np.int64), every_row.copy(), every_row.copy())
        check = _check.pick(len(flags[some]) * work // 2)
        check(
            members[some], rejected, every_row, table.parent, table.subtree_end, *room, flags[some]
        )
    return flags


def _rejected_rows(table: Table) -> Words:
    """For each literal, and last for `?`, the set of rows that it rejects."""
    step = 64 * max(1, (1 << 18) // (len(table) + 1))
    blocks = (table.rows[at : at + step] for at in range(0, max(1, len(table.rows)), step))
    by_literal = np.hstack([bits.pack(bits.unpack(block, len(table)).T) for block in blocks])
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
        keys = (keys ^ keys >> np.uint64(29)) * np.uint64(0x9E3779B97F4A7C15) + word
    ordered = np.sort(keys)
    suspects = np.flatnonzero(np.isin(keys, ordered[1:][ordered[1:] == ordered[:-1]]))
    _, firsts = np.unique(members[suspects], axis=0, return_index=True)
    found: list[int] = np.delete(suspects, firsts).tolist()
    return found
