"""Why a space collapsed, and the smallest repair."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from csp_vs.errors import Undecided
from csp_vs.model.problem import Problem
from csp_vs.oracle.noise import fewest_rows_to_drop
from csp_vs.render.notebook import preformatted
from csp_vs.render.text import show_row
from csp_vs.space.forcing import Forcing
from csp_vs.text.messages import counted
from csp_vs.textbook.find_s import find_s


@dataclass(frozen=True, repr=False)
class Explanation:
    """Rows count from 1. Both lists are empty if the space has not collapsed."""

    problem: Problem
    #: Rows that cannot all hold, though they can without any one of them.
    conflict: list[int]
    #: The fewest rows to drop, or None if the time ran out before that was known.
    drop: list[int] | None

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
            f" {find_s(rows).show(named=True)}, which covers the negative row {negative}."
        )
        if self.drop is None:
            lines.append("The fewest rows to drop is undecided: the time ran out.")
        else:
            lines.append(
                f"The smallest repair drops {counted(len(self.drop), 'row')}: {numbers(self.drop)}"
            )
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return preformatted(repr(self))


def numbers(rows: list[int]) -> str:
    return ", ".join(map(str, rows))


def explain(problem: Problem, collapsed_at: int | None) -> Explanation:
    if collapsed_at is None:
        return Explanation(problem, [], [])
    early = problem.select(slice(collapsed_at))
    negative = int(np.argmax(find_s(early).coverage(early.points) & ~early.labels))
    forcing = Forcing(early).rows([1 << point for point in early.points[negative].tolist()])
    try:
        drop = [row + 1 for row in fewest_rows_to_drop(problem)]
    except Undecided:
        drop = None
    return Explanation(problem, sorted(row + 1 for row in [negative, *forcing]), drop)
