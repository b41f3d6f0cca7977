"""The default model: a short ordered list of rules, each a member of its class's G."""

from collections.abc import Collection
from dataclasses import replace

from csp_vs.errors import Undecided
from csp_vs.induction.conditions import Conditions
from csp_vs.induction.coverage import rule_of
from csp_vs.induction.cuts import with_exact_cuts
from csp_vs.induction.generalise import generalised
from csp_vs.induction.kinds import id_columns, with_plain_kinds, with_rich_kinds
from csp_vs.induction.lists import ListSearch
from csp_vs.induction.task import Induced, Task
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.rules import Examples, Rule, RuleList
from csp_vs.model.tolerance import Thresholds, Tolerance
from csp_vs.runtime.budget import budget, seconds_left

#: How wide the bound on precision is. A low one suits exact concepts, and a high one noise.
_CAUTIONS = (0.5, 2.0)
#: The rest of the time allowed is for turning the best list into members of G.
_SEARCH_SHARE = 0.8


def default_model(
    examples: Examples,
    only: int | None = None,
    tolerance: Tolerance | None = None,
    fixed_kinds: Collection[str] = (),
    chooses_negatives: bool = False,
    not_ids: Collection[str] = (),
) -> Induced:
    """A model of all classes, or of `only` one against the rest.

    With no tolerance, each rule has thresholds of its own: the rows that it covers. With one,
    `chooses_negatives` says that only P was given. `fixed_kinds` names the attributes whose kind
    must stay, and `not_ids` those that must not be left out as ids. When the budget runs out, the
    best model so far is the answer.
    """
    task = Task.of(with_rich_kinds(examples, fixed_kinds), only, tolerance)
    limits_negatives = tolerance is not None and not chooses_negatives
    names = examples.language.names
    ids = [at for at in id_columns(task.examples, fixed_kinds) if names[at] not in not_ids]
    table = Conditions(task.examples, sorted(set(range(len(names))) - set(ids)))
    search, timed_out = ListSearch(task, table, limits_negatives), False
    if table:
        try:
            with budget(max(0, _SEARCH_SHARE * seconds_left())):
                _run(search, task)
        except Undecided:
            timed_out = True

    given = {label: task.thresholds(label) for label in task.labels}
    rules = [rule_of(task.examples, d.label, table.hypothesis(d.body)) for d in search.best.rules]
    if not limits_negatives:
        # With N given, it is N that places each cut.
        least = {label: own.min_positives for label, own in given.items()}
        drafted = RuleList.counted(task.examples, rules, search.best.default)
        rules = list(with_exact_cuts(drafted, task.examples, least).rules)
        bodies = [rule.hypothesis for rule in rules]
        task = replace(task, examples=with_plain_kinds(task.examples, examples, bodies))
    # With no N given, it is what the rule covers. Then generalising can only add positives.
    limits = [given[r.label].max_negatives if limits_negatives else r.negatives for r in rules]
    rules = [_in_G(task.examples, rule, most) for rule, most in zip(rules, limits)]
    # Now that earlier rules are wider, a later one may have no rows left to decide.
    decided = RuleList.counted(task.examples, rules, task.default).decided
    rules = [rule for rule, counts in zip(rules, decided) if counts.any()]
    model = RuleList.counted(task.examples, rules, task.default)

    def thresholds_of(rule: Rule) -> Thresholds:
        least, most = given[rule.label]
        return Thresholds(
            rule.positives if tolerance is None else least,
            most if limits_negatives else rule.negatives,
        )

    left_out = tuple(names[at] for at in ids)
    # The default class needs no rule.
    uncovered = tuple(r for r in task.uncovered(rules) if task.examples.labels[r] != model.default)
    return Induced(model, tuple(map(thresholds_of, rules)), False, uncovered, timed_out, left_out)


def _run(search: ListSearch, task: Task) -> None:
    """Rare classes first is the usual order, but some concepts are far shorter the other way."""
    orders = [task.labels, task.labels[::-1]]
    if task.default is not None:
        orders = [[*task.labels, task.default]]
    starts = []
    for caution in _CAUTIONS:
        for order in orders:
            # Half of the work is kept for improving.
            if search.has_work_left(1 / 2):
                starts.append(search.cover(order, caution))
    for drafts in sorted(starts, key=search.length):
        search.improve(drafts)


def _in_G(examples: Examples, rule: Rule, most: int) -> Rule:
    start = Hypothesis(examples.language, rule.hypothesis.constraints)
    negatives = examples.points[examples.labels != rule.label]
    return rule_of(examples, rule.label, generalised(start, negatives, most))
