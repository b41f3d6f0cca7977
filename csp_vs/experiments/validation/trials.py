"""One learner on one fold. A figure that cannot be had is recorded with the reason."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from csp_vs.errors import Collapsed, CspVsError, TooLarge, Undecided
from csp_vs.experiments.outcome import Record
from csp_vs.experiments.validation.folds import Fold
from csp_vs.experiments.validation.learner import Learner
from csp_vs.experiments.warmth import Warmth
from csp_vs.runtime.budget import budget, check_time
from csp_vs.text.messages import digits

ACCURACY, ORDER = "accuracy", "order"
#: The sizes of the version space, of S and of G.
SIZES = ("size", "S_size", "G_size")


@dataclass(frozen=True)
class Allowance:
    #: For each figure of each fold.
    seconds: float
    cores: int | None

    def attempt(self, figure: str, work: Callable[[], Record]) -> Record:
        """What the work gives, or else `failures`, which says why it gave nothing."""
        while True:
            warmth = Warmth()
            try:
                with budget(self.seconds, self.cores):
                    found = work()
            except CspVsError as error:
                found = failed(figure, _status(error), str(error))
            # Imports and compiling count neither as the learner's time nor against its limit.
            if warmth.run_counts():
                return found


def _status(error: CspVsError) -> str:
    statuses = {Collapsed: "collapsed", TooLarge: "too large", Undecided: "undecided"}
    return next((word for kind, word in statuses.items() if isinstance(error, kind)), "unsupported")


def failed(figure: str, status: str, message: str) -> Record:
    return {"failures": {figure: {"status": status, "message": message}}}


def merged(parts: Sequence[Record]) -> Record:
    failures = {name: why for part in parts for name, why in part.get("failures", {}).items()}
    return {key: value for part in parts for key, value in part.items()} | {"failures": failures}


def measure(learner: Learner, fold: Fold, figure: str, allowance: Allowance) -> Record:
    def score() -> Record:
        started = time.perf_counter()
        predicted = learner.predict(fold)
        found: Record = {"seconds": time.perf_counter() - started}
        # An estimator never looks at our clock.
        check_time()
        is_right = predicted.labels == fold.test.labels
        found |= {"tested": len(is_right), "right": int(is_right.sum())}
        if predicted.certain is not None:
            found["certain"] = int(predicted.certain.sum())
            found["certain_right"] = int(is_right[predicted.certain].sum())
        if predicted.model_size is not None:
            found["model_size"], found["model_unit"] = predicted.model_size
        return found

    def size() -> Record:
        return {figure: digits(learner.sizes(fold)[figure]())}

    return allowance.attempt(figure, score if figure == ACCURACY else size)


def arrival_order(learner: Learner, fold: Fold, allowance: Allowance) -> Record:
    return allowance.attempt(ORDER, lambda: {ORDER: list(learner.arrivals(fold))})
