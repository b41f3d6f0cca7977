"""The folds of one cross-validation as figures, and as the cells of a table."""

from dataclasses import dataclass
from decimal import Decimal
from statistics import mean, median_low, stdev

from csp_vs.experiments.outcome import Record
from csp_vs.experiments.units import duration
from csp_vs.experiments.validation.trials import ACCURACY, SIZES
from csp_vs.text.messages import counted, digits

#: A longer number is shown with an exponent, so that the table fits a terminal.
_MOST_DIGITS = 7
NOT_APPLICABLE = "n/a"
#: What a cell says in place of a figure, and what that means.
LEGEND = {
    "collapsed": "no hypothesis fits the training rows (with k/n, in k of n folds)",
    "too large": "past a stated limit of size or memory",
    "undecided": "the time ran out",
    "unsupported": "the contestant cannot take these rows",
    "crash": "the contestant raised an error",
    NOT_APPLICABLE: "there is no such figure, such as the accuracy of no answers",
}


def size_text(size: str) -> str:
    if len(size) <= _MOST_DIGITS:
        return f"{int(size):,}"
    return f"{Decimal(size):.1e}".replace("+", "")


def legend(rows: list[list[str]]) -> str:
    """The meaning of each word that stands in these rows for a figure."""
    cells = {cell for row in rows for cell in row[1:]}
    used = [word for word in LEGEND if any(cell.startswith(word) for cell in cells)]
    return " ".join(f"{word}: {LEGEND[word]}." for word in used)


@dataclass(frozen=True)
class Summary:
    """A figure is over all folds, or else there is none: the survivors would flatter a learner."""

    folds: list[Record]

    def failure(self, figure: str) -> Record | None:
        """Its `status`, its `message`, and how many `folds` are known to have ended so."""
        found = [fold["failures"][figure] for fold in self.folds if figure in fold["failures"]]
        if not found:
            return None
        first = next(why for why in found if why["status"] in LEGEND)
        return {**first, "folds": sum(why["status"] == first["status"] for why in found)}

    def _all(self, key: str) -> list[Record]:
        return self.folds if all(key in fold for fold in self.folds) else []

    def _share(self, part: str, whole: str) -> float | None:
        total = sum(fold[whole] for fold in self._all(part))
        return sum(fold[part] for fold in self.folds) / total if total else None

    def _median(self, key: str) -> str | None:
        sizes = [int(Decimal(fold[key])) for fold in self._all(key)]
        return digits(median_low(sizes)) if sizes else None

    def figures(self) -> Record:
        """Sizes are medians, in decimal. None is for a failure, or for what does not apply."""
        scores = [fold["right"] / fold["tested"] for fold in self._all("right")]
        failures = {name: why for name in (ACCURACY, *SIZES) if (why := self.failure(name))}
        return {
            ACCURACY: mean(scores) if scores else None,
            "accuracy_sd": stdev(scores) if len(scores) > 1 else None,
            "certain": self._share("certain", "tested"),
            "certain_accuracy": self._share("certain_right", "certain"),
            **{key: self._median(key) for key in (*SIZES, "model_size")},
            "model_unit": self.folds[0].get("model_unit"),
            "seconds": mean(fold["seconds"] for fold in self.folds) if scores else None,
            "failures": failures,
        }

    def _failure_cell(self, why: Record, figure: str) -> str:
        if why["status"] != "collapsed" or why["folds"] == len(self.folds):
            return str(why["status"])
        # A fold that failed in another way, or was never tried, may be collapsed too.
        failed = sum(figure in fold["failures"] for fold in self.folds)
        return f"collapsed {'≥' if failed > why['folds'] else ''}{why['folds']}/{len(self.folds)}"

    def cell(self, figure: str) -> str:
        # The other figures all come from the run that measures the accuracy.
        measured = figure if figure in SIZES else ACCURACY
        if why := self.failure(measured):
            return self._failure_cell(why, measured)
        figures = self.figures()
        value = figures[figure]
        if value is None:
            return NOT_APPLICABLE
        if figure == ACCURACY:
            spread = figures["accuracy_sd"]
            return f"{100 * value:.1f}" + ("" if spread is None else f" ± {100 * spread:.1f}")
        if figure == "seconds":
            return duration(value)
        if figure == "model_size":
            return counted(int(value), figures["model_unit"])
        return size_text(value) if figure in SIZES else f"{100 * value:.1f}"
