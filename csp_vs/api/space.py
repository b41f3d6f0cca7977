"""The questions that users put to any version space: rows and files in, results out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from random import Random
from typing import Any, Generic, Self, TypeVar

import numpy as np

from csp_vs.errors import InputError, Undecided
from csp_vs.formats.reader import read_instances
from csp_vs.formats.tables.instances import Instances
from csp_vs.model.label import Label
from csp_vs.model.language import Row
from csp_vs.model.problem import Problem, require_problem
from csp_vs.render.answers import Explanation, Prediction, Question
from csp_vs.render.notebook import preformatted
from csp_vs.runtime.budget import budget
from csp_vs.runtime.limits import require_at_most
from csp_vs.space.growing import Growing
from csp_vs.space.interface import Answers, Query, Reason, Space, Status
from csp_vs.text.messages import mention
from csp_vs.textbook.find_s import find_s

#: Samples are held in a list, and this many take some gigabytes.
MAX_SAMPLES = 10_000_000
#: With its heading, a space then fits a notebook's cell.
_REPR_MEMBERS = 20
Member = TypeVar("Member")
Case = TypeVar("Case", bound=Space[Any])
_LABELS = list(Label)


class PublicSpace(ABC, Generic[Case, Member]):
    """It reads, sets budgets and numbers rows from 1. The reasoning is in `csp_vs.space`."""

    def __init__(self, problem: Problem) -> None:
        require_problem(problem)
        self._rows = Growing(problem, self._case_of)

    @staticmethod
    @abstractmethod
    def _case_of(problem: Problem) -> Case: ...

    @abstractmethod
    def text(self, limit: int) -> Iterator[str]:
        """What `learn` prints, with at most `limit` members of each boundary, or all for 0."""

    @property
    def _case(self) -> Case:
        return self._rows.case

    @property
    def problem(self) -> Problem:
        return self._rows.problem

    def add(self, row: Row, positive: bool) -> Self:
        """Take in one more example. This changes the space, and returns it."""
        self._rows.add(row, positive)
        return self

    def __copy__(self) -> Self:
        """A copy must not share the rows that are held."""
        return type(self)(self.problem)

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
        self._rows = Growing(problem.select(kept).narrowed(), self._case_of)
        return self

    @property
    def status(self) -> Status:
        return self._case.status

    def count(self, timeout: float | None = None, jobs: int | None = None) -> int:
        """The exact number of members. Raises `Undecided` if the time runs out."""
        with budget(timeout, jobs):
            return self._case.count()

    def hypothesis_count(self) -> int:
        return self._case.hypothesis_count()

    def __contains__(self, hypothesis: object) -> bool:
        return self._case.contains(hypothesis)

    def read_instances(self, data: Any, encoding: str | None = None, errors: int = 0) -> Instances:
        """The rows of a file, a DataFrame or a list, as `predict` and `ask` take them."""
        if isinstance(data, Instances):
            return data
        # A hypothesis that may get rows wrong can constrain any attribute.
        needed = None if errors else self._case.needed_attributes()
        return read_instances(data, self.problem, needed, encoding)

    def classify(self, row: Row) -> Label:
        """ "positive", "negative" or "unknown". Raises `Collapsed` if no hypothesis fits."""
        instance = self.problem.language.encode(row, self._case.needed_attributes())
        return _LABELS[int(self._case.predict(Query(instance[None])).labels[0])]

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
        if not isinstance(errors, int | np.integer):
            raise InputError(f"errors must be a count, not {mention(errors)}")
        if errors < 0:
            raise InputError("errors cannot be negative")
        with budget(timeout, jobs):
            read = self.read_instances(instances, errors=errors)
            query = Query(read.points, read.absent, votes, reasons, errors)
            return self._predictions(self._case.predict(query))

    def _predictions(self, answers: Answers) -> list[Prediction]:
        if answers.votes is None and answers.reasons is None:
            # Three shared objects serve any number of plain answers.
            shared = np.array([Prediction(label) for label in Label])
            plain: list[Prediction] = shared[answers.labels].tolist()
            return plain
        votes = answers.votes or [None] * len(answers.labels)
        reasons = answers.reasons or [Reason()] * len(answers.labels)
        return list(map(self._prediction, answers.labels.tolist(), votes, reasons))

    def _prediction(self, label: int, votes: int | None, reason: Reason) -> Prediction:
        against = None if votes is None else self._case.count() - votes
        rows = None if reason.rows is None else tuple(row + 1 for row in reason.rows)
        return Prediction(
            _LABELS[label], votes, against, rows, reason.accepted_by, reason.rejected_by
        )

    def votes(self, row: Any) -> tuple[int, int]:
        """How many members accept an instance, and how many do not."""
        if hasattr(row, "keys") and not hasattr(row, "columns"):
            (answer,) = self.predict([dict(row)], votes=True)
        else:
            query = Query(self.problem.language.encode(row)[None], votes=True)
            (answer,) = self._predictions(self._case.predict(query))
        if answer.votes_for is None or answer.votes_against is None:
            raise InputError("an instance with a missing cell has no votes")
        return answer.votes_for, answer.votes_against

    def ask(
        self, pool: Any = None, timeout: float | None = None, jobs: int | None = None
    ) -> Question | None:
        """The instance, of all or of a pool, that splits the members most evenly, if any does."""
        with budget(timeout, jobs):
            if pool is not None:
                pool = self.read_instances(pool)
            split = self._case.ask(None if pool is None else Query(pool.points, pool.absent))
        if split is None:
            return None
        if split.pool_row is None:
            instance, row = self.problem.language.decode(split.instance), None
        else:
            instance, row = pool.cells(split.pool_row), split.pool_row + 1
        return Question(instance, split.votes, self.count() - split.votes, split.optimal, row)

    def sample(self, n: int = 1, seed: int = 0, timeout: float | None = None) -> list[Member]:
        """Members drawn independently and exactly uniformly."""
        if not isinstance(n, int | np.integer) or n < 0:
            raise InputError(f"the number of samples must be a count, not {mention(n)}")
        if not isinstance(seed, int | np.integer | float | str | bytes | None):
            raise InputError(f"the seed must be a number or text, not {mention(seed)}")
        require_at_most(n, MAX_SAMPLES, "samples")
        random = Random(int(seed) if isinstance(seed, np.integer) else seed)
        with budget(timeout):
            return list(self._case.sample(n, random))

    def explain(self, timeout: float | None = None) -> Explanation:
        """Why the space collapsed, and the smallest repair."""
        with budget(timeout):
            conflict = self._case.conflict()
            try:
                drop = [row + 1 for row in self._case.rows_to_drop()]
            except Undecided:
                drop = None
        forced = find_s(self.problem.select(conflict))
        return Explanation(self.problem, [row + 1 for row in conflict], drop, forced)

    def repair(self, timeout: float | None = None) -> tuple[Self, list[int]]:
        """The space of all but the fewest rows, and the numbers, from 1, of those dropped."""
        with budget(timeout):
            dropped = self._case.rows_to_drop()
        kept = np.delete(np.arange(len(self.problem)), dropped)
        return type(self)(self._case.problem.select(kept)), [row + 1 for row in dropped]

    def __and__(self, other: Self) -> Self:
        """The members of both, which is the space of both sets of rows."""
        return type(self)(self._case.intersection(_problem_of(other)))

    def __le__(self, other: Self) -> bool:
        return self._case.is_subset(_problem_of(other))

    def __lt__(self, other: Self) -> bool:
        return self <= other and not other <= self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PublicSpace):
            return NotImplemented
        return self._case.equals(other._case)

    intersection, issubset = __and__, __le__

    def __repr__(self) -> str:
        return "".join(self.text(_REPR_MEMBERS)).rstrip()

    def _repr_html_(self) -> str:
        return preformatted(repr(self))


def _problem_of(space: object) -> Problem:
    if not isinstance(space, PublicSpace):
        raise InputError(f"expected the space that csp_vs.learn gives, not {mention(space)}")
    return space.problem
