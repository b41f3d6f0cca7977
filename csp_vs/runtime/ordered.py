"""Short tasks that leave further tasks behind, run on all cores, with their results in order.

The thread that reads the results is one of the workers, and each worker takes its own next task.
A thread that only handed out tasks would have to wait for a core each time, and idle the others.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Condition
from typing import Generic, TypeVar

from csp_vs.runtime.budget import check_time, cores
from csp_vs.runtime.threads import POLL_SECONDS

Task = TypeVar("Task")
Result = TypeVar("Result")

#: Results held back per core, while an earlier task is still running or its result is unread.
_HELD_PER_CORE = 12


@dataclass(eq=False)
class _Entry(Generic[Task, Result]):
    task: Task
    is_taken: bool = False
    #: Empty until the task is done.
    result: list[Result] = field(default_factory=list)


class InOrder(Generic[Task, Result]):
    """A task's result comes before those of the tasks that it leaves, and those before any other.

    `run(task, is_next)` gives both. `is_next` says that the reader has had all earlier results,
    and is itself running the task.
    """

    def __init__(self, first: Task, run: Callable[[Task, bool], tuple[Result, list[Task]]]) -> None:
        self._run, self._most_taken = run, _HELD_PER_CORE * cores()
        self._pool = ThreadPoolExecutor(cores())
        self._is_closed = False
        self._failure: BaseException | None = None
        #: Guards the two that follow.
        self._changed = Condition()
        self._entries: list[_Entry[Task, Result]] = [_Entry(first)]
        self._idle_threads = cores() - 1

    def __iter__(self) -> Iterator[Result]:
        try:
            while self._entries:
                check_time()
                yield from self._step()
        finally:
            # The garbage collector may run this on any thread, so it must not wait or lock. The
            # pool's threads end by themselves, after the task in hand.
            self._is_closed = True
        self._pool.shutdown()

    def _step(self) -> list[Result]:
        """Give the next result if it is ready. If not, run a task, or else wait for a change."""
        with self._changed:
            if self._failure:
                raise self._failure
            if self._entries[0].result:
                return self._entries.pop(0).result
            entry = self._take()
            if entry is None:
                self._changed.wait(POLL_SECONDS)
                return []
        self._complete(entry, is_next=entry is self._entries[0])
        return []

    def _available(self) -> list[_Entry[Task, Result]]:
        """The earliest tasks that wait, as far as there is room. The very first always has room."""
        waiting = [entry for entry in self._entries if not entry.is_taken]
        room = self._most_taken - (len(self._entries) - len(waiting))
        if waiting and waiting[0] is self._entries[0]:
            room = max(room, 1)
        return waiting[:room] if room > 0 and not self._is_closed else []

    def _take(self) -> _Entry[Task, Result] | None:
        """One task for this thread. An idle thread is started if there is another."""
        available = self._available()
        if not available:
            return None
        available[0].is_taken = True
        if len(available) > 1 and self._idle_threads:
            self._idle_threads -= 1
            self._pool.submit(self._help)
        return available[0]

    def _complete(self, entry: _Entry[Task, Result], is_next: bool) -> None:
        result, rest = self._run(entry.task, is_next)
        with self._changed:
            after = self._entries.index(entry) + 1
            self._entries[after:after] = map(_Entry, rest)
            entry.result.append(result)
            self._changed.notify()

    def _help(self) -> None:
        """A thread of the pool never waits, so a reader that stops reading leaves none stuck."""
        try:
            while True:
                with self._changed:
                    entry = self._take()
                    if entry is None:
                        self._idle_threads += 1
                        return
                self._complete(entry, is_next=False)
        except BaseException as error:
            self._failure = error
