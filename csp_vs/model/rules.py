"""Examples of any number of classes, and ordered lists of rules that classify them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem
from csp_vs.model.tolerance import Tolerance
from csp_vs.runtime.bits import Ints


@dataclass(frozen=True, eq=False)
class Examples:
    language: Language
    #: One row per example and one column per attribute: the point of each cell.
    points: Ints
    #: For each row, an index into `classes`.
    labels: Ints
    classes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.labels)

    def class_counts(self) -> Ints:
        return np.bincount(self.labels, minlength=len(self.classes))

    def problem_for(self, label: int, tolerance: Tolerance = Tolerance()) -> Problem:  # noqa: B008
        """One class against the rest."""
        return Problem(self.language, self.points, self.labels == label, tolerance=tolerance)

    def against_rest(self, label: int) -> "Examples":
        """Two classes: this one as number 0, and the rest as number 1."""
        name = self.classes[label]
        rest = self.classes[1 - label] if len(self.classes) == 2 else f"not {name}"
        return replace(self, labels=(self.labels != label).astype(np.int64), classes=(name, rest))

    def over(self, language: Language) -> "Examples":
        """The same rows in a language with other kinds."""
        return replace(self, language=language, points=self.problem_for(0).over(language).points)


@dataclass(frozen=True)
class Rule:
    #: An index into the classes.
    label: int
    hypothesis: Hypothesis
    #: The training rows that it covers, of its own class and of the rest, whatever rules precede.
    positives: int
    negatives: int


@dataclass(frozen=True, eq=False)
class RuleList:
    """The first rule that covers a row gives its class. If none does, the default holds."""

    language: Language
    classes: tuple[str, ...]
    rules: tuple[Rule, ...]
    default: int
    #: The training rows that each rule decides, by class. The last row, -1, is the default's.
    decided: Ints

    @classmethod
    def counted(cls, examples: Examples, rules: Iterable[Rule], default: int | None) -> "RuleList":
        """With no default given, it is the commonest class among the rows that no rule covers."""
        listed = tuple(rules)
        decided = np.zeros((len(listed) + 1, len(examples.classes)), np.int64)
        np.add.at(decided, (_first_rule(listed, examples.points), examples.labels), 1)
        if default is None:
            default = int(np.lexsort((-examples.class_counts(), -decided[-1]))[0])
        return cls(examples.language, examples.classes, listed, default, decided)

    def first_rule(self, points: Ints) -> Ints:
        """For each encoded row, the index of the rule that decides it, or -1 for none."""
        return _first_rule(self.rules, points)

    def predict(self, points: Ints) -> Ints:
        """For each encoded row, the index of its class."""
        labels = np.array([*(rule.label for rule in self.rules), self.default])
        return np.asarray(labels[self.first_rule(points)])


def _first_rule(rules: tuple[Rule, ...], points: Ints) -> Ints:
    first = np.full(len(points), -1)
    for index, rule in enumerate(rules):
        undecided = first < 0
        if not undecided.any():
            break
        first[undecided & rule.hypothesis.coverage(points)] = index
    return first
