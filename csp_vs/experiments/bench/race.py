"""The `Section` of a group whose contestants race to the same answers."""

from collections.abc import Iterator
from typing import Any

from csp_vs.experiments.bench.section import Plot, TextTable
from csp_vs.experiments.bench.standings import Standings
from csp_vs.experiments.bench.time_plots import time_plots
from csp_vs.experiments.bench.time_tables import compared, ranking_table, times_table
from csp_vs.experiments.bench.timing import timing_notes
from csp_vs.experiments.outcome import Record


class Race(Standings):
    def rows(self) -> Iterator[Record]:
        for record in self.records.values():
            yield record | {"compared": compared(record)}

    def tables(self) -> list[TextTable]:
        return [times_table(self), ranking_table(self)]

    def plots(self) -> Iterator[Plot]:
        return time_plots(self)

    def to_json(self) -> dict[str, Any]:
        statuses = {
            name: {problem: self.records[problem, name]["status"] for problem in self.problems}
            for name in self.contestants
        }
        return {
            "group": self.group.name,
            "agree": self.agree,
            "ranking": [{"contestant": name, "par2": self.par2(name)} for name in self.ranked],
            "statuses": statuses,
            "timing": timing_notes(self.raw),
        }
