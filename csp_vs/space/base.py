"""What the spaces of all hypothesis languages have in common."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from math import ceil, log
from typing import Any, Generic, Literal, Self, TypeVar

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.reader import read_instances
from csp_vs.formats.tables.instances import Instances
from csp_vs.model.label import Label
from csp_vs.model.language import Row
from csp_vs.model.problem import Problem, require_problem
from csp_vs.render.notebook import preformatted
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import budget
from csp_vs.space.prediction import Prediction
from csp_vs.text.messages import mention

Status = Literal["collapsed", "converged", "open"]
Member = TypeVar("Member")


@dataclass(frozen=True)
class Listed(Generic[Member]):
    """A boundary small enough to hold."""

    members: Sequence[Member]

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, index: int) -> Member:
        return self.members[index]

    def count(self) -> int:
        return len(self.members)

    def __repr__(self) -> str:
        return repr(list(self.members))


class Space(ABC):
    """Only the problem is state. All else is worked out when first asked for, and remembered."""

    def __init__(self, problem: Problem) -> None:
        require_problem(problem)
        self.problem = problem

    def _become(self, problem: Problem) -> Self:
        vars(self).clear()
        self.problem = problem
        return self

    def add(self, row: Row, positive: bool) -> Self:
        """Take in one more example. This changes the space, and returns it."""
        return self._become(self.problem.with_rows([row], [positive]))

    def retract(self, row: int | Row, positive: bool | None = None) -> Self:
        """Forget an example, given by its number from 1 or by its cells (the latest such row)."""
        problem = self.problem
        if isinstance(row, int | np.integer):
            matches = np.arange(1, len(problem) + 1) == row
        else:
            matches = (problem.points == problem.language.encode(row)).all(axis=1)
        if positive is not None:
            matches &= problem.labels == positive
        if not matches.any():
            raise InputError(f"there is no such row to retract: {mention(row)}")
        kept = np.arange(len(problem)) != np.flatnonzero(matches)[-1]
        return self._become(problem.select(kept).narrowed())

    @property
    @abstractmethod
    def status(self) -> Status: ...

    @abstractmethod
    def _predict(
        self, instances: Ints, votes: bool, reasons: bool, errors: int, absent: Sequence[int] = ()
    ) -> list[Prediction]:
        """`absent` lists the attributes that the instances were given without."""

    def _needed(self) -> Collection[int] | None:
        """The attributes that can affect an answer, or None for all."""
        return None

    def classify(self, row: Row) -> Label:
        """ "positive", "negative" or "unknown". Raises `Collapsed` if no hypothesis fits."""
        instance = self.problem.language.encode(row, self._needed())
        return self._predict(instance[None], False, False, 0)[0].label

    def predict(
        self,
        instances: Any,
        *,
        votes: bool = False,
        reasons: bool = False,
        errors: int = 0,
        timeout: float | None = None,
        jobs: int | None = None,
    ) -> list[Prediction]:
        """An answer for each row of a file, a DataFrame or a list.

        With `errors`, the answer is over all hypotheses that get at most that many rows wrong.
        """
        if errors < 0:
            raise InputError("errors cannot be negative")
        with budget(timeout, jobs):
            read = self.read_instances(instances, errors=errors)
            return self._predict(read.points, votes, reasons, errors, read.absent)

    def read_instances(self, data: Any, encoding: str | None = None, errors: int = 0) -> Instances:
        """The rows of a file, a DataFrame or a list, as `predict` and `ask` take them."""
        if isinstance(data, Instances):
            return data
        # A hypothesis that may get rows wrong can constrain any attribute.
        needed = None if errors else self._needed()
        return read_instances(data, self.problem, needed, encoding)

    def _repr_html_(self) -> str:
        return preformatted(repr(self))


def pac_bound(hypotheses: int, epsilon: float, delta: float) -> int:
    """Examples enough that, with probability 1 - δ, every consistent hypothesis errs under ε.

    Haussler, "Quantifying inductive bias" (1988): (ln |H| + ln 1/δ) / ε.
    """
    if not (1e-300 < epsilon <= 1 and 0 < delta <= 1):
        raise InputError("epsilon and delta must be above 0 and at most 1")
    return ceil((log(hypotheses) - log(delta)) / epsilon)
