"""The results of the job `curve`: for each data set and figure, a table and a plot by rows."""

from collections.abc import Iterator
from decimal import Decimal

from csp_vs.experiments.bench.scores import FIGURES, Line, Scores
from csp_vs.experiments.bench.section import Plot, Point, TextTable
from csp_vs.experiments.outcome import Record
from csp_vs.experiments.validation.summary import Summary
from csp_vs.experiments.validation.trials import ACCURACY, SIZES

_PLOTTED = (ACCURACY, *SIZES)
_LEFT_OUT = "A point is left out where the table has a reason in its place, or a size of 0."


class LearningCurves(Scores):
    def tables(self) -> Iterator[TextTable]:
        for problem, own in self.records.items():
            lines: dict[str, Line] = {}
            for points in zip(*(record["points"] for record in own.values())):
                lines[f"{points[0]['rows']:,} rows"] = dict(zip(own, points))
            for figure in filter(self.having, (ACCURACY, "certain", *SIZES)):
                yield self.table(f"{problem}: {FIGURES[figure][0]}", figure, lines)

    def plots(self) -> Iterator[Plot]:
        for problem, own in self.records.items():
            for figure in filter(self.having, _PLOTTED):
                title, meaning = FIGURES[figure]
                yield Plot(
                    f"{problem}: {title}",
                    "training rows",
                    f"log₁₀ of the {title}" if figure == "size" else title,
                    {name: list(_line(own[name], figure)) for name in self.having(figure)},
                    [f"{meaning} {self.method}", _LEFT_OUT],
                    logarithmic=figure in ("S_size", "G_size"),
                    doubling=True,
                )


def _line(record: Record, figure: str) -> Iterator[Point]:
    for point in record["points"]:
        figures = Summary(point["folds"]).figures()
        value = figures[figure]
        if value in (None, "0"):
            continue
        if figure == ACCURACY:
            spread = figures["accuracy_sd"]
            bar = (100 * max(0, value - spread), 100 * min(1, value + spread))
            yield Point(point["rows"], 100 * value, bar)
        else:
            # The size of a space can be past the largest float.
            size = Decimal(value)
            yield Point(point["rows"], float(size.log10() if figure == "size" else size))
