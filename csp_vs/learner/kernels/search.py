"""Runs a depth-first kernel in short slices, on all cores, with results in depth-first order.

A kernel keeps no state between calls. It is told where to resume, replays the path there, and
works until its allowance ends. What is left is then cut in two, so that idle cores get work.
The order of results never depends on the cuts, and every wait is a few milliseconds.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.wordsets import SETS_PER_LEVEL
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time, cores
from csp_vs.runtime.kernel import Kernel, width_of

Result = TypeVar("Result", covariant=True)

#: What a kernel returns first: the depth at which it paused, or one of these.
FINISHED, STACK_FULL = -1, -2
#: A kernel's record of one level of the search is a row of this many numbers.
LEVEL_FIELDS = 4

_FIRST_SLICE, _LONGEST_SLICE = 1 << 9, 1 << 21
#: Results held back per core, while an earlier part of the search is still running.
_HELD_PER_CORE = 12


class Task(NamedTuple):
    """The node at `path` and all that follows it below the node at `path[:floor]`."""

    path: tuple[int, ...] = ()
    floor: int = 0


class Job(Protocol[Result]):
    """A kernel and its own arguments, which follow those that all searches share."""

    kernel: Kernel[tuple[int, int]]

    def run(self, call: Callable[..., int], work: int) -> Result:
        """Call the kernel, through `call`, and return what it found."""


@dataclass
class _Slot(Generic[Result]):
    task: Task
    running: Future[tuple[Result, list[Task]]] | None = None
    finished: bool = False


class Search(Generic[Result]):
    def __init__(self, graph: Hypergraph, job: Job[Result]) -> None:
        self._graph, self._job = graph, job
        self._stack_size = 16 * len(graph.edges) + 4096
        #: Steps allowed so far: a measure of effort that does not depend on the machine.
        self.work = 0

    def __iter__(self) -> Iterator[Result]:
        # Slices start short, so that a small job or a small limit stays interpreted.
        tasks, work = [Task()], _FIRST_SLICE
        while tasks and (work < _LONGEST_SLICE or cores() == 1):
            check_time()
            replay = self._graph.edges.size * 3
            function = self._job.kernel.pick(work + replay)
            result, rest = self._slice(function, tasks.pop(), work, split=False)
            self.work += work
            yield result
            tasks += rest
            work = min(
                _LONGEST_SLICE, work * (2 if function is self._job.kernel.interpreted else 16)
            )
        if tasks:
            yield from self._in_parallel(tasks[0])

    def _in_parallel(self, task: Task) -> Iterator[Result]:
        function, workers = self._job.kernel.pick(_LONGEST_SLICE), cores()
        slots: list[_Slot[Result]] = [_Slot(task)]
        with ThreadPoolExecutor(workers) as pool:
            while slots:
                check_time()
                for at, slot in reversed(list(enumerate(slots))):
                    if slot.running and not slot.finished and slot.running.done():
                        slot.finished = True
                        slots[at + 1 : at + 1] = map(_Slot, slot.running.result()[1])
                started = [slot for slot in slots if slot.running]
                idle = 2 * workers - sum(not slot.finished for slot in started)
                room = min(idle, _HELD_PER_CORE * workers - len(started))
                waiting = [slot for slot in slots if not slot.running]
                for slot in waiting[: max(room, slots[0].running is None)]:
                    slot.running = pool.submit(self._slice, function, slot.task, _LONGEST_SLICE)
                    self.work += _LONGEST_SLICE
                if slots[0].running and slots[0].finished:
                    yield slots[0].running.result()[0]
                    del slots[0]
                else:
                    active = [s.running for s in slots if s.running and not s.finished]
                    wait(active, return_when=FIRST_COMPLETED)

    def _slice(
        self, function: Callable[..., Any], task: Task, work: int, split: bool = True
    ) -> tuple[Result, list[Task]]:
        graph = self._graph
        words = graph.edges.shape[1]
        depth = min(len(graph), len(graph.edges)) + 3
        path, following = np.empty((2, depth), np.int64)
        levels = np.empty((depth, LEVEL_FIELDS), np.int64)
        sets = np.empty((depth, SETS_PER_LEVEL * words), np.int64)
        paused_at = STACK_FULL

        def call(*own: object) -> int:
            nonlocal paused_at
            path[: len(task.path)] = task.path
            stack = np.empty(self._stack_size, np.int64)
            problem = (width_of(words), graph.edges, graph.parent)
            place = (path, following, len(task.path), task.floor, work)
            paused_at, found = function(*problem, *place, stack, levels, sets, *own)
            return int(found)

        result = self._job.run(call, work)
        while paused_at == STACK_FULL:
            self._stack_size *= 2
            result = self._job.run(call, work)
        return result, _rest(task, path[:paused_at], following, split) if paused_at >= 0 else []


def _rest(task: Task, path: Ints, following: Ints, split: bool) -> list[Task]:
    """What is left of a paused task, cut at the shallowest level that has a branch to come."""
    here = tuple(path.tolist())
    if split:
        for level in range(task.floor, len(here)):
            if following[level] >= 0:
                later = (*here[:level], int(following[level]))
                return [Task(here, level + 1), Task(later, task.floor)]
    return [Task(here, task.floor)]
