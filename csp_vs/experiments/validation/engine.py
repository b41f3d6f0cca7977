"""One learner on every fold, in a process of its own."""

from collections.abc import Callable, Sequence
from functools import partial
from threading import Event

from csp_vs.experiments.harness import PythonProcess
from csp_vs.experiments.outcome import START_SECONDS, Limits, Record
from csp_vs.experiments.validation.folds import Fold
from csp_vs.experiments.validation.learner import Learner
from csp_vs.experiments.validation.trials import (
    ACCURACY,
    ORDER,
    Allowance,
    arrival_order,
    failed,
    measure,
    merged,
)

NOT_RUN = "not run"


class Validator:
    """Measures in a child process. If a limit kills it, the next figure gets a new one."""

    def __init__(
        self, allowance: Allowance, memory_bytes: float, cancel: Event | None = None
    ) -> None:
        self.allowance, self.peak_bytes = allowance, 0
        # Work stops itself at the allowance, and runs twice if the first run had to compile.
        # The process is killed only for work that never looks at the clock.
        self._limits = Limits(2 * allowance.seconds + START_SECONDS, memory_bytes, cancel)
        self._process: PythonProcess | None = None

    def close(self) -> None:
        if self._process is not None:
            self._process.close()
        self._process = None

    def call(self, figure: str, work: Callable[[], Record]) -> Record:
        if self._limits.cancel is not None and self._limits.cancel.is_set():
            return failed(figure, "undecided", "the run was stopped")
        self._process = self._process or PythonProcess()
        outcome = self._process.call(work, self._limits)
        self.peak_bytes = max(self.peak_bytes, outcome.peak_bytes)
        if not self._process.is_alive:
            self.close()
        if outcome.status == "ok":
            return dict(outcome.value)
        if outcome.status == "timeout":
            message = f"the time limit of {self.allowance.seconds:g} s ran out"
            return failed(figure, "undecided", message)
        if outcome.status == "memory":
            megabytes = self._limits.memory_bytes / 1e6
            return failed(figure, "too large", f"the memory limit of {megabytes:,g} MB ran out")
        return failed(figure, "crash", outcome.message)

    def cross_validate(
        self, learner: Learner, folds: Sequence[Fold], sizes: Sequence[str]
    ) -> list[Record]:
        """A record for each fold, with the accuracy and, of a version space, these sizes."""
        figures = [ACCURACY, *(sizes if learner.is_space else ())]
        found = [
            self._each(
                figure, [partial(measure, learner, f, figure, self.allowance) for f in folds]
            )
            for figure in figures
        ]
        return list(map(merged, zip(*found)))

    def curve(self, learner: Learner, folds: Sequence[Fold], sizes: Sequence[str]) -> list[Record]:
        """A cross-validation for each number of rows, doubling up to what every fold has."""
        works = [partial(arrival_order, learner, fold, self.allowance) for fold in folds]
        orders, points = self._each(ORDER, works), []
        for rows in _doubling(min(len(fold.training) for fold in folds)):
            if all(ORDER in own for own in orders):
                cut = [fold.trained_on(own[ORDER][:rows]) for fold, own in zip(folds, orders)]
                found = self.cross_validate(learner, cut, sizes)
            else:
                found = [_without_order(own, [ACCURACY, *sizes]) for own in orders]
            points.append({"rows": rows, "folds": found})
        return points

    def _each(self, figure: str, works: Sequence[Callable[[], Record]]) -> list[Record]:
        """Stops at the first failure, which leaves no mean. Collapses go on, to be counted."""
        found: list[Record] = []
        for work in works:
            found.append(self.call(figure, work))
            if any(why["status"] != "collapsed" for why in found[-1].get("failures", {}).values()):
                break
        return found + [_not_run(figure)] * (len(works) - len(found))


def _not_run(figure: str) -> Record:
    return failed(figure, NOT_RUN, "another fold failed")


def _without_order(found: Record, figures: Sequence[str]) -> Record:
    why = (_not_run(ORDER) if ORDER in found else found)["failures"][ORDER]
    return {"failures": dict.fromkeys(figures, why)}


def _doubling(most: int) -> list[int]:
    return [*(1 << power for power in range(1, (most - 1).bit_length())), most]
