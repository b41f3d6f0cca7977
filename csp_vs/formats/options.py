"""How to read a table. Whatever is left as None is inferred."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral, Real
from typing import Any

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.schema import Schema, read_schema
from csp_vs.formats.thresholds import read_tolerance
from csp_vs.model.attribute import Attribute
from csp_vs.model.kinds import DEFAULT_KIND, kind_named
from csp_vs.model.problem import Terms
from csp_vs.model.tolerance import Tolerance
from csp_vs.text.cells import cell_text
from csp_vs.text.messages import mention
from csp_vs.text.spelling import Spelling

Column = str | int

#: The options that apply to every table, whatever its format.
TABLE_OPTIONS = frozenset(
    {"schema", "target", "positive", "ignore", "missing", "case", "id_column"}
)
#: For each option, the types that it takes besides None, and their description.
_TYPES: dict[str, tuple[Any, str]] = {
    "schema": (str | os.PathLike | Mapping | Schema, "a path or a dict"),
    "target": (str | Integral, "a column's name or number"),
    "ignore": (str | Integral, "a column's name or number, or a list of them"),
    "missing": (str | Real, "a text or a number, or a list of them"),
    **dict.fromkeys(["header", "id_column"], (bool | np.bool_, "True or False")),
    **dict.fromkeys(["kind", "format", "case", "separator", "encoding", "sheet"], (str, "a text")),
}


@dataclass(frozen=True)
class Options:
    schema: str | os.PathLike[str] | Mapping[str, Any] | Schema | None = None
    target: Column | None = None
    positive: object = None
    ignore: Column | Sequence[Column] | None = None
    kind: str | None = None
    terms: Terms = None
    min_positives: int | str | None = None
    max_negatives: int | str | None = None
    format: str | None = None
    missing: str | Sequence[str] | None = None
    case: str = "auto"
    header: bool | None = None
    id_column: bool | None = None
    separator: str | None = None
    encoding: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        for name, (types, description) in _TYPES.items():
            value = getattr(self, name)
            items = _as_list(value) if name in ("ignore", "missing") else [value]
            for item in items:
                # To Python True is the number 1, but nobody means a column by it.
                is_flag = isinstance(item, bool) and name in ("target", "ignore")
                if item is not None and (is_flag or not isinstance(item, types)):
                    raise InputError(f"{name} must be {description}, not {mention(value)}")
        if _is_list(self.positive) or isinstance(self.positive, Mapping):
            raise InputError(f"positive must be one label, not {mention(self.positive)}")
        for name in ("separator", "encoding"):
            if getattr(self, name) == "":
                raise InputError(f"--{name} cannot be empty")

    @property
    def given(self) -> list[str]:
        """The names of the options that are not left to be inferred."""
        names = [field.name for field in fields(self) if getattr(self, field.name) is not None]
        return [name for name in names if name != "case" or self.case != "auto"]

    def to_json(self) -> dict[str, Any]:
        """Those that are given. The schema is there whole, and not as a path."""
        whole = {"schema": self.declared.to_json(), "missing": self.missing_marks}
        values = vars(self) | whole | {"ignore": self.ignored}
        return {name: _as_json(values[name]) for name in self.given}

    @cached_property
    def declared(self) -> Schema:
        return Schema({}) if self.schema is None else read_schema(self.schema)

    @cached_property
    def tolerance(self) -> Tolerance:
        return read_tolerance(self.min_positives, self.max_negatives)

    @property
    def kind_class(self) -> type[Attribute]:
        return kind_named(DEFAULT_KIND if self.kind is None else self.kind)

    @property
    def ignored(self) -> list[Column]:
        return _as_list(self.ignore)

    @property
    def missing_marks(self) -> tuple[str, ...] | None:
        """None if the option is not given. An empty list leaves the empty cell as the only mark."""
        if self.missing is None:
            return None
        return tuple(map(cell_text, _as_list(self.missing))) or ("",)

    @cached_property
    def spelling(self) -> Spelling:
        marks = ("?",) if self.missing_marks is None else self.missing_marks
        return Spelling((*marks, ""), self.case)


OPTION_NAMES = frozenset(field.name for field in fields(Options))


def options_of(keywords: Mapping[str, Any], taker: str) -> Options:
    """`taker` is what the error names, if a keyword is no option."""
    if unknown := keywords.keys() - OPTION_NAMES:
        raise InputError(f"{mention(min(unknown))} is not an option of {taker}")
    return Options(**keywords)


def flag(name: str) -> str:
    """An option as it is typed on the command line."""
    return f"--{name.replace('_', '-')}"


def _as_json(value: Any) -> Any:
    if _is_list(value):
        return list(map(_as_json, value))
    if isinstance(value, np.bool_ | np.integer):
        return value.item()
    return value if isinstance(value, int | str | dict | None) else cell_text(value)


def _is_list(value: object) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes | Mapping)


def _as_list(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if _is_list(value) else [value]
