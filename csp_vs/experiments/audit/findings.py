"""What is wrong with one answer, and the result of a whole audit."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from csp_vs.experiments.audit.cases import Case
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.render.notebook import preformatted
from csp_vs.render.verdict import Fault
from csp_vs.text.messages import counted, printable

_SHOWN_LINES, _SHOWN_CHARACTERS = 20, 300
_TITLES = {
    "inconsistent": "a member of {} gets a row wrong",
    "not_maximal": "a member of {} is not maximal",
    "not_minimal": "a member of {} is not minimal",
    "duplicate": "a member of {} is repeated",
    "missing": "a member of {} is missing",
    "misstated": "something besides S and G is misstated",
}


def title_of(fault: Fault) -> str:
    """The kind of a fault, in words. Shrinking keeps to one kind.

    A learner can lose a member of several constraints for other reasons than one of a single
    constraint or none. Were they one kind, it would always shrink to the trivial one.
    """
    is_lost = (fault.kind, fault.boundary) == ("missing", "G")
    member = fault.hypothesis
    if is_lost and isinstance(member, Hypothesis) and len(member.constraints) > 1:
        return "a member of G with several constraints is missing"
    return _TITLES[fault.kind].format(fault.boundary)


class Finding(NamedTuple):
    kind: Literal["wrong", "crash", "hang", "unreadable"]
    #: What sets this kind of fault apart from the others of an audit.
    title: str
    table: Case
    detail: str
    #: What the learner printed or returned.
    output: str
    faults: tuple[Fault, ...] = ()
    #: How many of the tables tried showed this kind.
    tables: int = 1

    def to_json(self) -> dict[str, Any]:
        return {
            "table": self.table.cells,
            "columns": self.table.header,
            "finding": self.kind,
            "title": self.title,
            "detail": self.detail,
            "output": self.output,
            "faults": [fault.to_json() for fault in self.faults],
        }

    def describe(self) -> str:
        heading = f"{self.title}, on {counted(self.tables, self.table.noun)}. One shrinks to:"
        output = f"its output:\n{_indented(self.output)}" if self.output else "it has no output\n"
        table = "".join(f"  {line}\n" for line in self.table.text().splitlines())
        return f"{heading}\n{table}{output}{self.detail}"


def _indented(text: str) -> str:
    """The end of the text, where a learner that shows its steps has its answer."""
    lines = text.expandtabs().strip("\n").splitlines()
    shown = [x if len(x) <= _SHOWN_CHARACTERS else x[:_SHOWN_CHARACTERS] + "…" for x in lines]
    if len(lines) > _SHOWN_LINES:
        shown[:-_SHOWN_LINES] = [f"… {counted(len(lines) - _SHOWN_LINES, 'line')} before these"]
    return "".join(f"  {printable(line)}\n" for line in shown)


@dataclass(frozen=True, repr=False)
class Audit:
    """The verdict "verified" means that every answer was proved right, on these tables only."""

    #: How many were tried, and how many of their answers were right.
    tables: int
    passed: int
    #: One for each kind of fault, in the order that they were met.
    findings: Sequence[Finding] = ()
    #: The most members of a G that the learner got right.
    largest_G: int = 0
    #: Why the audit fell short or stopped early, if it did.
    reason: str = ""
    noun: str = "table"

    @property
    def verdict(self) -> Literal["verified", "refuted", "undecided"]:
        if self.findings:
            return "refuted"
        return "verified" if self.passed == self.tables else "undecided"

    def __bool__(self) -> bool:
        return self.verdict == "verified"

    @property
    def pass_rate(self) -> float:
        return self.passed / self.tables

    @property
    def finding(self) -> Finding | None:
        return self.findings[0] if self.findings else None

    @property
    def table(self) -> list[list[str]] | list[list[int]] | None:
        """The first finding's table, as rows that end in their label, or its edges."""
        return None if self.finding is None else self.finding.table.cells

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "tables": self.tables,
            "passed": self.passed,
            "pass_rate": self.pass_rate,
            "largest_G": self.largest_G,
            **(self.finding.to_json() if self.finding else {"table": None}),
            "findings": [{**found.to_json(), "tables": found.tables} for found in self.findings],
            **({"reason": self.reason} if self.reason else {}),
        }

    def __repr__(self) -> str:
        tried = counted(self.tables, self.noun)
        if self:
            largest = counted(self.largest_G, "member")
            return f"verified: S and G were right on all {tried} tried, with up to {largest} in G"
        percent = 100 * self.passed // self.tables
        heading = f"{self.verdict}: right on {self.passed:,} of {tried} ({percent}%)"
        parts = [f"{heading}\n{self.reason}".strip(), *map(Finding.describe, self.findings)]
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        return preformatted(repr(self))
