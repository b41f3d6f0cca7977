"""The rows that hypotheses cover, as the bits of an integer."""

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.packed import Atom
from csp_vs.model.problem import Problem
from csp_vs.model.rules import Examples, Rule
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints

#: Constraints repeat from member to member, but there may be too many to keep the rows of all.
_CACHED_BITS = 1 << 30


class Coverage:
    def __init__(self, points: Ints) -> None:
        self._points = points
        self._known: dict[Atom, int] = {}

    def __call__(self, hypothesis: Hypothesis) -> int:
        covered = (1 << len(self._points)) - 1
        for atom in hypothesis.constraints.items():
            if atom not in self._known:
                if len(self._known) * len(self._points) > _CACHED_BITS:
                    self._known.clear()
                alone = Hypothesis(hypothesis.language, dict([atom]))
                self._known[atom] = bits.from_flags(alone.coverage(self._points))
            covered &= self._known[atom]
        return covered


class RuleMaker:
    """Makes hypotheses into rules for the class that a problem's positive rows have."""

    def __init__(self, problem: Problem, label: int) -> None:
        self._label = label
        self._positives, self._negatives = Coverage(problem.positives), Coverage(problem.negatives)

    def __call__(self, hypothesis: Hypothesis) -> Rule:
        positives, negatives = self._positives(hypothesis), self._negatives(hypothesis)
        return Rule(self._label, hypothesis, positives.bit_count(), negatives.bit_count())


def rule_of(examples: Examples, label: int, hypothesis: Hypothesis) -> Rule:
    """For a single hypothesis, where a `RuleMaker` would have nothing to reuse."""
    is_own = examples.labels[hypothesis.coverage(examples.points)] == label
    return Rule(label, hypothesis, int(is_own.sum()), int((~is_own).sum()))


def rank(rule: Rule) -> tuple[object, ...]:
    """Most positives first, then the shortest, then fewest negatives, then by attribute."""
    constraints = rule.hypothesis.constraints
    return -rule.positives, len(constraints), rule.negatives, tuple(constraints.items())
