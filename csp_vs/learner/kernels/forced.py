"""Choosing at once all vertices that are the last candidate of some edge, within one level.

On sparse problems hundreds are forced together, and a level for each would cost a pass over
the edges for each. A forced vertex without a parent keeps its edge as critical for good.
"""

from csp_vs.learner.kernels.wordsets import word_of
from csp_vs.runtime.kernel import Pointer, helper, popcount


@helper
def find_forced(
    edges: Pointer,
    words: int,
    stack: Pointer,
    start: int,
    count: int,
    candidates: Pointer,
    roots: Pointer,
    forced: Pointer,
) -> bool:
    for w in range(words):
        forced[w] = 0
    for i in range(start, start + count):
        size = 0
        for w in range(words):
            size += popcount(word_of(edges, words, stack[i], w) & candidates[w])
        for w in range(words):
            forced[w] |= word_of(edges, words, stack[i], w) & candidates[w] & -(size == 1)
    some = 0
    for w in range(words):
        forced[w] &= roots[w]
        some |= forced[w]
    return some != 0


@helper
def keep_unhit(
    edges: Pointer,
    words: int,
    stack: Pointer,
    source: int,
    count: int,
    target: int,
    forced: Pointer,
    in_all: Pointer,
) -> int:
    """Copy down the edges that no forced vertex hits. Gives their number and their intersection."""
    kept = 0
    for w in range(words):
        in_all[w] = -1
    for i in range(source, source + count):
        handle, touched = stack[i], 0
        for w in range(words):
            touched |= word_of(edges, words, handle, w) & forced[w]
        stack[target + kept] = handle
        kept += touched == 0
        for w in range(words):
            in_all[w] &= word_of(edges, words, handle, w) | -(touched != 0)
    return kept


@helper
def update_critical(
    edges: Pointer,
    words: int,
    stack: Pointer,
    lists: int,
    end: int,
    forced: Pointer,
    candidates: Pointer,
    fatal: Pointer,
) -> int:
    """The new end of the lists of critical edges, or -1 if a chosen vertex has none left."""
    at, head = lists, lists
    while at < end:
        length = stack[at]
        kept = keep_unhit(edges, words, stack, at + 1, length, head + 1, forced, fatal)
        if kept == 0:
            return -1
        stack[head] = kept
        at, head = at + length + 1, head + kept + 1
        for w in range(words):
            candidates[w] &= ~fatal[w]
    return head
