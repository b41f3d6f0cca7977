"""Pruning for `--max-literals`. `peers` gives, for each vertex, the range of its attribute's."""

from csp_vs.learner.kernels.wordsets import SETS_PER_LEVEL, discard_range, word_of
from csp_vs.runtime.kernel import Pointer, first_bit, helper


@helper
def attributes_on(path: Pointer, depth: int, peers: Pointer) -> int:
    """How many attributes the chosen vertices constrain."""
    attributes = 0
    for d in range(depth):
        first = 1
        for earlier in range(d if peers[2 * path[d] + 1] - peers[2 * path[d]] > 1 else 0):
            first &= peers[2 * path[earlier]] != peers[2 * path[d]]
        attributes += first
    return attributes


@helper
def without_attributes(
    sets: Pointer,
    at: int,
    words: int,
    candidates: Pointer,
    path: Pointer,
    depth: int,
    peers: Pointer,
) -> None:
    """Store the candidates on attributes that are not constrained yet."""
    for w in range(words):
        sets[at + w] = candidates[w]
    for d in range(depth):
        discard_range(sets, at, peers[2 * path[d]], peers[2 * path[d] + 1])


@helper
def needs_more_than(
    spare: int,
    edges: Pointer,
    words: int,
    stack: Pointer,
    start: int,
    count: int,
    candidates: Pointer,
    sets: Pointer,
    fresh: int,
    peers: Pointer,
) -> bool:
    """Whether more than `spare` edges each need an attribute of their own. Uses up `fresh`."""
    for i in range(start, start + count):
        shared = 0
        for w in range(words):
            shared |= word_of(edges, words, stack[i], w) & candidates[w] & ~sets[fresh + w]
        if shared:
            continue
        spare -= 1
        if spare < 0:
            return True
        for w in range(words):
            word = word_of(edges, words, stack[i], w)
            while word & sets[fresh + w]:
                vertex = 64 * w + first_bit(word & sets[fresh + w])
                discard_range(sets, fresh, peers[2 * vertex], peers[2 * vertex + 1])
    return False


@helper
def apply_cap(
    cap: int,
    edges: Pointer,
    words: int,
    stack: Pointer,
    start: int,
    count: int,
    candidates: Pointer,
    sets: Pointer,
    path: Pointer,
    depth: int,
    peers: Pointer,
) -> None:
    """Drop the candidates that would constrain too many attributes. Overwrites this level's set."""
    fresh, spare = depth * SETS_PER_LEVEL * words, cap - attributes_on(path, depth, peers)
    without_attributes(sets, fresh, words, candidates, path, depth, peers)
    if spare <= 0:
        for w in range(words):
            candidates[w] &= ~sets[fresh + w]
    elif needs_more_than(spare, edges, words, stack, start, count, candidates, sets, fresh, peers):
        for w in range(words):
            candidates[w] = 0
