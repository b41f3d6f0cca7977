"""Reading a saved model, with a message for a file that is damaged, foreign or too new."""

import json
import re
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.models.saved import MODEL_FORMAT, SavedModel
from csp_vs.formats.source import Source, located
from csp_vs.formats.tables.table_origin import TableOrigin
from csp_vs.model.kinds import attribute_from_schema, plain_attribute
from csp_vs.model.language import Language
from csp_vs.model.rule_search import GOALS, RuleSearch
from csp_vs.model.rules import Rule, RuleList
from csp_vs.model.tolerance import Thresholds
from csp_vs.text.messages import listing, mention
from csp_vs.text.spelling import Spelling

T = TypeVar("T")
#: A key and its colon, or an empty object. A set such as `{"a", "b"}` is an edge of a hypergraph.
_JSON_START = re.compile(r'\s*\[?\s*\{\s*("[^"]*"\s*:|\}\s*$)')
_START_BYTES = 1000
_NOUNS = {str: "a text", int: "a count", bool: "true or false", list: "a list", dict: "an object"}


def is_json(source: Source) -> bool:
    """Whether the content starts as a saved model does, and as no table does."""
    start = source.data[:_START_BYTES]
    if start.strip() == b"{}" and source.suffix != ".json":
        return False  # This is a hypergraph of one empty edge.
    return _JSON_START.match(start.decode(json.detect_encoding(start), "ignore")) is not None


def read_model(source: Source) -> SavedModel:
    with located(source.name):
        if not is_json(source):
            raise InputError("this is not a model: `rules --out` saves one, as JSON")
        try:
            data = json.loads(source.data)
        except (ValueError, RecursionError) as error:
            raise InputError(f"the model is damaged, for it is not valid JSON: {error}") from None
        return model_from_json(data)


def model_from_json(data: object) -> SavedModel:
    if isinstance(data, Mapping) and "G" in data and "rules" not in data:
        data = _model_in_result(data)
    if not isinstance(data, Mapping) or not {"format", "rules"} <= data.keys():
        raise InputError("this JSON is not a csp-vs model, which has `format` and `rules`")
    version = data["format"]
    if type(version) is int and version > MODEL_FORMAT:
        raise InputError(f"the model has format {version}, which is too new: upgrade csp-vs")
    if type(version) is not int or version != MODEL_FORMAT:
        raise InputError(f"this is not a csp-vs model: its format is {mention(version)}")
    with located("the model is damaged"):
        return _model(data)


def _model_in_result(result: Mapping[str, Any]) -> object:
    """A result of `learn --terms` holds its DNF as a model too."""
    if "terms" not in result:
        raise InputError("this holds S and G, and is not a model: `rules --out` saves one")
    if result.get("hypothesis") is None:
        raise InputError("this result holds no DNF, as none fits its rows")
    if "model" not in result:
        raise InputError(
            "this result does not say what kinds and labels its DNF has:"
            " save it again with `learn --terms K --out`"
        )
    return result["model"]


def _model(data: Mapping[str, Any]) -> SavedModel:
    language = _language(data)
    classes = {name: at for at, name in enumerate(dict.fromkeys(_items(data, "classes", str)))}
    rules, thresholds, decided = [], [], []
    for number, entry in enumerate(_items(data, "rules", dict), 1):
        with located(f"rule {number}"):
            rules.append(_rule(entry, language, classes))
            least, most = (_field(entry, key, int) for key in Thresholds._fields)
            thresholds.append(Thresholds(least, most))
            decided.append(_class_counts(_field(entry, "decides", dict), classes))
    default = _class_number(_field(data, "default", str), classes)
    decided.append(_class_counts(_field(data, "default_decides", dict), classes))
    model = RuleList(language, tuple(classes), tuple(rules), default, np.array(decided, np.int64))
    return SavedModel(model, _search(data, tuple(thresholds)), _origin(data, language))


def _language(data: Mapping[str, Any]) -> Language:
    domains = _field(data, "domains", dict)
    attributes = tuple(
        attribute_from_schema(name, domains[name]) if name in domains else plain_attribute(name)
        for name in _items(data, "attributes", str)
    )
    missing, on_scales = _items(data, "missing", str), _items(data, "missing_on_scales", str)
    return Language(attributes, Spelling(missing, _field(data, "case", str), on_scales))


def _rule(entry: Mapping[str, Any], language: Language, classes: Mapping[str, int]) -> Rule:
    hypothesis = language.hypothesis(_field(entry, "hypothesis", dict))
    if hypothesis.is_empty:
        raise InputError("its hypothesis accepts nothing")
    label = _class_number(_field(entry, "class", str), classes)
    return Rule(label, hypothesis, _field(entry, "positives", int), _field(entry, "negatives", int))


def _search(data: Mapping[str, Any], thresholds: tuple[Thresholds, ...]) -> RuleSearch:
    goal = _field(data, "goal", str)
    if goal not in GOALS:
        raise InputError(f"`goal` must be one of {listing(GOALS)}")
    uncovered = None if data.get("uncovered") is None else _items(data, "uncovered", int)
    optimal, timed_out = _field(data, "optimal", bool), _field(data, "timed_out", bool)
    return RuleSearch(goal, thresholds, optimal, timed_out, uncovered, _items(data, "ids", str))


def _origin(data: Mapping[str, Any], language: Language) -> TableOrigin:
    target, columns = _field(data, "target", str), _items(data, "columns", str)
    if columns and not set(language.names) <= set(columns):
        raise InputError("`columns` must hold each of the `attributes`")
    spellings = _field(data, "spellings", dict)
    return TableOrigin(
        target=target,
        columns=columns,
        has_chosen_marks=True,
        spellings={name: _items(spellings, name, str) for name in spellings},
        has_decimal_commas=_field(data, "decimal_commas", bool),
    )


def _class_number(name: str, classes: Mapping[str, int]) -> int:
    if name not in classes:
        raise InputError(f"{mention(name)} is not one of the classes ({listing(list(classes))})")
    return classes[name]


def _class_counts(given: Mapping[str, Any], classes: Mapping[str, int]) -> list[int]:
    counts = [0] * len(classes)
    for name in given:
        counts[_class_number(name, classes)] = _field(given, name, int)
    return counts


def _field(data: Mapping[str, Any], key: str, expected: type[T]) -> T:
    if key not in data:
        raise InputError(f"{mention(key)} is missing")
    return _checked(data[key], expected, mention(key))


def _items(data: Mapping[str, Any], key: str, expected: type[T]) -> tuple[T, ...]:
    what = f"each item of {mention(key)}"
    return tuple(_checked(item, expected, what) for item in _field(data, key, list))


def _checked(value: object, expected: type[T], what: str) -> T:
    # To Python true is a number, and numpy holds counts in 63 bits.
    is_bad_count = expected is int and not (type(value) is int and 0 <= value < 1 << 63)
    if is_bad_count or not isinstance(value, expected):
        raise InputError(f"{what} must be {_NOUNS[expected]}, not {mention(value)}")
    return value
