"""The side of an attribute that is text: how its cells and its constraints are written."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self, TypeVar

from csp_vs.errors import InputError
from csp_vs.text.cells import cell_text, fold, normal_form
from csp_vs.text.messages import listing, mention, quote

D = TypeVar("D", bound="Domain")


class Domain(ABC):
    """Turns cells into points and constraints into text. `Attribute` says what those mean."""

    kind: ClassVar[str]
    #: Whether this is the kind of a column that has been given none. `--kind` changes only those.
    is_plain: ClassVar[bool] = False
    #: Whether the values can be taken from the cells, with no more in the schema than the kind.
    can_be_inferred: ClassVar[bool] = True
    #: Whether the order of the declared values matters, so that a source's order should be kept.
    takes_order: ClassVar[bool] = False
    #: Whether cells are matched as numbers or dates. If not, they are words, whose case may vary.
    on_scale: bool = False
    #: The values from least to greatest, if the source orders them and this kind does not.
    order: tuple[str, ...] = ()

    def __init__(self, name: str, values: Sequence[object], declared: bool = True) -> None:
        self.name = name
        self.values = tuple(map(cell_text, values))
        self.declared = declared
        self.size = len(self.values) + (not declared)
        if declared and not self.values:
            raise InputError(f"attribute {mention(name)} declares no values")
        if declared and len(self._points) < len(self.values):
            raise InputError(f"attribute {mention(name)} declares a value twice")

    # What a kind must define.

    @abstractmethod
    def to_json(self, constraint: int) -> Any: ...

    @abstractmethod
    def from_json(self, data: Any) -> int:
        """The constraint that `data` spells, or 0 if it accepts nothing."""

    # What a kind may refine.

    @classmethod
    def from_schema(cls, name: str, entry: Mapping[str, Any]) -> Self:
        return cls(name, schema_field(name, entry, "values", list), not entry.get("inferred"))

    def to_schema(self) -> dict[str, Any]:
        inferred = {} if self.declared else {"inferred": True}
        return {"kind": self.kind, "values": list(self.values), **inferred}

    @classmethod
    def suits(cls, texts: Sequence[str]) -> bool:
        """Whether `--kind` should apply this kind to a column with these cells."""
        return True

    def admits(self, text: str) -> bool:
        """Whether this cell could join the inferred domain."""
        return True

    @classmethod
    def from_values(cls, name: str, values: Sequence[str], declared: bool) -> Self:
        """From the values of a plain attribute, whose order means nothing."""
        return cls(name, values, declared)

    def show(self, constraint: int) -> str:
        return quote(str(self.to_json(constraint)))

    def parse_shown(self, words: Sequence[str]) -> Any:
        """The JSON form of a constraint that `show` wrote, given its words and operators."""
        return " ".join(words)

    def values_named(self, data: Any) -> list[str]:
        """The values that a constraint in JSON form mentions."""
        parts = data.values() if isinstance(data, Mapping) else data
        if isinstance(data, Mapping | list | tuple):
            return [value for part in parts for value in self.values_named(part)]
        return [cell_text(data)]

    def point(self, text: str) -> int | None:
        """The point of a cell, or None if the domain has no place for it."""
        point = self._points.get(text)
        if point is None:
            point = self._normal_points.get(normal_form(text))
        return len(self.values) if point is None and not self.declared else point

    def example(self, point: int) -> str:
        """A cell that falls on this point."""
        if point < len(self.values):
            return self.values[point]
        text = "other"
        while fold(text) in self.spellings:
            text += "*"
        return text

    def describe(self, point: int) -> str:
        return quote(self.values[point]) if point < len(self.values) else "anything else"

    # What follows from the above.

    def widened(self, texts: Sequence[str]) -> Self:
        """This attribute after seeing these cells too."""
        if self.declared:
            return self
        return type(self)(self.name, sorted({*self.values, *texts}), declared=False)

    def named_point(self, data: object) -> int:
        """The point of a value that a constraint names."""
        if isinstance(data, Mapping | list | tuple):
            raise InputError(f"{mention(data)} is not a value of {mention(self.name)}")
        text = cell_text(data)
        point = self.point(text)
        if point is None or point >= len(self.values):
            alike = self.spellings.get(fold(text), [])
            point = self._points[alike[0]] if len(alike) == 1 else None
        if point is None:
            raise InputError(self.rejection(text))
        return point

    def rejection(self, text: str) -> str:
        return f"{mention(text)} is not a value of {mention(self.name)} ({listing(self.values)})"

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        """The values, grouped by their case-folded form."""
        groups: dict[str, list[str]] = {}
        for value in self.values:
            groups.setdefault(fold(value), []).append(value)
        return groups

    @cached_property
    def _points(self) -> dict[str, int]:
        return {value: point for point, value in enumerate(self.values)}

    @cached_property
    def _normal_points(self) -> dict[str, int]:
        return {normal_form(value): point for point, value in enumerate(self.values)}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, {listing(self.values)})"


def schema_field(name: str, entry: Mapping[str, Any], key: str, expected: type) -> Any:
    """The one field that a kind reads from its schema entry: a list or a table of plain values."""
    unknown = entry.keys() - {"kind", "inferred", key}
    if unknown:
        raise InputError(f"attribute {mention(name)} has an unknown key {mention(min(unknown))}")
    found = entry.get(key)
    items: Any = found.values() if isinstance(found, dict) else found
    if not isinstance(found, expected) or any(isinstance(item, list | dict) for item in items):
        shape = "list" if expected is list else "table"
        raise InputError(f"attribute {mention(name)} needs `{key}`, a {shape} of plain values")
    return found
