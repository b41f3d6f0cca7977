"""What every way of finding rules is asked, and what it answers."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from csp_vs.errors import InputError
from csp_vs.model.rules import Examples, Rule, RuleList
from csp_vs.model.tolerance import Thresholds, Tolerance


@dataclass(frozen=True, eq=False)
class Induced:
    #: Its language may have other kinds than that of the examples, and with `only` it has two
    #: classes: that one, and the rest.
    model: RuleList
    #: For each rule, thresholds for which it is a member of its class's G.
    thresholds: tuple[Thresholds, ...]
    #: Whether it is proved that no other rules meet the request better.
    optimal: bool
    #: The rows, counted from 0, that no rule of their own class covers. Only classes for which
    #: rules were sought count.
    uncovered: tuple[int, ...]
    #: Whether the time or room ran out, so that more of it might give other rules.
    timed_out: bool = False
    #: The columns that no rule was allowed to use, because they look like ids.
    ids: tuple[str, ...] = ()

    @property
    def kinds(self) -> dict[str, str]:
        return {attribute.name: attribute.kind for attribute in self.model.language}


@dataclass(frozen=True, eq=False)
class Task:
    examples: Examples
    #: The classes that may have rules, from the rarest to the commonest.
    labels: list[int]
    #: The default class, if it is not for the rows to choose.
    default: int | None
    #: A threshold that was not given asks the least that it can: P = 1.
    tolerance: Tolerance

    @classmethod
    def of(cls, examples: Examples, only: int | None, tolerance: Tolerance | None) -> "Task":
        if not len(examples):
            raise InputError("there are no rows to learn rules from")
        least, most = tolerance or Tolerance()
        tolerance = Tolerance(1 if least is None else least, most)
        if only is not None:
            return cls(examples.against_rest(only), [0], 1, tolerance)
        counts = examples.class_counts()
        labels = [int(label) for label in np.argsort(counts, kind="stable") if counts[label]]
        return cls(examples, labels, None, tolerance)

    def thresholds(self, label: int) -> Thresholds:
        return self.examples.problem_for(label, self.tolerance).thresholds

    def answer(self, rules: Iterable[Rule], optimal: bool, timed_out: bool = False) -> Induced:
        """For rules that are members of G at the task's own thresholds."""
        model = RuleList.counted(self.examples, rules, self.default)
        by_label = {label: self.thresholds(label) for label in self.labels}
        thresholds = tuple(by_label[rule.label] for rule in model.rules)
        return Induced(model, thresholds, optimal, self.uncovered(model.rules), timed_out)

    def uncovered(self, rules: Iterable[Rule]) -> tuple[int, ...]:
        labels = self.examples.labels
        waiting = {label: np.flatnonzero(labels == label) for label in self.labels}
        for rule in rules:
            rows = waiting[rule.label]
            if len(rows):
                waiting[rule.label] = rows[~rule.hypothesis.coverage(self.examples.points[rows])]
        return tuple(sorted(row for rows in waiting.values() for row in rows.tolist()))
