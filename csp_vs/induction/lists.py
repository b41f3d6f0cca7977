"""Builds and improves ordered rule lists, to the least description length.

The plan is RIPPER's (Cohen, 1995): cover one class after another, then revise each rule in the
light of all the others. No rows are held out, since the length of a rule is charged instead.
"""

from collections.abc import Iterable
from math import inf
from typing import Any, NamedTuple

import numpy as np

from csp_vs.induction.beam import Goal, Score, best_body, precision_bound
from csp_vs.induction.conditions import Body, Conditions, length_of
from csp_vs.induction.description import (
    bits_saved,
    error_bits,
    price,
    without_chance_conditions,
)
from csp_vs.induction.generalise import generalised
from csp_vs.induction.task import Task
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time

_BEAM_WIDTH = 5
#: The allowance of `Conditions.work`: about two seconds, and more for each cell of a large table.
#: Past it the beam narrows and nothing optional is begun.
_WORK, _WORK_A_CELL = 1_000_000_000, 2000
#: So few rows cannot repay any but the plainest rule, nor tell noise from an exception. They are
#: taken at their word: an error then costs more bits than any rule that mends it.
_TINY_ROWS, _BITS_A_TINY_ERROR = 25, 1000


class Draft(NamedTuple):
    label: int
    body: Body
    #: All the rows that it covers.
    rows: Ints


class Drafts(NamedTuple):
    rules: tuple[Draft, ...]
    default: int

    def spliced(self, start: int, end: int, *rules: Draft) -> "Drafts":
        return Drafts((*self.rules[:start], *rules, *self.rules[end:]), self.default)


class ListSearch:
    """`best` is at all times the shortest description found, so the search can stop anywhere."""

    def __init__(self, task: Task, table: Conditions, limits_negatives: bool) -> None:
        self._task, self._table, self._labels = task, table, task.examples.labels
        self._limits_negatives = limits_negatives
        self._thresholds = {label: task.thresholds(label) for label in task.labels}
        self._classes = max(2, int(np.count_nonzero(task.examples.class_counts())))
        self._is_tiny = len(self._labels) <= _TINY_ROWS
        self._all = np.arange(len(self._labels))
        self.best = Drafts((), task.labels[-1] if task.default is None else task.default)
        self._best_length = self.length(self.best)

    def has_work_left(self, share: float = 1) -> bool:
        return self._table.work < share * (_WORK + _WORK_A_CELL * self._task.examples.points.size)

    def _predicted(self, drafts: Drafts) -> Ints:
        predicted = np.full(len(self._labels), drafts.default)
        for rule in reversed(drafts.rules):
            predicted[rule.rows] = rule.label
        self._table.work += len(predicted) + 200 * len(drafts.rules)
        return predicted

    def _errors(self, drafts: Drafts) -> int:
        return int(np.count_nonzero(self._predicted(drafts) != self._labels))

    def _error_bits(self, errors: int) -> float:
        if self._is_tiny:
            return _BITS_A_TINY_ERROR * errors
        return error_bits(errors, len(self._labels), self._classes)

    def length(self, drafts: Drafts) -> float:
        prices = sum(price(length_of(rule.body)) for rule in drafts.rules)
        return float(prices + self._error_bits(self._errors(drafts)))

    def _noted(self, drafts: Drafts) -> float:
        length = self.length(drafts)
        if length < self._best_length:
            self.best, self._best_length = drafts, length
        return length

    def _search(
        self, label: int, rows: tuple[Ints, Ints], score: Score, hints: Iterable[Body] = ()
    ) -> Draft | None:
        """The best rule for these positive and negative rows."""
        (positives, negatives), is_own = rows, self._labels == label
        least, most = self._thresholds[label]
        if self._limits_negatives:
            # N counts the rows that earlier rules decide too.
            negatives = np.flatnonzero(~is_own)
        limit = most if self._limits_negatives else inf
        goal = Goal(positives, negatives, score, np.flatnonzero(is_own), least, limit)
        body = best_body(self._table, goal, _BEAM_WIDTH if self.has_work_left() else 1, hints)
        if body is None:
            return None
        if not self._limits_negatives:
            if not self._is_tiny:
                body = without_chance_conditions(self._table, body, rows)
            return Draft(label, body, self._table.select(self._all, body))
        # The member of G above it may cover more negatives, and must be judged with them.
        points = self._task.examples.points
        member = generalised(self._table.hypothesis(body), points[negatives], most)
        return Draft(label, body, np.flatnonzero(member.coverage(points)))

    def cover(self, order: list[int], caution: float) -> Drafts:
        """Separate and conquer. The last class of the order is the default."""
        drafts, is_left = Drafts((), order[-1]), np.ones(len(self._labels), np.bool_)
        for label in order[:-1]:
            is_own = self._labels == label
            while True:
                wanted = is_left & is_own, is_left & ~is_own
                rows = np.flatnonzero(wanted[0]), np.flatnonzero(wanted[1])
                rule = self._search(label, rows, precision_bound(caution))
                if rule is None:
                    break
                p, n = (int(flags[rule.rows].sum()) for flags in wanted)
                saved = bits_saved((len(rows[0]), len(rows[1])), (p, n))
                if p <= n or (saved < length_of(rule.body) and not self._is_tiny):
                    break
                is_left[rule.rows] = False
                drafts = Drafts((*drafts.rules, rule), drafts.default)
                self._noted(drafts)
        return drafts

    def improve(self, drafts: Drafts) -> None:
        """Drops, replaces and adds rules for as long as that shortens the description."""
        before = inf
        while (length := self._noted(drafts)) < before:
            before = length
            drafts = self._pruned(drafts)
            for at in reversed(range(len(drafts.rules))):
                if self.has_work_left():
                    rule = drafts.rules[at]
                    drafts = self._with_rule(drafts, drafts.spliced(at, at + 1), at, rule)
            for label in self._task.labels:
                drafts = self._extended(drafts, label)

    def _pruned(self, drafts: Drafts) -> Drafts:
        length = self._noted(drafts)
        for at in reversed(range(len(drafts.rules))):
            check_time()
            without = drafts.spliced(at, at + 1)
            if (shorter := self._noted(without)) <= length:
                drafts, length = without, shorter
        return drafts

    def _extended(self, drafts: Drafts, label: int) -> Drafts:
        """A new rule goes last, or else first, where it is an exception to all the others."""
        for is_last in (True, False):
            before = None
            while drafts is not before and self.has_work_left():
                before, at = drafts, len(drafts.rules) if is_last else 0
                drafts = self._with_rule(drafts, drafts, at, Draft(label, (), self._all))
        return drafts

    def _with_rule(self, current: Drafts, others: Drafts, at: int, like: Draft) -> Drafts:
        """The shortest of `current`, `others`, and `others` with a rule like this one at `at`."""
        reaches = np.ones(len(self._labels), np.bool_)
        for earlier in others.rules[:at]:
            reaches[earlier.rows] = False
        is_right, is_own = self._predicted(others) == self._labels, self._labels == like.label
        mended = np.flatnonzero(reaches & is_own & ~is_right)
        spoilt = np.flatnonzero(reaches & ~is_own & is_right)
        errors = max(1, self._errors(current))
        bits_an_error = self._error_bits(errors) - self._error_bits(errors - 1)

        def saving(positives: Any, negatives: Any, length: Any) -> Any:
            return bits_an_error * (positives - negatives) - price(length)

        body = like.body
        hints = [body, *(body[:drop] + body[drop + 1 :] for drop in range(len(body)))]
        rule = self._search(like.label, (mended, spoilt), saving, hints)
        options = [current, others]
        if rule is not None:
            options.append(others.spliced(at, at, rule))
        return min(options, key=self._noted)
