"""From rules over the examples' language to a model that holds only what the rules name."""

from dataclasses import replace
from functools import cache
from typing import Any

from csp_vs.formats.models.saved import SavedModel, used_attributes
from csp_vs.formats.tables.table_origin import TableOrigin
from csp_vs.model.attribute import Attribute
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.kinds import plain_attribute
from csp_vs.model.kinds.interval import Interval
from csp_vs.model.kinds.set import Set
from csp_vs.model.kinds.value import Value
from csp_vs.model.language import Language
from csp_vs.model.rule_search import RuleSearch
from csp_vs.model.rules import RuleList
from csp_vs.text.cells import fold
from csp_vs.text.spelling import Spelling

#: So few values are all kept, since they tell which column is which in a file with no header.
_FEW_VALUES = 30


def narrowed(model: RuleList, search: RuleSearch, origin: TableOrigin) -> SavedModel:
    old = model.language
    # Other goals, and kinds that the user gave, keep the very words in which `learn` gives G.
    may_reword = [search.goal == "accuracy" and a.name not in origin.fixed_kinds for a in old]

    @cache
    def written(at: int, constraint: int) -> Any:
        return (
            _shortest_json(old[at], constraint) if may_reword[at] else old[at].to_json(constraint)
        )

    named: list[set[str]] = [set() for _ in old]
    for rule in model.rules:
        for at, constraint in rule.hypothesis.constraints.items():
            named[at].update(old[at].values_named(written(at, constraint)))
    used = set(used_attributes(model))
    attributes = (
        _narrowed(a, named[at]) if at in used else plain_attribute(a.name)
        for at, a in enumerate(old)
    )
    new = Language(tuple(attributes), _spelling(old, origin))

    @cache
    def moved(at: int, constraint: int) -> int:
        return new[at].from_json(written(at, constraint))

    def restated(hypothesis: Hypothesis) -> Hypothesis:
        return Hypothesis(new, {at: moved(at, c) for at, c in hypothesis.constraints.items()})

    rules = tuple(replace(rule, hypothesis=restated(rule.hypothesis)) for rule in model.rules)
    spellings = {
        a.name: tuple(x for x in origin.spellings[a.name] if fold(x) in a.spellings)
        for a in new
        if a.name in origin.spellings and a.values and not a.on_scale
    }
    kept = TableOrigin(
        target=origin.target,
        columns=origin.columns,
        notes=origin.notes,
        has_chosen_marks=True,
        spellings=spellings,
        has_decimal_commas=origin.has_decimal_commas,
    )
    return SavedModel(replace(model, language=new, rules=rules), search, kept)


def _shortest_json(attribute: Attribute, constraint: int) -> Any:
    """A set of most of a declared domain is written as `not` the rest, if that is fewer words."""
    if type(attribute) is Set and attribute.declared:
        rest = attribute.every_point ^ constraint
        if 1 + rest.bit_count() < constraint.bit_count():
            return {"not": attribute.to_json(rest)}
    return attribute.to_json(constraint)


def _narrowed(attribute: Attribute, named: set[str]) -> Attribute:
    """Domains become inferred ones, which have room for any new value or number."""
    if type(attribute) is Interval and attribute.on_scale:
        return Interval(attribute.name, sorted(named), declared=False)
    if type(attribute) not in (Value, Set):
        return attribute
    values = list(attribute.values)
    if len(values) > _FEW_VALUES:
        # A value that differs from a named one only in case stays, or it would be taken for it.
        folded = set(map(fold, named))
        values = [value for value in values if fold(value) in folded]
    return type(attribute)(attribute.name, values, declared=False)


def _spelling(language: Language, origin: TableOrigin) -> Spelling:
    """A format such as ARFF marks its own missing cells. In the next table `?` will do so."""
    marks = language.spelling.missing
    if not origin.has_chosen_marks and all("?" not in a.values for a in language):
        marks = ("?", *marks)
    return replace(language.spelling, missing=tuple(dict.fromkeys((*marks, ""))))
