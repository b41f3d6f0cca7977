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
NODE_WORK = 32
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
    #: The most edges that all the lists together can hold.
    room: int


class WalkState(NamedTuple):
    #: The length of the path at which a walk paused, `FINISHED` or `STACK_FULL`.
    status: int
    found: int
    work: int


@helper
def _no_hand_over(tree: Tree, state: Any, place: Place, depth: int, so_far: WalkState) -> WalkState:
    return so_far


def walk_of(
    visit: Callable[..., int],
    descend: Callable[..., bool],
    cost: Callable[..., int],
    hand_over: Callable[..., WalkState] = _no_hand_over,
) -> Callable[..., WalkState]:
    """The walk below a node, from a search's helpers. Of a `Tree`, it needs only `width`,
    `branches` and `replayed`.

    - `visit(tree, state, depth, found)` counts the node's results, and sets its branches.
    - `descend(tree, state, depth, vertex)` builds a child, or returns False if no result lies
      below it.
    - `cost(tree, depth)` is the work of a child, or `STACK_FULL` if there is no room for one.
    - `hand_over(tree, state, place, depth, so_far)` may take a visited node's branches away, and
      do their work by another walk. This one goes on unless that pauses.
    """

    @helper
    def walk(tree: Tree, state: Any, place: Place, root: int, so_far: WalkState) -> WalkState:
        depth, top, path = root, max(root, place.top), place.path
        found, work = so_far.found, so_far.work
        while True:
            found = visit(tree, state, depth, found)
            if is_replayed(tree, depth):
                found = 0  # An earlier call has had this node's results.
            status, found, work = hand_over(
                tree, state, place, depth, WalkState(FINISHED, found, work)
            )
            if status != FINISHED:
                _note_following(tree, root, depth, place)
                return WalkState(status, found, work)
            if is_replayed(tree, depth):
                # It has had the branches up to the path too.
                tree.branches[depth] = tree.branches[depth] & ~below(tree.width, path[depth])
            while True:
                branches = tree.branches[depth]
                if is_empty(branches):
                    depth -= 1
                    if depth < top:
                        return WalkState(FINISHED, found, work)
                    continue
                vertex = path[depth] = lowest(branches)
                tree.branches[depth] = without_lowest(branches)
                is_spent = work > place.allowance or found > place.most_found
                # A pause short of the end of the path would have the next call repeat results.
                if is_spent and not is_replayed(tree, depth):
                    _note_following(tree, root, depth + 1, place)
                    return WalkState(depth + 1, found, work)

                step = cost(tree, depth)
                if step == STACK_FULL:
                    return WalkState(STACK_FULL, 0, work)
                if is_replayed(tree, depth):
                    if depth + 1 == place.length:
                        tree.replayed[0] = 0
                    step *= -_REPLAY_CREDIT
                work += step
                if descend(tree, state, depth, vertex):
                    break
            depth += 1

    return walk


def depth_first(
    begin: Callable[..., Any],
    visit: Callable[..., int],
    descend: Callable[..., bool],
    hand_over: Callable[..., WalkState] = _no_hand_over,
) -> Kernel[tuple[int, int]]:
    """The kernel of a search. `begin(tree, given)` sets up the root, and returns the search's own
    state. For the other helpers, see `walk_of`. A child's lists may be up to twice as long as
    its parent's.
    """
    walk = walk_of(visit, descend, _cost_of_lists, hand_over)

    def search(width: Width, memory: Memory, place: Place, given: Any) -> tuple[int, int]:
        tree = _planted(width, memory)
        state = begin(tree, given)
        tree.replayed[0] = place.length
        status, found, _ = walk(tree, state, _opened(place), 0, WalkState(FINISHED, 0, 0))
        return status, found

    # The cache of compiled code files each kernel under its name.
    search.__qualname__ = visit.__module__.rpartition(".")[2]
    return Kernel(search)


@helper
def is_replayed(tree: Tree, depth: int) -> bool:
    """Whether an earlier call has visited this node already."""
    replayed: bool = depth < tree.replayed[0]
    return replayed


@helper
def _cost_of_lists(tree: Tree, depth: int) -> int:
    used = total_length(tree.lists, 0, tree.first_list[depth + 1])
    own = total_length(tree.lists, tree.first_list[depth], tree.first_list[depth + 1])
    return own + NODE_WORK if used + 2 * own + SPARE_SLOTS <= tree.room else STACK_FULL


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
        len(memory.slots),
    )
    tree.chosen[0] = below(width, 0)
    tree.first_list[0], tree.first_list[1] = 0, memory.root_lists
    return tree


@helper
def _opened(place: Place) -> Place:
    """With pointers for its arrays, which cost nothing to pass to a helper."""
    path, following = pointer(place.path), pointer(place.following)
    return Place(path, place.length, place.top, place.allowance, place.most_found, following)


@helper
def _note_following(tree: Tree, start: int, stop: int, place: Place) -> None:
    for depth in range(start, stop):
        branches = tree.branches[depth]
        place.following[depth] = -1 if is_empty(branches) else lowest(branches)
