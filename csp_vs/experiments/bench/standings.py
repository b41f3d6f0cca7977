"""Cross-checking a group's answers, and ranking the contestants that were right."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import geometric_mean, mean
from typing import Any

from csp_vs.experiments.bench.suite import Group
from csp_vs.experiments.outcome import Record

#: A header and the rows below it, as they are shown.
TextRows = list[list[str]]
#: Of a longer answer only the length is shown, so that the table fits a terminal.
_MOST_DIGITS = 12


def duration(seconds: float) -> str:
    if seconds >= 100:
        return f"{seconds:.0f} s"
    if seconds >= 1:
        return f"{seconds:#.3g} s"
    return f"{1000 * seconds:.3g} ms"


@dataclass(frozen=True)
class Standings:
    group: Group
    raw: list[Record]

    @cached_property
    def answers(self) -> dict[str, str | None]:
        """For each problem, the expected answer, or else the one that most contestants gave."""
        agreed = {}
        for problem in self.problems:
            own = [record for record in self.raw if record["problem"] == problem]
            votes = Counter(record["answer"] for record in own if record.get("answer"))
            majority = (answer for answer, count in votes.items() if 2 * count > votes.total())
            agreed[problem] = own[0]["expected"] or next(majority, None)
        return agreed

    @cached_property
    def records(self) -> dict[tuple[str, str], Record]:
        """By problem and contestant, with the status "wrong" or "disputed" where that applies."""
        checked = {}
        for record in self.raw:
            agreed = self.answers[record["problem"]]
            if record.get("answer") not in (None, agreed):
                record = record | {"status": "disputed" if agreed is None else "wrong"}
            checked[record["problem"], record["contestant"]] = record
        return checked

    @property
    def problems(self) -> list[str]:
        return [case.name for case in self.group.problems]

    @property
    def contestants(self) -> list[str]:
        return [contestant.name for contestant in self.group.contestants]

    def _count(self, contestant: str, *statuses: str) -> int:
        return sum(self.records[p, contestant]["status"] in statuses for p in self.problems)

    @property
    def agree(self) -> bool:
        return not any(self._count(name, "wrong", "disputed") for name in self.contestants)

    @property
    def ranked(self) -> list[str]:
        """Best PAR-2 first. One wrong or disputed answer keeps a contestant out."""
        right = [name for name in self.contestants if not self._count(name, "wrong", "disputed")]
        return sorted(right, key=self.par2)

    def seconds(self, problem: str, contestant: str) -> float | None:
        record = self.records[problem, contestant]
        return record["seconds"] if record["status"] == "ok" else None

    def par2(self, contestant: str) -> float:
        """The mean time, with twice the limit for each problem not solved."""
        times = (self.seconds(problem, contestant) for problem in self.problems)
        return mean(2 * self.group.seconds if time is None else time for time in times)

    @property
    def baseline(self) -> list[str]:
        return [name for name in self.group.baseline or self.ranked[:1] if name in self.ranked]

    def _baseline_seconds(self, problem: str) -> float | None:
        """A timeout counts as the limit, which can only understate a ratio."""
        timed_out = any(
            self.records[problem, name]["status"] == "timeout" for name in self.baseline
        )
        times = [time for name in self.baseline if (time := self.seconds(problem, name))]
        return min(times, default=self.group.seconds if timed_out else None)

    def ratio(self, problem: str, contestant: str) -> float | None:
        """How many times faster than the baseline."""
        base, own = self._baseline_seconds(problem), self.seconds(problem, contestant)
        if not base or not own or base <= self.group.above or contestant not in self.ranked:
            return None
        return base / own

    def ranking(self) -> TextRows:
        versus = f"speed-up over {' or '.join(self.baseline) or 'nobody'}"
        rows = [["contestant", "solved", "PAR-2", versus, "least", "peak memory"]]
        for name in [*self.ranked, *(name for name in self.contestants if name not in self.ranked)]:
            solved = f"{self._count(name, 'ok')} of {len(self.problems)}"
            ratios = [ratio for problem in self.problems if (ratio := self.ratio(problem, name))]
            shown = [_times(f(ratios)) if ratios else "" for f in (geometric_mean, min)]
            peak = max(
                self.records[problem, name].get("peak_bytes", 0) for problem in self.problems
            )
            score = (
                duration(self.par2(name)) if name in self.ranked else "not ranked: answers differ"
            )
            rows.append([name, solved, score, *shown, f"{peak / 1e6:,.0f} MB"])
        return rows

    def times(self) -> TextRows:
        rows = [["problem", "answer", *self.contestants]]
        for problem in self.problems:
            answer, cells = self.answers[problem] or "", []
            for name in self.contestants:
                time, ratio = self.seconds(problem, name), self.ratio(problem, name)
                gain = f" ({_times(ratio)})" if ratio and name not in self.baseline else ""
                record = self.records[problem, name]
                mode = f" [{record['mode']}]" if record.get("mode") else ""
                cells.append(record["status"] if time is None else duration(time) + gain + mode)
            if len(answer) > _MOST_DIGITS:
                answer = f"{len(answer)} digits"
            rows.append([problem, answer, *cells])
        return rows

    def to_json(self) -> dict[str, Any]:
        statuses = {
            name: {problem: self.records[problem, name]["status"] for problem in self.problems}
            for name in self.contestants
        }
        ranking = [{"contestant": name, "par2": self.par2(name)} for name in self.ranked]
        return {
            "group": self.group.name,
            "agree": self.agree,
            "ranking": ranking,
            "statuses": statuses,
        }


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"
