"""Testing another learner on seeded tables, and shrinking the first one that it gets wrong."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from csp_vs.api.verify import verify
from csp_vs.checker.verdict import Fault
from csp_vs.errors import InputError
from csp_vs.experiments.subjects import Failure, Learner, calling, running
from csp_vs.formats.claims import parse_claim, read_claim
from csp_vs.model.kinds.value import Value
from csp_vs.model.problem import Problem
from csp_vs.render.notebook import preformatted
from csp_vs.render.spreadsheet import csv_text
from csp_vs.runtime.progress import progress
from csp_vs.text.messages import counted

_DOMAINS = {
    "Sky": ("Sunny", "Rainy", "Cloudy"),
    "Size": ("Small", "Large", "Medium"),
    "Colour": ("Red", "Green", "Blue"),
    "Shape": ("Round", "Square", "Flat"),
    "Wind": ("Strong", "Weak", "Calm"),
}


class Table(NamedTuple):
    names: list[str]
    rows: list[list[str]]
    labels: list[bool]

    def cells(self, words: Sequence[str]) -> list[list[str]]:
        """The header, then the rows with their labels in these two words."""
        rows = [[*row, words[not label]] for row, label in zip(self.rows, self.labels)]
        return [[*self.names, "Label"], *rows]


class Finding(NamedTuple):
    #: "wrong", "crash", "hang" or "unreadable".
    kind: str
    table: Table
    detail: str
    faults: tuple[Fault, ...] = ()


@dataclass(frozen=True, repr=False)
class Audit:
    """ "verified" means that every answer was proved right, which says nothing of other tables."""

    verdict: str
    tables: int
    finding: Finding | None = None
    words: Sequence[str] = ("yes", "no")

    @property
    def table(self) -> list[list[str]] | None:
        """The smallest failing table found, as rows that end in their label."""
        return self.finding and self.finding.table.cells(self.words)[1:]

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
    subject = calling(learner, timeout) if callable(learner) else running(learner, timeout)
    with subject as ask, progress("auditing", "tables", tables) as advance:

        def judge(table: Table) -> Finding | None:
            text = csv_text(table.cells(labels)[not header :])
            return _judge(table, lambda: ask(table.rows, table.labels, text))

        for number in range(1, tables + 1):
            if finding := judge(_random_table(random)):
                return Audit("refuted", number, _shrunk(finding, judge), labels)
            advance(1)
    return Audit("verified", tables)


def _judge(table: Table, answer: Callable[[], object]) -> Finding | None:
    attributes = [Value(name, [], declared=False) for name in table.names]
    problem = Problem.of(attributes, table.rows, table.labels)
    try:
        said = answer()
    except Failure as failure:
        return Finding(failure.kind, table, str(failure))
    try:
        claim = parse_claim(said, problem) if isinstance(said, str) else read_claim(said, problem)
    except InputError as error:
        return Finding("unreadable", table, f"its answer could not be read: {error}")
    if "G" not in claim.boundaries:
        return Finding("unreadable", table, "its answer has S, but no G was found in it")
    verdict = verify(problem, claim)
    detail = "\n".join(fault.describe(verdict.problem) for fault in verdict.faults)
    return None if verdict else Finding("wrong", table, detail or verdict.reason, verdict.faults)


def _random_table(random: Random) -> Table:
    """Always with a positive row: without one, G depends on domains that a table cannot state.

    Negatives are near misses, since those give G many members with several constraints.
    """
    names = list(_DOMAINS)[: random.randint(2, len(_DOMAINS))]
    domains = [_DOMAINS[name][: random.randint(2, 3)] for name in names]
    seed = [random.choice(domain) for domain in domains]
    concept = random.sample(range(len(names)), random.randint(1, len(names)))
    rows, drift = [seed], random.choice([0.3, 0.5, 0.8])
    for _ in range(random.randint(1, 7)):
        rows.append(
            [random.choice(d) if random.random() < drift else v for v, d in zip(seed, domains)]
        )
    labels = [all(row[at] == seed[at] for at in concept) for row in rows]
    if random.random() < 0.25:
        labels[-1] = not labels[-1]
    order = random.sample(range(len(rows)), len(rows))
    return Table(names, [rows[at] for at in order], [labels[at] for at in order])


def _shrunk(finding: Finding, judge: Callable[[Table], Finding | None]) -> Finding:
    """Until no row or column can go without the same kind of failure going too."""
    while True:
        findings = map(judge, _smaller(finding.table))
        smaller = next((found for found in findings if found and found.kind == finding.kind), None)
        if smaller is None:
            return finding
        finding = smaller


def _smaller(table: Table) -> Iterator[Table]:
    """First the big cuts, which spare a learner that hangs many runs."""
    names, rows, labels = table
    first = labels.index(True)
    cuts = [[first], *([r for r in range(len(rows)) if r != gone] for gone in range(len(rows)))]
    for kept in cuts:
        if len(kept) < len(rows) and any(labels[r] for r in kept):
            yield Table(names, [rows[r] for r in kept], [labels[r] for r in kept])
    cuts = [[0], *([c for c in range(len(names)) if c != gone] for gone in range(len(names)))]
    for kept in cuts if len(names) > 1 else []:
        yield Table([names[c] for c in kept], [[row[c] for c in kept] for row in rows], labels)
