"""The results of `predict`, `ask` and `explain`, as text and as JSON. Rows count from 1."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import Label
from csp_vs.model.problem import Problem
from csp_vs.render.notebook import preformatted
from csp_vs.render.text import show_instance, show_row
from csp_vs.text.messages import counted, digits


@dataclass(frozen=True, eq=False)
class Prediction:
    label: Label
    votes_for: int | None = None
    votes_against: int | None = None
    #: For a certain answer: training rows, from 1, that force it.
    rows: tuple[int, ...] | None = None
    #: For an unknown one: a member that covers the instance, and one that does not.
    accepted_by: Hypothesis | Dnf | None = None
    rejected_by: Hypothesis | Dnf | None = None

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"label": str(self.label)}
        if self.votes_for is not None and self.votes_against is not None:
            data |= {
                "votes_for": digits(self.votes_for),
                "votes_against": digits(self.votes_against),
            }
        if self.rows is not None:
            data["reason"] = {"rows": list(self.rows)}
        elif self.accepted_by is not None and self.rejected_by is not None:
            members = {"accepted_by": self.accepted_by, "rejected_by": self.rejected_by}
            data["reason"] = {key: member.to_json() for key, member in members.items()}
        return data

    def __repr__(self) -> str:
        parts = [str(self.label)]
        if self.votes_for is not None and self.votes_against is not None:
            parts.append(f"{digits(self.votes_for)} for, {digits(self.votes_against)} against")
        if self.rows is not None:
            noun = "row" if len(self.rows) == 1 else "rows"
            parts.append(f"forced by {noun} {_numbers(self.rows)}")
        elif self.accepted_by is not None and self.accepted_by == self.rejected_by:
            parts.append(f"{self.accepted_by} accepts it or not, depending on its missing cells")
        elif self.accepted_by is not None:
            parts.append(f"{self.accepted_by} accepts it, {self.rejected_by} does not")
        return "  ".join(parts)


def predictions_text(predictions: Iterable[Prediction]) -> str:
    # Plain answers are three shared objects, so a million of them are rendered three times.
    line = cache(lambda prediction: f"{prediction}\n")
    return "".join(map(line, predictions))


def predictions_json(predictions: Iterable[Prediction], votes: bool) -> str:
    """With `votes`, every entry has their keys, even that of an instance which gets none."""
    keys = dict.fromkeys(["label", "votes_for", "votes_against"] if votes else ["label"])
    entry = cache(lambda prediction: json.dumps(keys | prediction.to_json()))
    return '{"predictions": [\n ' + ",\n ".join(map(entry, predictions)) + "]}\n"


@dataclass(frozen=True, repr=False)
class NoQuestion:
    status: str

    def to_json(self) -> dict[str, Any]:
        return {"instance": None, "votes_for": None, "votes_against": None, "status": self.status}

    def __repr__(self) -> str:
        return f"nothing to ask: the space is {self.status}, and no instance splits it"


@dataclass(frozen=True, repr=False)
class Question:
    instance: dict[str, str]
    votes_for: int
    votes_against: int
    #: Whether no instance, or none in the pool, splits the space more evenly.
    optimal: bool
    #: The row of the pool, from 1.
    row: int | None = None

    def to_json(self) -> dict[str, Any]:
        votes = {"votes_for": digits(self.votes_for), "votes_against": digits(self.votes_against)}
        row = {} if self.row is None else {"row": self.row}
        return {"instance": self.instance, **votes, "optimal": self.optimal, **row}

    def __repr__(self) -> str:
        source = "" if self.row is None else f"row {self.row} of the pool: "
        split = f"{digits(self.votes_for)} for, {digits(self.votes_against)} against"
        quality = "no split is more even" if self.optimal else "not proved optimal"
        return f"{source}{show_instance(self.instance)}\n  {split} ({quality})"


@dataclass(frozen=True, repr=False)
class Explanation:
    """Rows count from 1. Both lists are empty if the space has not collapsed."""

    problem: Problem
    #: Rows that cannot all hold, though they can without any one of them.
    conflict: list[int]
    #: The fewest rows to drop, or None if the time ran out before that was known.
    drop: list[int] | None
    #: The least hypothesis that covers the conflict's positive rows.
    forced: Hypothesis

    def to_json(self) -> dict[str, Any]:
        undecided = {"verdict": "undecided"} if self.drop is None else {}
        return {"conflict": self.conflict, "drop": self.drop, **undecided}

    def __repr__(self) -> str:
        if not self.conflict:
            return "The version space has not collapsed: all rows can hold together."
        rows = self.problem.select([row - 1 for row in self.conflict])
        negative = self.conflict[int(np.argmin(rows.labels))]
        lines = ["These rows cannot all hold:"]
        lines += [f"  {show_row(self.problem, row - 1)}" for row in self.conflict]
        lines.append(
            f"To cover what is positive here, a hypothesis must be at least as general as"
            f" {self.forced.show(named=True)}, which covers the negative row {negative}."
        )
        if self.drop is None:
            lines.append("The fewest rows to drop is undecided: the time ran out.")
        else:
            lines.append(
                f"The smallest repair drops {counted(len(self.drop), 'row')}: {_numbers(self.drop)}"
            )
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return preformatted(repr(self))


def _numbers(rows: Iterable[int]) -> str:
    return ", ".join(map(str, rows))
