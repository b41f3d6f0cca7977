"""The results of the job `accuracy`: a table for each figure, of data sets by contestants."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from csp_vs.experiments.bench.section import Plot, TextTable
from csp_vs.experiments.bench.suite import Group
from csp_vs.experiments.bench.timing import timing_notes
from csp_vs.experiments.bench.validating import figures_of, is_space
from csp_vs.experiments.outcome import Record
from csp_vs.experiments.units import megabytes
from csp_vs.experiments.validation.summary import Summary, legend
from csp_vs.experiments.validation.trials import ACCURACY, SIZES

_MEDIAN = "The median over the folds, in which a collapsed one counts as 0."
#: Each figure's title, and what it is.
FIGURES = {
    ACCURACY: ("accuracy, %", "On all test rows: the mean ± standard deviation over the folds."),
    "certain": ("certain, %", "The share of all test rows on which every member agrees."),
    "certain_accuracy": ("right if certain, %", "The accuracy on those test rows alone."),
    "size": ("size of the space", _MEDIAN),
    "S_size": ("size of S", _MEDIAN),
    "G_size": ("size of G", _MEDIAN),
    "model_size": ("size of the model", "The median over the folds."),
    "seconds": ("time", "The mean time to learn one fold and answer its test rows."),
}
_OF_SPACES = ("certain", "certain_accuracy", *SIZES)
_MEMORY = "The peak of the whole process over all folds and figures, with Python and its libraries."
#: The legend says all that there is to say of these. The others have a message of their own.
_PLAIN_FAILURES = ("collapsed", "undecided")

#: By contestant, its record of a cross-validation.
Line = Mapping[str, Record]


@dataclass(frozen=True)
class Scores:
    group: Group
    raw: list[Record]
    #: Contestants may differ without any being wrong.
    agree = True

    @cached_property
    def records(self) -> dict[str, dict[str, Record]]:
        """By problem, and then by contestant."""
        found: dict[str, dict[str, Record]] = {case.name: {} for case in self.group.problems}
        for record in self.raw:
            found[record["problem"]][record["contestant"]] = record
        return found

    @property
    def method(self) -> str:
        return f"{self.group.folds} stratified folds, with seed {self.group.seed}."

    def having(self, figure: str) -> list[str]:
        """The contestants that can have this figure."""
        contestants = self.group.contestants
        if figure in _OF_SPACES:
            return [contestant.name for contestant in contestants if is_space(contestant)]
        if figure == "model_size":
            return [contestant.name for contestant in contestants if not is_space(contestant)]
        return [contestant.name for contestant in contestants]

    def table(self, corner: str, figure: str, lines: Mapping[str, Line]) -> TextTable:
        names, rows, reasons = self.having(figure), [], []
        for label, line in lines.items():
            summaries = [Summary(line[name]["folds"]) for name in names]
            rows.append([label, *(summary.cell(figure) for summary in summaries)])
            for name, summary in zip(names, summaries):
                if (why := summary.failure(figure)) and why["status"] not in _PLAIN_FAILURES:
                    reasons.append(f"{name}, {label}: {why['message']}.")
        notes = [f"{FIGURES[figure][1]} {self.method}", legend(rows), *reasons]
        if figure == "seconds":
            notes += timing_notes(self.raw)
        return TextTable([[corner, *names], *rows], list(filter(None, notes)))

    def tables(self) -> Iterator[TextTable]:
        lines = {
            problem: {name: record["points"][0] for name, record in own.items()}
            for problem, own in self.records.items()
        }
        for figure, (title, _) in FIGURES.items():
            if figure != "size" and self.having(figure):
                yield self.table(title, figure, lines)
        memory = [
            [problem, *(megabytes(record["peak_bytes"]) for record in own.values())]
            for problem, own in self.records.items()
        ]
        yield TextTable([["memory", *self.having("memory")], *memory], [_MEMORY])

    def plots(self) -> Iterable[Plot]:
        return ()

    def rows(self) -> Iterator[Record]:
        return (record | figures_of(point) for record in self.raw for point in record["points"])

    def to_json(self) -> dict[str, Any]:
        results = [
            {key: record[key] for key in ("problem", "contestant", "peak_bytes")}
            | figures_of(point)
            for record in self.raw
            for point in record["points"]
        ]
        return {"group": self.group.name, "agree": self.agree, "results": results}
