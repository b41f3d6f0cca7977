"""Runs a depth-first kernel in short slices, on all cores, with results in depth-first order.

A kernel keeps no state between calls. It is told where to resume, replays the path there, and
works until its allowance ends. What is left is then cut in two, so that idle cores get work.
The order of results never depends on the cuts, and every wait is a few milliseconds.
"""

import threading
from collections.abc import Callable, Iterator
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from csp_vs.learner.kernels.tree import FINISHED, SPARE_SLOTS, STACK_FULL, Memory, Place
from csp_vs.runtime.bits import Words
from csp_vs.runtime.budget import check_time, cores
from csp_vs.runtime.edge_lists import WORDS_IN_A_SLOT
from csp_vs.runtime.kernel import Kernel
from csp_vs.runtime.ordered import InOrder
from csp_vs.runtime.vertex_sets import padded, width_of

Result = TypeVar("Result", covariant=True)

#: The work of one slice, in words of edges passed over. The longest takes a few milliseconds.
_FIRST_SLICE, _LONGEST_SLICE = 1 << 10, 1 << 23
#: Each slice replays a path from the root, so over many edges a compiled one is worth this many
#: passes over them all, up to so many times the longest.
_PASSES_IN_A_SLICE, _MOST_STRETCH = 256, 16
#: The slots that a search starts with, unless it can need only fewer. Pages that are never
#: touched cost nothing. A search that runs out of slots is run again with twice as many.
_FIRST_SLOTS = 1 << 24


class Task(NamedTuple):
    """The node at `path` and all that follows it below the node at `path[:top]`."""

    path: tuple[int, ...] = ()
    top: int = 0


class Call:
    """One call of a kernel, for a job to complete with its own arguments."""

    def __init__(self, function: Any, memory: Memory, task: Task, work: int, is_next: bool) -> None:
        self._function, self._memory, self._task, self.work = function, memory, task, work
        #: Whether the reader has had all earlier results, and is waiting for these.
        self.is_next = is_next
        #: Two more sets for each depth, for the search's own use.
        self.spare_sets = np.empty_like(memory.sets[:2])
        self.path, self.following = np.empty((2, len(memory.first_list)), np.int64)
        self.paused_at = STACK_FULL

    def __call__(self, given: tuple[Any, ...], most_found: int) -> int:
        """How many results were found."""
        path, top = self._task
        self.path[: len(path)] = path
        words = self._memory.edges.shape[1]
        place = Place(self.path, len(path), top, self.work // words, most_found, self.following)
        self.paused_at, found = self._function(width_of(words), self._memory, place, given)
        return int(found)

    def rest(self, split: bool = False) -> list[Task]:
        """What is left of the task. A split is at the shallowest level with a branch to come."""
        if self.paused_at == FINISHED:
            return []
        here, top = tuple(self.path[: self.paused_at].tolist()), self._task.top
        if split:
            for level in range(top, len(here)):
                if self.following[level] >= 0:
                    later = (*here[:level], int(self.following[level]))
                    return [Task(here, level + 1), Task(later, top)]
        return [Task(here, top)]


class Job(Protocol[Result]):
    kernel: Kernel[tuple[int, int]]

    @property
    def run(self) -> Callable[[Call], Result]:
        """Make the call, and return what it found."""


class Search(Generic[Result]):
    def __init__(
        self, job: Job[Result], vertices: int, *root_lists: Words, dearest_node: int = 0
    ) -> None:
        #: A kernel cannot pause within a node, so a slice may take this many steps, however short.
        self._dearest_node = dearest_node
        self._job, self._edges = job, padded(np.concatenate(root_lists))
        self._root_bounds = np.cumsum([0, *map(len, root_lists)])
        # Each level chooses a vertex and hits an edge, and a child is built one level ahead.
        self._depths = min(vertices, len(self._edges)) + 3
        rows = len(self._edges) + SPARE_SLOTS
        self._slots = max(min(_FIRST_SLOTS, rows * self._depths), 3 * rows)
        #: Each thread keeps its memory from slice to slice, since fresh pages are slow.
        self._own = threading.local()
        self._least_compiled = min(
            _PASSES_IN_A_SLICE * self._edges.size, _MOST_STRETCH * _LONGEST_SLICE
        )
        #: Steps allowed so far: a measure of effort that does not depend on the machine.
        self.work = 0
        #: True once it is known that no result will follow the latest.
        self.is_finished = False

    def __iter__(self) -> Iterator[Result]:
        # Slices start short, so that a small job or a small limit stays interpreted.
        tasks, work = [Task()], _FIRST_SLICE
        while tasks and (work < _LONGEST_SLICE or cores() == 1):
            check_time()
            replay = self._edges.size * 3
            function = self._job.kernel.pick(max(work + replay, self._dearest_node))
            is_interpreted = function is self._job.kernel.interpreted
            allowed = work if is_interpreted else max(work, self._least_compiled)
            result, call = self._slice(function, tasks.pop(), allowed, is_next=True)
            self.work += allowed
            tasks += call.rest()
            self.is_finished = not tasks
            yield result
            work = min(_LONGEST_SLICE, allowed * (2 if is_interpreted else 16))
        if tasks:
            yield from self._in_parallel(tasks[0])

    def _in_parallel(self, task: Task) -> Iterator[Result]:
        function = self._job.kernel.pick(_LONGEST_SLICE)
        work = max(_LONGEST_SLICE, self._least_compiled)

        def run(task: Task, is_next: bool) -> tuple[Result, list[Task]]:
            result, call = self._slice(function, task, work, is_next)
            return result, call.rest(split=True)

        for result in InOrder(task, run):
            self.work += work
            yield result

    def _slice(
        self, function: Callable[..., Any], task: Task, work: int, is_next: bool = False
    ) -> tuple[Result, Call]:
        while True:
            if not hasattr(self._own, "memory"):
                self._own.memory = self._new_memory(self._slots)
            call = Call(function, self._own.memory, task, work, is_next)
            result = self._job.run(call)
            if call.paused_at != STACK_FULL:
                return result, call
            self._own.memory = self._new_memory(2 * len(self._own.memory.slots))

    def _new_memory(self, slots: int) -> Memory:
        words = self._edges.shape[1]
        bounds = np.empty(slots + 2 * self._depths, np.int64)
        bounds[:3] = 0
        bounds[: len(self._root_bounds)] = self._root_bounds
        return Memory(
            self._edges,
            np.empty((slots, words if words <= WORDS_IN_A_SLOT else 1), np.int64),
            bounds,
            len(self._root_bounds) - 1,
            np.empty((3, self._depths, words), np.int64),
            np.empty(self._depths + 1, np.int64),
            np.empty(1, np.int64),
        )
