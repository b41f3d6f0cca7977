"""Between rows of sets and a zero-suppressed decision diagram of them (Minato, 1993).

A node is a family of sets. Its first vertex divides it into the sets that lack that vertex and
the sets that have it, each of which is an earlier node.
"""

from collections.abc import Iterator

import numpy as np

from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.instructions import Pointer, bit, first_bit, helper, pointer
from csp_vs.runtime.kernel import Kernel

#: A diagram is an array with these columns, and a row for each node. The last is the whole family.
VERTEX, LACKING, HAVING = range(3)
#: The first two nodes: the family of no sets, and that of only the empty set.
NO_SETS, EMPTY_SET = range(2)
#: Sets that have more distinct prefixes than this, on average, have too little in common.
_PREFIXES_PER_SET = 6
#: The rows of a trie. For each prefix: the one that it extends, its last vertex, and the latest
#: prefix so far that extends it.
_SHORTER, _LAST_VERTEX, _LATEST_CHILD = range(3)
#: Blocks start short, so that a small limit stays interpreted, and end within the cache.
_FIRST_WORDS, _BLOCK_WORDS = 1 << 6, 1 << 16


def diagram_of(sets: Words, most_nodes: int) -> Ints | None:
    """None if it has more nodes, or the sets are too unlike. Some set must have a vertex."""
    room, vertices = _PREFIXES_PER_SET * len(sets) + 2, 64 * sets.shape[1]
    trie, prefix_of = np.zeros((3, room), np.int32), np.zeros(len(sets), np.int32)
    waiting, behind = np.full(vertices + 1, -1, np.int32), np.empty_like(prefix_of)
    prefixes = _fill_trie.pick(4 * room)(sets, trie, prefix_of, waiting, behind)
    if prefixes < 0:
        return None
    families = np.full(prefixes, NO_SETS, np.int32)
    families[prefix_of] = EMPTY_SET
    nodes, table = np.zeros((most_nodes, 3), np.int64), np.zeros(4 * most_nodes + 1, np.int64)
    count = _merge_equal.pick(4 * prefixes)(trie, families, nodes, table)
    return nodes[:count] if count >= 0 else None


@Kernel
def _fill_trie(
    sets: Words, trie: Ints, prefix_array: Ints, waiting_array: Ints, behind_array: Ints
) -> int:
    """Number the sets' distinct prefixes in the order of their last vertex, and give how many.

    Prefix 0 is empty. `prefix_of` ends with each set's whole prefix. If the trie is too short, the
    answer is -1.

    Each set waits in a list of its next vertex, so that a vertex touches only its own sets.
    `waiting` has the first set of each list, and `behind` the set that follows each.
    """
    shorter, last = pointer(trie[_SHORTER]), pointer(trie[_LAST_VERTEX])
    latest_child, prefix_of = pointer(trie[_LATEST_CHILD]), pointer(prefix_array)
    waiting, behind = pointer(waiting_array), pointer(behind_array)
    words, rows = sets.shape[1], pointer(sets)
    for row in range(len(sets)):
        vertex = next_vertex(rows, words, row, 0)
        behind[row], waiting[vertex] = waiting[vertex], row
    count = 1
    for vertex in range(64 * words):
        row, first_of_vertex = waiting[vertex], count
        while row >= 0:
            prefix = prefix_of[row]
            if latest_child[prefix] < first_of_vertex:
                if count == trie.shape[1]:
                    return -1
                latest_child[prefix], shorter[count], last[count] = count, prefix, vertex
                count += 1
            prefix_of[row] = latest_child[prefix]
            later, next_row = next_vertex(rows, words, row, vertex + 1), behind[row]
            behind[row], waiting[later] = waiting[later], row
            row = next_row
    return count


@helper
def next_vertex(rows: Pointer, words: int, row: int, start: int) -> int:
    """A set's lowest vertex from `start` on or, if there is none, the number of bits in a row."""
    wanted = -1 << (start & 63)
    for index in range(start >> 6, words):
        if rows[row * words + index] & wanted:
            return 64 * index + first_bit(rows[row * words + index] & wanted)
        wanted = -1
    return 64 * words


@Kernel
def _merge_equal(trie: Ints, families: Ints, nodes: Ints, table: Ints) -> int:
    """Give each prefix the node of the sets that complete it. The answer is the nodes used, or -1.

    Prefixes go from last to first, so one's family is whole by the time that it joins the shorter
    prefix's. `table` finds a node by a hash of its row.
    """
    count = EMPTY_SET + 1
    for prefix in range(len(families) - 1, 0, -1):
        shorter, vertex = trie[_SHORTER, prefix], int(trie[_LAST_VERTEX, prefix])
        lacking, having = int(families[shorter]), int(families[prefix])
        slot = (vertex * 1_000_003 + lacking * 7_919 + having * 104_729) % len(table)
        while table[slot] and not _is_node(nodes, table[slot], vertex, lacking, having):
            slot = (slot + 1) % len(table)
        if not table[slot]:
            if count == len(nodes):
                return -1
            nodes[count, VERTEX], nodes[count, LACKING] = vertex, lacking
            nodes[count, HAVING], table[slot] = having, count
            count += 1
        families[shorter] = table[slot]
    return count


@helper
def _is_node(nodes: Ints, node: int, vertex: int, lacking: int, having: int) -> bool:
    same_children = nodes[node, LACKING] == lacking and nodes[node, HAVING] == having
    return bool(same_children and nodes[node, VERTEX] == vertex)


def size_of(nodes: Ints) -> int:
    """How many sets a diagram has."""
    sizes = [0, 1]
    for node in nodes[EMPTY_SET + 1 :].tolist():
        sizes.append(sizes[node[LACKING]] + sizes[node[HAVING]])
    return sizes[-1]


def sets_of(nodes: Ints, vertices: int) -> Iterator[Words]:
    """The sets of a diagram, in blocks."""
    width, words = bits.words_for(vertices), _FIRST_WORDS
    current, taken = np.zeros(width, np.int64), np.empty(vertices, np.int64)
    node, depth = len(nodes) - 1, 0
    while node != NO_SETS or depth:
        check_time()
        out = np.empty((words // width + 1, width), np.int64)
        write = _write_sets.pick(4 * out.size + vertices)
        written, node, depth = write(nodes, node, depth, taken, current, out)
        yield out[:written]
        words = min(2 * words, _BLOCK_WORDS)


@Kernel
def _write_sets(
    nodes: Ints, node: int, depth: int, taken: Ints, current: Words, out: Words
) -> tuple[int, int, int]:
    """Walk on depth first until `out` is full. It gives the sets written, and where to go on.

    `taken[:depth]` are the nodes above whose vertices are in the `current` set.
    """
    written = 0
    while written < len(out) and (node != NO_SETS or depth):
        if node == EMPTY_SET:
            for index in range(len(current)):
                out[written, index] = current[index]
            written, node = written + 1, NO_SETS
            continue
        if node == NO_SETS:
            depth -= 1
            vertex, node = int(nodes[taken[depth], VERTEX]), int(nodes[taken[depth], LACKING])
        else:
            taken[depth] = node
            depth += 1
            vertex, node = int(nodes[node, VERTEX]), int(nodes[node, HAVING])
        current[vertex >> 6] ^= bit(vertex)
    return written, node, depth
