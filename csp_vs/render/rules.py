"""A model as text, and the classes that it gives."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from csp_vs.model.rule_search import RuleSearch
from csp_vs.model.rules import Rule, RuleList
from csp_vs.runtime.bits import Ints
from csp_vs.text.messages import counted, listing, quote

#: Counts line up after rules of up to this many characters. A longer one stands out alone.
_ALIGNED_WIDTH = 60


class RulePrediction(NamedTuple):
    label: str
    #: The number, from 1, of the rule that gave the label. None is the default.
    rule: int | None


def model_text(model: RuleList, search: RuleSearch, target: str) -> Iterator[str]:
    constraints = sum(len(rule.hypothesis.constraints) for rule in model.rules)
    sizes = f"{counted(len(model.rules), 'rule')} with {counted(constraints, 'constraint')}"
    yield f"{sizes} for {quote(target)}: {_standing(search)}\n"
    yield from _rule_lines(model)
    labels = [*(rule.label for rule in model.rules), model.default]
    right = int(model.decided[range(len(labels)), labels].sum())
    yield f"right on {right:,} of {counted(int(model.decided.sum()), 'training row')}\n"
    if search.uncovered:
        rows = listing([str(row) for row in search.uncovered], show=str)
        yield f"{counted(len(search.uncovered), 'row')} left uncovered: {rows}\n"
    if search.ids:
        yield f"columns left out as ids: {listing(search.ids, show=quote)}\n"
    if model.rules:
        yield f"kinds: {_kinds(model)}\n"
        yield f"thresholds: {_thresholds(model, search)}\n"


def _standing(search: RuleSearch) -> str:
    if search.goal.startswith("smallest"):
        fewest = search.goal.replace("smallest", "the fewest")
        if search.optimal:
            return f"{fewest} possible (proved)"
        return f"{fewest} found in time (not proved)"
    standing = {
        "accuracy": "chosen for accuracy (not proved smallest)",
        "top": "the members of G that cover most positives",
        "terms": "the terms of a consistent DNF",
    }[search.goal]
    return f"{standing}, the best found in time" if search.timed_out else standing


def _rule_lines(model: RuleList) -> Iterator[str]:
    digits, classes = len(str(len(model.rules))), list(map(quote, model.classes))
    starts = [
        f"{number:{digits}}. {rule.hypothesis.show(named=True)} → {classes[rule.label]}"
        for number, rule in enumerate(model.rules, 1)
    ]
    width = max((len(start) for start in starts if len(start) <= _ALIGNED_WIDTH), default=0)
    for start, rule, decided in zip(starts, model.rules, model.decided):
        yield f"  {start:{width}}  {_counts(rule, decided)}\n"
    default = f"otherwise → {classes[model.default]}"
    right, wrong = default_coverage(model)
    yield f"  {default:{width}}  ({right:,} right, {wrong:,} wrong)\n"


def _counts(rule: Rule, decided: Ints) -> str:
    """A rule whose negatives go to earlier rules would look far worse than it is."""
    covered = f"({rule.positives:,} positive, {rule.negatives:,} negative)"
    right = int(decided[rule.label])
    wrong = int(decided.sum()) - right
    if wrong == rule.negatives:
        return covered
    return f"{covered}, {right:,} and {wrong:,} after earlier rules"


def default_coverage(model: RuleList) -> tuple[int, int]:
    """Of the training rows that no rule covers, those of the default class and the rest."""
    own = int(model.decided[-1, model.default])
    return own, int(model.decided[-1].sum()) - own


def _kinds(model: RuleList) -> str:
    names: dict[str, list[str]] = {}
    for at in sorted({at for rule in model.rules for at in rule.hypothesis.constraints}):
        names.setdefault(model.language[at].kind, []).append(model.language[at].name)
    if len(names) == 1:
        return next(iter(names))
    parts = (f"{kind} for {listing(own, show=quote)}" for kind, own in names.items())
    return "; ".join(parts) or "none"


def _thresholds(model: RuleList, search: RuleSearch) -> str:
    own = tuple((rule.positives, rule.negatives) for rule in model.rules)
    if search.goal == "accuracy" and search.thresholds == own:
        return "for each rule, the positives and negatives that it covers"
    least, most = zip(*search.thresholds)
    return (
        f"a rule covers at least {_span(least, 'positive')} and at most {_span(most, 'negative')}"
    )


def _span(counts: Sequence[int], noun: str) -> str:
    highest = counted(max(counts), noun)
    return highest if min(counts) == max(counts) else f"{min(counts):,} to {highest}"


def predictions_text(predictions: Sequence[RulePrediction]) -> str:
    lines = {
        each: f"{quote(each.label)}  {'default' if each.rule is None else f'rule {each.rule}'}\n"
        for each in set(predictions)
    }
    return "".join(map(lines.__getitem__, predictions))


def predictions_json(predictions: Sequence[RulePrediction]) -> str:
    texts = {each: json.dumps(each._asdict()) for each in set(predictions)}
    return f'{{"predictions": [{", ".join(map(texts.__getitem__, predictions))}]}}\n'
