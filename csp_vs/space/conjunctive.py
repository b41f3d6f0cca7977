"""The version space of conjunctions, held as S and the negative rows."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from random import Random
from typing import Any

import numpy as np

from csp_vs.errors import Collapsed, InputError, Undecided, Unsupported
from csp_vs.learner.counting import count_space
from csp_vs.learner.general import GeneralBoundary
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import Label
from csp_vs.model.lattice import between
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.oracle.noise import fewest_rows_to_drop, within_errors
from csp_vs.render.learned import Learned, learned_text
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.budget import budget, check_time
from csp_vs.runtime.kernel import charge, only_if_cheap
from csp_vs.runtime.limits import require_at_most
from csp_vs.space import by_solver, questions, sampling
from csp_vs.space.base import Listed, Space, Status
from csp_vs.space.classifier import Classifier
from csp_vs.space.explanation import Explanation, explain
from csp_vs.space.prediction import Prediction
from csp_vs.space.questions import Question
from csp_vs.text.messages import mention
from csp_vs.textbook.find_s import find_s, first_collapse

MAX_SAMPLES = 10_000_000


class SpecificBoundary(Listed[Hypothesis]):
    """One member, or none after a collapse."""

    def to_array(self) -> Words:
        """Like G's, with one bit for each constraint."""
        if not self.members:
            return np.zeros((0, 1), np.uint64)
        if self.members[0].is_empty:
            raise InputError("S is {∅}, which is no conjunction of literals: iterate instead")
        return Packed.of(self.members[0].language, self.members).words.view(np.uint64)


class VersionSpace(Space):
    """Every conjunction that covers all positive rows and no negative one."""

    @cached_property
    def _floor(self) -> Hypothesis:
        return find_s(self.problem)

    @cached_property
    def _is_collapsed(self) -> bool:
        return bool(self._floor.coverage(self.problem.negatives).any())

    @cached_property
    def S(self) -> SpecificBoundary:
        return SpecificBoundary([] if self._is_collapsed else [self._floor])

    @cached_property
    def G(self) -> GeneralBoundary:
        return GeneralBoundary(self._floor, self.problem.negatives)

    @cached_property
    def status(self) -> Status:
        if self._is_collapsed:
            return "collapsed"
        open_to_unseen = self._floor.is_empty and self.problem.language.unnameable
        return "converged" if not open_to_unseen and self.G.is_only_floor() else "open"

    @cached_property
    def collapsed_at(self) -> int | None:
        """The first row, from 1, at which no hypothesis is left."""
        return first_collapse(self.problem) if self._is_collapsed else None

    def count(self, timeout: float | None = None, jobs: int | None = None) -> int:
        """The exact number of members. Raises `Undecided` if the time runs out."""
        with budget(timeout, jobs):
            return self._size

    @cached_property
    def _size(self) -> int:
        if self._floor.is_empty:
            return count_space(self._floor, self.problem.negatives)
        return 0 if self._is_collapsed else self._classifier.counter.total()

    def hypothesis_count(self) -> int:
        return self.problem.language.hypothesis_count()

    def count_if_cheap(self) -> int | None:
        try:
            with only_if_cheap():
                charge(self.problem.points.size // 20)
                return VersionSpace(self.problem).count()
        except (Undecided, InputError):
            return None

    def members(self) -> Iterator[Hypothesis]:
        for member in between(self._floor, self.G):
            check_time()
            yield member

    def __contains__(self, hypothesis: object) -> bool:
        problem = self.problem.over(self.problem.language.able_to_say(hypothesis))
        return problem.first_error(problem.language.hypothesis(hypothesis)) is None

    @cached_property
    def _classifier(self) -> Classifier:
        if self._is_collapsed:
            raise Collapsed
        return Classifier(self.problem, self._floor, self.G)

    def _needed(self) -> Collection[int] | None:
        """Every member generalises S, so none constrains an attribute that S leaves free."""
        return None if self._floor.is_empty else self._floor.constraints

    def _predict(
        self, instances: Ints, votes: bool, reasons: bool, errors: int, absent: Sequence[int] = ()
    ) -> list[Prediction]:
        if not errors:
            size = self._size if votes else None
            return self._classifier.predictions(instances, size, reasons, absent)
        if votes:
            raise Unsupported("--votes is not supported together with --errors")
        witnesses = within_errors(self.problem, errors)
        if not witnesses.solver.solve():
            raise Collapsed(
                f"every hypothesis gets more than {errors} of the rows wrong (see `explain`)"
            )
        found = by_solver.predictions(witnesses.find, instances, reasons, single_term=True)
        # If ∅ is allowed, so is a hypothesis that names an unseen value and nothing else.
        if len(self.problem.positives) <= errors:
            for row in np.flatnonzero(self.problem.language.may_be_unseen(instances)):
                if found[row].label == Label.NEGATIVE:
                    found[row] = Prediction(Label.UNKNOWN)
        return found

    def votes(self, row: Any) -> tuple[int, int]:
        """How many members accept an instance, and how many do not."""
        if hasattr(row, "keys") and not hasattr(row, "columns"):
            (answer,) = self.predict([dict(row)], votes=True)
        else:
            (answer,) = self._predict(self.problem.language.encode(row)[None], True, False, 0)
        if answer.votes_for is None or answer.votes_against is None:
            raise InputError("an instance with a missing cell has no votes")
        return answer.votes_for, answer.votes_against

    def ask(
        self, pool: Any = None, timeout: float | None = None, jobs: int | None = None
    ) -> Question | None:
        """The instance, of all or of a pool, that splits the members most evenly, if any does."""
        with budget(timeout, jobs):
            classifier, size, row = self._classifier, self._size, None
            if pool is not None:
                pool = self.read_instances(pool)
                split, row = questions.best_in_pool(pool, classifier, size)
                optimal = True
            elif self._floor.is_empty:
                split, optimal = questions.best_split_without_positives(
                    self.problem, size, classifier.votes_for
                )
            else:
                split, optimal = questions.best_split(self._floor, classifier.counter)
        if split is None:
            return None
        language = self.problem.language
        instance = language.decode(split.instance) if row is None else pool.cells(row - 1)
        return Question(instance, split.votes, size - split.votes, optimal, row)

    def sample(self, n: int = 1, seed: int = 0, timeout: float | None = None) -> list[Hypothesis]:
        """Members drawn independently and exactly uniformly."""
        if self._is_collapsed:
            raise Collapsed
        if not isinstance(n, int | np.integer) or n < 0:
            raise InputError(f"the number of samples must be a count, not {mention(n)}")
        require_at_most(n, MAX_SAMPLES, "samples")
        with budget(timeout):
            return sampling.sample(self._floor, self.problem.negatives, n, Random(seed))

    def explain(self, timeout: float | None = None) -> Explanation:
        collapsed_at = self.collapsed_at
        with budget(timeout):
            return explain(self.problem, collapsed_at)

    def repair(self, timeout: float | None = None) -> tuple["VersionSpace", list[int]]:
        """The space of all but the fewest rows, and the numbers, from 1, of those dropped."""
        with budget(timeout):
            dropped = fewest_rows_to_drop(self.problem) if self._is_collapsed else []
        kept = np.delete(np.arange(len(self.problem)), dropped)
        return VersionSpace(self.problem.select(kept)), [row + 1 for row in dropped]

    def _aligned(self, other: object) -> tuple[Problem, Problem]:
        if not isinstance(other, Space):
            raise InputError(f"expected the space that csp_vs.learn gives, not {mention(other)}")
        return self.problem.aligned(other.problem)

    def __and__(self, other: "VersionSpace") -> "VersionSpace":
        """The members of both, which is the space of both sets of rows."""
        mine, theirs = self._aligned(other)
        return VersionSpace(mine.with_points(theirs.points, theirs.labels))

    def __le__(self, other: "VersionSpace") -> bool:
        """Whether every member is one of the other's too: the other's rows tell it nothing new."""
        mine, theirs = self._aligned(other)
        space = VersionSpace(mine)
        if space._is_collapsed:
            return True
        ruled_out = space._classifier.rules_out(theirs.negatives)
        return bool(space._floor.coverage(theirs.positives).all() and ruled_out.all())

    def __lt__(self, other: "VersionSpace") -> bool:
        return self <= other and not other <= self

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, VersionSpace):
            return NotImplemented
        return self.problem.is_comparable(other.problem) and self <= other <= self

    intersection, issubset = __and__, __le__

    def learned(self, max_literals: int | None = None) -> Learned:
        """What `learn` prints."""
        G = self.G if max_literals is None else self.G.at_most(max_literals)
        return Learned(self.problem, self.status, list(self.S), G, self.collapsed_at, max_literals)

    def __repr__(self) -> str:
        return "".join(learned_text(self.learned(), limit=20, size=self.count_if_cheap())).rstrip()
