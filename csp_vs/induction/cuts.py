"""Moves the bounds of a list's intervals from the quantiles of the search to the best values."""

from collections.abc import Mapping

import numpy as np

from csp_vs.induction.coverage import rule_of
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.rules import Examples, RuleList
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints


def with_exact_cuts(model: RuleList, examples: Examples, least: Mapping[int, int]) -> RuleList:
    """A bound moves if the list then gets more rows right, and its rule keeps `least` positives."""
    # A bound that moves changes which rows reach the later rules. Each round but the last mends
    # some row, so they come to an end.
    while (moved := _after_a_round(model, examples, least)).rules != model.rules:
        model = moved
    return model


def _after_a_round(model: RuleList, examples: Examples, least: Mapping[int, int]) -> RuleList:
    points, labels, rules = examples.points, examples.labels, list(model.rules)
    first = model.first_rule(points)
    # Going backwards, this is what the later rules and the default say of each row.
    otherwise = np.full(len(examples), model.default)
    for index, rule in reversed(list(enumerate(rules))):
        reaches = (first < 0) | (first >= index)
        gains = reaches * ((labels == rule.label).astype(np.int64) - (labels == otherwise))
        for at in rule.hypothesis.constraints:
            if model.language[at].kind == "interval":
                moved = _with_best_range(rules[index].hypothesis, at, points, gains)
                candidate = rule_of(examples, rule.label, moved)
                if candidate.positives >= least[rule.label]:
                    rules[index] = candidate
        otherwise[rules[index].hypothesis.coverage(points)] = rule.label
    return RuleList.counted(examples, rules, model.default)


def _with_best_range(hypothesis: Hypothesis, at: int, points: Ints, gains: Ints) -> Hypothesis:
    """`gains` is 1 for a row that the rule should cover, and -1 for one that it should not."""
    language, others = hypothesis.language, dict(hypothesis.constraints)
    constraint, size = others.pop(at), language[at].size
    low, high = bits.lowest(constraint), constraint.bit_length() - 1
    is_at_stake = Hypothesis(language, others).coverage(points)
    by_point = np.bincount(points[is_at_stake, at], gains[is_at_stake], minlength=size + 1)
    # An open end stays open, since a new bound would make the rule longer.
    if high < size - 1:
        high = low + _best_end(by_point[low : size - 1], high - low)
    if low > 0:
        low = high - _best_end(by_point[high:0:-1], high - low)
    return Hypothesis(language, {**hypothesis.constraints, at: bits.span(low, high)})


def _best_end(gains: Ints, current: int) -> int:
    """Where the running sum is greatest. Of several such places, the nearest to the current one."""
    sums = np.cumsum(gains)
    best = np.flatnonzero(sums == sums.max())
    return int(best[np.abs(best - current).argmin()])
