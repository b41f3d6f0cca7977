"""The depth-first walk that all searches share. A search says only what happens at a node.

A kernel keeps no state between calls. It is told a path, replays it, works until its allowance
ends, and says where it stopped. `search.py` uses that to share the tree among cores.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.edge_lists import EdgeLists, edge_lists, total_length
from csp_vs.runtime.instructions import Pointer, helper, pointer
from csp_vs.runtime.kernel import Kernel
from csp_vs.runtime.vertex_sets import (
    SetRows,
    Width,
    below,
    is_empty,
    lowest,
    set_rows,
    without_lowest,
)

#: What a kernel returns first: the length of the path at which it paused, or one of these.
FINISHED, STACK_FULL = -1, -2
#: A pass may touch this many slots past the end of its list.
SPARE_SLOTS = 8
#: What a node costs besides its lists, in edges passed over.
_NODE_WORK = 32
#: Replaying a path earns this many times its cost, so that it takes at most a quarter of the time.
_REPLAY_CREDIT = 3


class Memory(NamedTuple):
    """The arrays that one call works in."""

    #: The root's lists, as `edge_lists` takes them, and how many it has.
    edges: Words
    slots: Words
    bounds: Ints
    root_lists: int
    #: Three sets, and the number of a list, for each depth.
    sets: Words
    first_list: Ints
    replayed: Ints


class Place(NamedTuple):
    """Start at path[:length], and do all that follows it below the node at path[:top]."""

    path: Ints
    length: int
    top: int
    #: Pause after passing over this many edges, or finding this many results.
    allowance: int
    most_found: int
    #: On a pause, the next branch at each depth, or -1.
    following: Ints


class Tree(NamedTuple):
    """The nodes from the root to the current one. The sets and `first_list` are by depth."""

    width: Width
    lists: EdgeLists
    chosen: SetRows
    #: The vertices that may yet be chosen, apart from the branches.
    candidates: SetRows
    #: The branches not taken yet. They are taken in ascending order.
    branches: SetRows
    #: A node owns the lists from its own `first_list` up to its child's.
    first_list: Pointer
    #: The length of the path that this call replays. It is 0 once that is done.
    replayed: Pointer


def depth_first(
    begin: Callable[..., Any], visit: Callable[..., int], descend: Callable[..., bool]
) -> Kernel[tuple[int, int]]:
    """The kernel of a search, from its three helpers.

    - `begin(tree, given)` sets up the root, and returns the search's own state.
    - `visit(tree, state, depth, found)` counts the node's results, and sets its branches.
    - `descend(tree, state, depth, vertex)` builds a child, whose lists may be up to twice as
      long as its parent's, or returns False if no result lies below it.
    """

    def search(width: Width, memory: Memory, place: Place, given: Any) -> tuple[int, int]:
        tree, path = _planted(width, memory), pointer(place.path)
        state = begin(tree, given)
        depth, found, work = 0, 0, 0
        tree.replayed[0] = place.length
        while True:
            found = visit(tree, state, depth, found)
            if is_replayed(tree, depth):
                # An earlier call has had this node's results, and its branches up to the path.
                found = 0
                tree.branches[depth] = tree.branches[depth] & ~below(width, path[depth])
            while True:
                branches = tree.branches[depth]
                if is_empty(branches):
                    depth -= 1
                    if depth < place.top:
                        return FINISHED, found
                    continue
                path[depth] = lowest(branches)
                tree.branches[depth] = without_lowest(branches)
                if work > place.allowance or found > place.most_found:
                    return _paused(tree, depth, place.following), found

                used = total_length(tree.lists, 0, tree.first_list[depth + 1])
                own = total_length(tree.lists, tree.first_list[depth], tree.first_list[depth + 1])
                if used + 2 * own + SPARE_SLOTS > len(memory.slots):
                    return STACK_FULL, 0
                if is_replayed(tree, depth):
                    if depth + 1 == place.length:
                        tree.replayed[0] = 0
                    work -= _REPLAY_CREDIT * (own + _NODE_WORK)
                else:
                    work += own + _NODE_WORK
                if descend(tree, state, depth, path[depth]):
                    break
            depth += 1

    # The cache of compiled code files each kernel under its name.
    search.__qualname__ = visit.__module__.rpartition(".")[2]
    return Kernel(search)


@helper
def is_replayed(tree: Tree, depth: int) -> bool:
    """Whether an earlier call has visited this node already."""
    replayed: bool = depth < tree.replayed[0]
    return replayed


@helper
def _planted(width: Width, memory: Memory) -> Tree:
    sets = memory.sets
    tree = Tree(
        width,
        edge_lists(width, memory.edges, memory.slots, memory.bounds),
        set_rows(width, sets[0]),
        set_rows(width, sets[1]),
        set_rows(width, sets[2]),
        pointer(memory.first_list),
        pointer(memory.replayed),
    )
    tree.chosen[0] = below(width, 0)
    tree.first_list[0], tree.first_list[1] = 0, memory.root_lists
    return tree


@helper
def _paused(tree: Tree, depth: int, following: Ints) -> int:
    for above in range(depth + 1):
        branches = tree.branches[above]
        following[above] = -1 if is_empty(branches) else lowest(branches)
    return depth + 1
