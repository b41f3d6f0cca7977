"""Operations that the search kernels share. A set is a run of words at an offset in memory."""

from csp_vs.runtime.kernel import Pointer, bit, first_bit, helper, popcount

#: A search keeps this many sets for each level. The second is the branches still to come.
SETS_PER_LEVEL = 3


@helper
def handle_of(edges: Pointer, words: int, edge: int) -> int:
    """What a search keeps on its stack for an edge: the edge itself if it fits, else its offset."""
    handle: int = edges[edge] if words == 1 else edge * words
    return handle


@helper
def word_of(edges: Pointer, words: int, handle: int, w: int) -> int:
    word: int = handle if words == 1 else edges[handle + w]
    return word


@helper
def hits(edges: Pointer, words: int, handle: int, vertex: int) -> int:
    """All ones if the edge contains the vertex, else zero: a mask, so that no branch is needed."""
    return -(word_of(edges, words, handle, vertex >> 6) >> (vertex & 63) & 1)


@helper
def first_of(sets: Pointer, at: int, words: int) -> int:
    """The lowest element, or -1."""
    for w in range(words):
        if sets[at + w]:
            return 64 * w + first_bit(sets[at + w])
    return -1


@helper
def discard(sets: Pointer, at: int, vertex: int) -> None:
    sets[at + (vertex >> 6)] &= ~bit(vertex)


@helper
def shortest_edge(
    edges: Pointer, words: int, stack: Pointer, start: int, count: int, within: Pointer
) -> int:
    """The handle of the listed edge with the fewest vertices in `within`."""
    best = 1 << 62
    for i in range(start, start + count):
        size = 0
        for w in range(words):
            size += popcount(word_of(edges, words, stack[i], w) & within[w])
        best = min(best, size << 40 | i)
    handle: int = stack[best & (1 << 40) - 1]
    return handle


@helper
def contains(own: Pointer, words: int, vertex: int) -> bool:
    """Membership in a scratch set. Indexing by a variable would force it out of registers."""
    if words > 8:
        return bool(own[vertex >> 6] & bit(vertex))
    found = 0
    for w in range(words):
        found |= own[w] if w == vertex >> 6 else 0
    return found & bit(vertex) != 0


@helper
def _range_word(w: int, start: int, stop: int) -> int:
    """Word w of the set start..stop-1, which must reach into that word."""
    from_start = -1 << (start & 63) if w == start >> 6 else -1
    return from_start & ~(-1 << (stop & 63)) if w == stop >> 6 else from_start


@helper
def discard_range(sets: Pointer, at: int, start: int, stop: int) -> None:
    for w in range(start >> 6, stop + 63 >> 6):
        sets[at + w] &= ~_range_word(w, start, stop)


@helper
def size_in_range(sets: Pointer, at: int, start: int, stop: int) -> int:
    size = 0
    for w in range(start >> 6, stop + 63 >> 6):
        size += popcount(sets[at + w] & _range_word(w, start, stop))
    return size


@helper
def pause(sets: Pointer, words: int, depth: int, following: Pointer) -> int:
    """Note each level's next branch, or -1, and give the length of the path to resume at."""
    for level in range(depth + 1):
        following[level] = first_of(sets, (level * SETS_PER_LEVEL + 1) * words, words)
    return depth + 1
