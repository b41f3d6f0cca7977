"""Cross-checking a group's answers, and ranking the contestants that were right."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from statistics import mean

from csp_vs.experiments.bench.suite import Group
from csp_vs.experiments.outcome import Record

_DIFFERENCES = {
    "answer": "its answer is not the expected one, or the majority's",
    "digest": "it has the right number of sets, but not the majority's sets",
}


def _majority(votes: Iterable[str | None]) -> str | None:
    counts = Counter(filter(None, votes))
    return next((vote for vote, count in counts.items() if 2 * count > counts.total()), None)


def _possible_answers(records: list[Record]) -> list[str]:
    """Members that the checker has accepted prove that G has so many, whoever says fewer."""
    answers = [record["answer"] for record in records if record.get("answer") is not None]
    proved = [int(r["answer"]) for r in records if r.get("checked") and r["status"] == "ok"]
    if not proved:
        return answers
    return [answer for answer in answers if answer.isdecimal() and Decimal(answer) >= max(proved)]


@dataclass(frozen=True)
class Standings:
    group: Group
    raw: list[Record]

    @cached_property
    def answers(self) -> dict[str, str | None]:
        """For each problem, the expected answer, or else the one that most contestants gave."""
        agreed = {}
        for problem, own in self._by_problem.items():
            agreed[problem] = own[0]["expected"] or _majority(_possible_answers(own))
        return agreed

    @cached_property
    def unconfirmed(self) -> dict[str, str]:
        """The problems that have no expected answer and that only one contestant answered."""
        found = {}
        for problem, own in self._by_problem.items():
            names = [record["contestant"] for record in own if record.get("answer") is not None]
            if len(names) == 1 and own[0]["expected"] is None:
                found[problem] = names[0]
        return found

    @cached_property
    def records(self) -> dict[tuple[str, str], Record]:
        """By problem and contestant, with the status "wrong" or "disputed" where that applies."""
        return {(r["problem"], r["contestant"]): self._checked(r) for r in self.raw}

    def _checked(self, record: Record) -> Record:
        """Numbers are compared first, and then the sets of those who have the right number."""
        answer = self.answers[record["problem"]]
        right = (r for r in self._by_problem[record["problem"]] if r.get("answer") == answer)
        digest = _majority(r.get("digest") for r in right)
        for key, agreed in (("answer", answer), ("digest", digest)):
            if record.get(key) not in (None, agreed):
                status = "disputed" if agreed is None else "wrong"
                return record | {"status": status, "message": _DIFFERENCES[key]}
        return record

    @cached_property
    def _by_problem(self) -> dict[str, list[Record]]:
        return {name: [r for r in self.raw if r["problem"] == name] for name in self.problems}

    @property
    def problems(self) -> list[str]:
        return [case.name for case in self.group.problems]

    @property
    def contestants(self) -> list[str]:
        return [contestant.name for contestant in self.group.contestants]

    def count(self, contestant: str, *statuses: str) -> int:
        return sum(self.records[p, contestant]["status"] in statuses for p in self.problems)

    @property
    def agree(self) -> bool:
        return not any(self.count(name, "wrong", "disputed") for name in self.contestants)

    @cached_property
    def ranked(self) -> list[str]:
        """Best PAR-2 first. One wrong or disputed answer keeps a contestant out."""
        right = [name for name in self.contestants if not self.count(name, "wrong", "disputed")]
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
