"""Checks on each claimed member of G by itself: consistent, maximal and listed once.

The learner tests for critical rows too. The test is repeated here on purpose, in other code.
"""

import numpy as np

from csp_vs.checker.matrix import RejectionMatrix
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints, Words
from csp_vs.runtime.instructions import Pointer, bit, first_bit, helper, pointer
from csp_vs.runtime.kernel import Kernel
from csp_vs.runtime.threads import on_all_cores
from csp_vs.runtime.vertex_sets import Width, below, meets, set_rows, width_of

#: The rows are taken in blocks of this many words, so that a set of them is one vector.
_BLOCK_WORDS = 8
#: An odd multiplier (2^64 over the golden ratio) and a shift, which spread each bit over the hash.
_MULTIPLIER, _SHIFT = np.uint64(0x9E3779B97F4A7C15), np.uint64(29)


def flawed(matrix: RejectionMatrix, members: Words) -> Bools:
    """Which members cover a negative row, or would still cover none if one literal were looser."""
    flags, rejected = np.ones(len(members), np.bool_), _rejected_rows(matrix)
    # A rough cost of one member, from the first few. It decides only the size of a slice, and
    # whether compiling the kernel pays.
    typical = int(bits.sizes(members[:100]).max(initial=0)) + 1
    work = 3 * typical * (len(rejected) + 1) + members.shape[1]

    def check(some: slice) -> None:
        tightest = np.empty(matrix.literal_count, np.int64)
        chains = (matrix.parent, matrix.subtree_end)
        kernel = _check.pick(len(flags[some]) * work)
        kernel(width_of(_BLOCK_WORDS), members[some], rejected, chains, tightest, flags[some])

    on_all_cores(check, list(bits.slices(len(members), work)))
    return flags


def _rejected_rows(matrix: RejectionMatrix) -> Words:
    """For each block of rows: those that each literal rejects, then none, for `?`, and then all."""
    count, step = matrix.literal_count, 64 * _BLOCK_WORDS
    rejected = np.zeros((-(-len(matrix.rows) // step), count + 2, _BLOCK_WORDS), np.int64)
    for number, block in enumerate(rejected):
        rows = matrix.rows[number * step : (number + 1) * step]
        words = bits.words_for(len(rows))
        block[:count, :words] = bits.pack(bits.unpack(rows, count).T)
        block[-1, :words] = bits.pack(np.ones((1, len(rows)), np.bool_))
    return rejected


@Kernel
def _check(
    width: Width,
    members: Words,
    rejected_array: Words,
    chains: tuple[Ints, Ints],
    tightest_array: Ints,
    flags: Bools,
) -> None:
    """`once` and `twice` are the rows that at least one, and two, tightest literals reject."""
    parent, subtree_end = chains
    blocks, step, words = rejected_array.shape
    rejected = set_rows(width, rejected_array.reshape(blocks * step, words))
    tightest, anything, every_row = pointer(tightest_array), step - 2, step - 1
    for member in range(len(flags)):
        size = _tightest_literals(pointer(members[member]), members.shape[1], subtree_end, tightest)
        # The first `unneeded` of those have had no critical row so far.
        unneeded, covers_a_row = size, False
        for block in range(0, blocks * step, step):
            once = twice = below(width, 0)
            for place in range(size):
                twice = twice | once & rejected[block + tightest[place]]
                once = once | rejected[block + tightest[place]]
            covers_a_row |= meets(rejected[block + every_row], ~once)
            for place in range(unneeded - 1, -1, -1):
                literal = tightest[place]
                looser = parent[literal] if parent[literal] >= 0 else anything
                if meets(rejected[block + literal], ~(twice | rejected[block + looser])):
                    unneeded -= 1
                    tightest[place], tightest[unneeded] = tightest[unneeded], literal
        flags[member] = covers_a_row or unneeded > 0


@helper
def _tightest_literals(member: Pointer, words: int, subtree_end: Ints, tightest: Pointer) -> int:
    """List the member's literals that have no child in it, and give their number."""
    size = 0
    for at in range(words):
        word = member[at]
        while word:
            literal = 64 * at + first_bit(word)
            word &= ~bit(literal)
            if size and literal < subtree_end[tightest[size - 1]]:
                size -= 1
            tightest[size] = literal
            size += 1
    return size


def repeats(members: Words) -> list[int]:
    """The members that equal an earlier one. A hash narrows the search, and is not trusted."""
    slices = list(bits.slices(len(members), 8 * members.shape[1]))
    keys = np.empty(len(members), np.uint64)
    for some in slices:
        keys[some] = _hashes(members[some])
    keys.sort()
    shared = keys[1:][keys[1:] == keys[:-1]]
    if not len(shared):
        return []
    suspects = np.flatnonzero(
        np.concatenate([np.isin(_hashes(members[some]), shared) for some in slices])
    )
    _, firsts = np.unique(members[suspects], axis=0, return_index=True)
    found: list[int] = np.delete(suspects, firsts).tolist()
    return found


def _hashes(members: Words) -> Ints:
    keys = np.zeros(len(members), np.uint64)
    for word in members.view(np.uint64).T:
        keys = (keys ^ keys >> _SHIFT) * _MULTIPLIER + word
    return keys
