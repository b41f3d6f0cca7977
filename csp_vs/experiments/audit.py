"""Testing another learner on seeded tables, and shrinking the first one that it gets wrong."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from csp_vs.api.verify import verify
from csp_vs.errors import InputError
from csp_vs.experiments.learners import CommandLearner, FunctionLearner, Learner
from csp_vs.experiments.outcome import Limits
from csp_vs.formats.claims import parse_claim, read_claim
from csp_vs.model.kinds.value import Value
from csp_vs.model.problem import Problem
from csp_vs.render.notebook import preformatted
from csp_vs.render.spreadsheet import csv_text
from csp_vs.render.verdict import Fault
from csp_vs.runtime.progress import progress
from csp_vs.text.messages import counted

_DOMAINS = {
    "Sky": ("Sunny", "Rainy", "Cloudy"),
    "Size": ("Small", "Large", "Medium"),
    "Colour": ("Red", "Green", "Blue"),
    "Shape": ("Round", "Square", "Flat"),
    "Wind": ("Strong", "Weak", "Calm"),
}
#: The chances, one drawn for each table, that a cell is drawn afresh and not copied from the
#: first positive row. A low one gives near misses, and a high one a general S.
_CHANGE_CHANCES = (0.3, 0.5, 0.8)
#: The share of tables with one label flipped, so that collapses are tested too.
_NOISY_SHARE = 0.25


class Examples(NamedTuple):
    """A small table of labelled rows, as the learner under audit is given it."""

    names: list[str]
    rows: list[list[str]]
    labels: list[bool]

    def cells(self, words: Sequence[str]) -> list[list[str]]:
        """The header, then the rows with their labels in these two words."""
        yes, no = words[0], words[1]
        rows = [[*row, yes if label else no] for row, label in zip(self.rows, self.labels)]
        return [[*self.names, "Label"], *rows]


class Finding(NamedTuple):
    #: "wrong", "crash", "hang" or "unreadable".
    kind: str
    table: Examples
    detail: str
    faults: tuple[Fault, ...] = ()


@dataclass(frozen=True, repr=False)
class Audit:
    """The verdict "verified" means that every answer was proved right, on these tables only."""

    verdict: str
    tables: int
    finding: Finding | None = None
    words: Sequence[str] = ("yes", "no")

    @property
    def table(self) -> list[list[str]] | None:
        """The smallest failing table found, as rows that end in their label."""
        if self.finding is None:
            return None
        return self.finding.table.cells(self.words)[1:]

    def to_json(self) -> dict[str, Any]:
        data = {"verdict": self.verdict, "tables": self.tables, "table": self.table}
        if self.finding is None:
            return data
        kind, table, detail, faults = self.finding
        found = {"columns": table.cells(self.words)[0], "finding": kind, "detail": detail}
        return {**data, **found, "faults": [fault.to_json() for fault in faults]}

    def __repr__(self) -> str:
        if self.finding is None:
            return f"verified: S and G were right on all {counted(self.tables, 'table')} tried"
        table = csv_text(self.finding.table.cells(self.words))
        return (
            f"refuted on table {self.tables}, which shrinks to:\n\n{table}\n{self.finding.detail}"
        )

    def _repr_html_(self) -> str:
        return preformatted(repr(self))


def audit(
    learner: Sequence[str] | Learner,
    *,
    tables: int = 100,
    seed: int = 0,
    timeout: float = 5,
    header: bool = True,
    labels: Sequence[str] = ("yes", "no"),
) -> Audit:
    """Audit a command, in which `{}` stands for a CSV file, or a function of (rows, labels).

    `timeout` is the time allowed for one table.
    """
    if tables < 1 or len(set(labels)) != 2:
        raise InputError("an audit needs at least one table, and two different labels")
    random = Random(seed)
    audited: CommandLearner | FunctionLearner
    if callable(learner):
        audited = FunctionLearner(learner, Limits(timeout))
    else:
        audited = CommandLearner(learner, Limits(timeout))

    def judge(table: Examples) -> Finding | None:
        cells = table.cells(labels)
        outcome = audited.ask(table.rows, table.labels, csv_text(cells if header else cells[1:]))
        if outcome.status == "timeout":
            return Finding("hang", table, f"it hangs: no answer in {timeout:g} s")
        if outcome.status != "ok":
            return Finding("crash", table, f"{audited.crashes} {outcome.message}")
        return _judge_answer(table, outcome.value)

    with closing(audited), progress("auditing", "tables", tables) as advance:
        for number in range(1, tables + 1):
            if finding := judge(_random_table(random)):
                return Audit("refuted", number, _shrunk(finding, judge), labels)
            advance(1)
    return Audit("verified", tables)


def _judge_answer(table: Examples, said: object) -> Finding | None:
    attributes = [Value(name, [], declared=False) for name in table.names]
    problem = Problem.of(attributes, table.rows, table.labels)
    try:
        claim = parse_claim(said, problem) if isinstance(said, str) else read_claim(said, problem)
    except InputError as error:
        return Finding("unreadable", table, f"its answer could not be read: {error}")
    if "G" not in claim.boundaries:
        return Finding("unreadable", table, "its answer has S, but no G was found in it")
    verdict = verify(problem, claim)
    detail = "\n".join(fault.describe(verdict.problem) for fault in verdict.faults)
    return None if verdict else Finding("wrong", table, detail or verdict.reason, verdict.faults)


def _random_table(random: Random) -> Examples:
    """Always with a positive row: without one, G depends on domains that a table cannot state.

    Negatives are near misses, since those give G many members with several constraints.
    """
    names = list(_DOMAINS)[: random.randint(2, len(_DOMAINS))]
    domains = [_DOMAINS[name][: random.randint(2, 3)] for name in names]
    positive = [random.choice(domain) for domain in domains]
    concept = random.sample(range(len(names)), random.randint(1, len(names)))
    change = random.choice(_CHANGE_CHANCES)
    rows = [positive]
    for _ in range(random.randint(1, 7)):
        cells = zip(positive, domains)
        rows.append([random.choice(d) if random.random() < change else v for v, d in cells])
    labels = [all(row[at] == positive[at] for at in concept) for row in rows]
    if random.random() < _NOISY_SHARE:
        labels[-1] = not labels[-1]
    order = random.sample(range(len(rows)), len(rows))
    return Examples(names, [rows[at] for at in order], [labels[at] for at in order])


def _shrunk(finding: Finding, judge: Callable[[Examples], Finding | None]) -> Finding:
    """Until no row or column can go without the same kind of failure going too."""
    while True:
        findings = map(judge, _smaller(finding.table))
        smaller = next((found for found in findings if found and found.kind == finding.kind), None)
        if smaller is None:
            return finding
        finding = smaller


def _smaller(table: Examples) -> Iterator[Examples]:
    """The table with fewer rows, one of them still positive, and then with fewer columns."""
    names, rows, labels = table
    for kept in _subsets(len(rows), alone=labels.index(True)):
        if any(labels[r] for r in kept):
            yield Examples(names, [rows[r] for r in kept], [labels[r] for r in kept])
    for kept in _subsets(len(names), alone=0):
        yield Examples([names[c] for c in kept], [[row[c] for c in kept] for row in rows], labels)


def _subsets(count: int, alone: int) -> Iterator[list[int]]:
    """One index alone, then all but one. The big cut spares a learner that hangs many runs."""
    if count > 1:
        yield [alone]
        for dropped in range(count):
            yield [index for index in range(count) if index != dropped]
