"""A model with all that it needs to classify a table, and its JSON form."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from csp_vs.formats.reader import read_instances
from csp_vs.formats.tables.instances import Instances
from csp_vs.formats.tables.table_origin import TableOrigin
from csp_vs.model.attribute import Attribute
from csp_vs.model.kinds.value import Value
from csp_vs.model.origin import ReadProblem
from csp_vs.model.rule_search import RuleSearch
from csp_vs.model.rules import RuleList
from csp_vs.runtime.bits import Ints

MODEL_FORMAT = 1


@dataclass(frozen=True, eq=False)
class SavedModel:
    rules: RuleList
    search: RuleSearch
    origin: TableOrigin

    def read_instances(self, data: Any, encoding: str | None = None) -> Instances:
        """A value that the model does not know satisfies only `?` and the `not` of a set."""
        known = self.rules.language
        language = replace(known, attributes=tuple(map(_open_to_new_values, known)))
        no_rows = np.zeros((0, len(language)), language.point_type)
        problem = ReadProblem(language, no_rows, np.zeros(0, np.bool_), origin=self.origin)
        found = read_instances(data, problem, used_attributes(self.rules), encoding)
        missing = known.missing.astype(found.points.dtype)
        return replace(found, points=np.minimum(found.points, missing))

    def to_json(self) -> dict[str, Any]:
        model, search, language = self.rules, self.search, self.rules.language

        def by_class(counts: Ints) -> dict[str, int]:
            return {name: n for name, n in zip(model.classes, counts.tolist()) if n}

        rules = [
            {
                "class": model.classes[rule.label],
                "hypothesis": rule.hypothesis.to_json(),
                "positives": rule.positives,
                "negatives": rule.negatives,
                **thresholds._asdict(),
                "decides": by_class(decided),
            }
            for rule, thresholds, decided in zip(model.rules, search.thresholds, model.decided)
        ]
        return {
            "format": MODEL_FORMAT,
            "rules": rules,
            "default": model.classes[model.default],
            "default_decides": by_class(model.decided[-1]),
            "goal": search.goal,
            "optimal": search.optimal,
            "timed_out": search.timed_out,
            "uncovered": None if search.uncovered is None else list(search.uncovered),
            "ids": list(search.ids),
            "target": self.origin.target,
            "classes": list(model.classes),
            "columns": list(self.origin.columns),
            "attributes": list(language.names),
            "domains": {
                language.names[at]: language[at].to_schema() for at in used_attributes(model)
            },
            "missing": list(language.spelling.missing),
            "missing_on_scales": list(language.spelling.missing_on_scales),
            "case": language.spelling.case,
            "spellings": {name: list(texts) for name, texts in self.origin.spellings.items()},
            "decimal_commas": self.origin.has_decimal_commas,
        }

    def json_text(self) -> Iterator[str]:
        """With a line for each rule and each other key, so that two models can be compared."""
        for index, (key, value) in enumerate(self.to_json().items()):
            text = json.dumps(value)
            if key == "rules" and value:
                text = "[\n  " + ",\n  ".join(map(json.dumps, value)) + "]"
            yield (",\n " if index else "{") + f'"{key}": {text}'
        yield "}\n"


def used_attributes(model: RuleList) -> list[int]:
    return sorted({at for rule in model.rules for at in rule.hypothesis.constraints})


def _open_to_new_values(attribute: Attribute) -> Attribute:
    """A stand-in for reading a taxonomy or an order of words, which have no point for a new value.

    Its point for "anything else" has the number that the attribute gives a missing cell.
    """
    if attribute.declared and attribute.size == len(attribute.values):
        return Value(attribute.name, attribute.values, declared=False)
    return attribute
