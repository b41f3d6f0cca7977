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
class _Slot(Generic[Task, Result]):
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
        #: Guards all that follows.
        self._changed = Condition()
        self._slots: list[_Slot[Task, Result]] = [_Slot(first)]
        self._idle_helpers, self._is_closed = cores() - 1, False
        self._failure: BaseException | None = None

    def __iter__(self) -> Iterator[Result]:
        try:
            while self._slots:
                check_time()
                yield from self._step()
        finally:
            with self._changed:
                self._is_closed = True
            self._pool.shutdown()

    def _step(self) -> list[Result]:
        """Give the next result if it is ready. If not, run a task, or else wait for a change."""
        with self._changed:
            if self._failure:
                raise self._failure
            if self._slots[0].result:
                return self._slots.pop(0).result
            slot = self._take()
            if slot is None:
                self._changed.wait(POLL_SECONDS)
                return []
        self._complete(slot, is_next=slot is self._slots[0])
        return []

    def _available(self) -> list[_Slot[Task, Result]]:
        """The earliest tasks that wait, as far as there is room. The very first always has room."""
        waiting = [slot for slot in self._slots if not slot.is_taken]
        room = self._most_taken - (len(self._slots) - len(waiting))
        return [] if self._is_closed else waiting[: max(room, waiting[:1] == self._slots[:1])]

    def _take(self) -> _Slot[Task, Result] | None:
        """One task for this thread. An idle helper is started if there is another."""
        available = self._available()
        if not available:
            return None
        available[0].is_taken = True
        if len(available) > 1 and self._idle_helpers:
            self._idle_helpers -= 1
            self._pool.submit(self._help)
        return available[0]

    def _complete(self, slot: _Slot[Task, Result], is_next: bool) -> None:
        result, rest = self._run(slot.task, is_next)
        with self._changed:
            after = self._slots.index(slot) + 1
            self._slots[after:after] = map(_Slot, rest)
            slot.result.append(result)
            self._changed.notify()

    def _help(self) -> None:
        """A helper never waits, so a reader that stops reading leaves no thread stuck."""
        try:
            while True:
                with self._changed:
                    slot = self._take()
                    if slot is None:
                        self._idle_helpers += 1
                        return
                self._complete(slot, is_next=False)
        except BaseException as error:
            self._failure = error
