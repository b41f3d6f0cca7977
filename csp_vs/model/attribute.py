"""What every kind of attribute has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

from csp_vs.errors import InputError
from csp_vs.model.cnf import Cnf
from csp_vs.model.literals import Literals
from csp_vs.runtime.bits import elements, span
from csp_vs.text.cells import cell_text, fold, normal_form
from csp_vs.text.messages import listing, mention, quote

KINDS: dict[str, type["Attribute"]] = {}


class Attribute(ABC):
    """A column and the constraints that a hypothesis may put on it.

    The domain is cut into *points* 0..size-1: the values, then "anything else" if the domain
    is inferred. Point `size` is a missing cell. A *constraint* is the set of points that it
    accepts, as the bits of an integer. Only `?` accepts a missing cell.

    A subclass that sets `kind` is registered under that name. It describes its constraints
    three times over: by number, as literals and as clauses. Each is used to check the others.
    """

    kind: ClassVar[str]
    #: Whether a constraint can single out a value that no row has shown.
    names_unseen_values: ClassVar[bool] = True
    #: Whether cells are matched as numbers or dates. If not, they are words, whose case may vary.
    on_scale: bool = False

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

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

    @property
    @abstractmethod
    def constraint_count(self) -> int:
        """How many constraints there are besides `?`."""

    @abstractmethod
    def constraint_at(self, index: int) -> int:
        """Each constraint other than `?`, once, for index in range(constraint_count)."""

    @abstractmethod
    def make_literals(self) -> Literals: ...

    @abstractmethod
    def add_clauses(self, cnf: Cnf, accepts: Sequence[int], is_any: int) -> None:
        """Allow exactly this kind's constraints, and all variables false, on these variables.

        accepts[p] means "point p is accepted". It is given that `is_any` implies them all.
        """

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

    def to_sympy(self, constraint: int) -> Any:
        from sympy import Not, Or, Symbol

        def one_of(points: int) -> Any:
            pairs = (f"{quote(self.name)}={quote(self.values[p])}" for p in elements(points))
            return Or(*map(Symbol, pairs))

        if constraint >> len(self.values):
            return Not(one_of(self.every_point ^ constraint))
        return one_of(constraint)

    # What follows from the above.

    @cached_property
    def any(self) -> int:
        """The constraint `?`."""
        return span(0, self.size)

    @cached_property
    def every_point(self) -> int:
        return span(0, self.size - 1)

    @cached_property
    def literals(self) -> Literals:
        return self.make_literals()

    def constraints(self) -> Iterator[int]:
        yield self.any
        yield from map(self.constraint_at, range(self.constraint_count))

    def closure(self, points: int) -> int:
        """The tightest constraint that accepts these points, of which there is at least one."""
        return self.literals.closure(points)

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
    for unknown in sorted(entry.keys() - {"kind", "inferred", key}):
        raise InputError(f"attribute {mention(name)} has an unknown key {mention(unknown)}")
    found = entry.get(key)
    items: Any = found.values() if isinstance(found, dict) else found
    if not isinstance(found, expected) or any(isinstance(item, list | dict) for item in items):
        shape = "list" if expected is list else "table"
        raise InputError(f"attribute {mention(name)} needs `{key}`, a {shape} of plain values")
    return found
