"""Instances and hypotheses as users write them. The model reaches text through `Notation`."""

from collections.abc import Container, Iterable, Mapping, Sequence, Set, Sized
from typing import Any, Generic

from csp_vs.errors import InputError
from csp_vs.text.cells import fold, plain_cell_text
from csp_vs.text.domain import D, Domain
from csp_vs.text.messages import listing, mention, quote
from csp_vs.text.spelling import Spelling

#: An instance as users give it: cells in column order, or by attribute name.
Row = Sequence[object] | Mapping[str, object]
#: A hypothesis's constraints other than `?`, by attribute number. None is ∅.
Constraints = Mapping[int, int] | None
#: Over more attributes than this, a hypothesis shows only those that it constrains.
WIDE = 10


def show_named(attribute: Domain, constraint: int) -> str:
    text = attribute.show(constraint)
    return quote(attribute.name) + (" " if text[0] in "<>≤≥" else "=") + text


class Notation(Generic[D]):
    """Turns rows into points and written hypotheses into constraints, and back."""

    def __init__(self, attributes: Sequence[D], spelling: Spelling) -> None:
        self.attributes, self.spelling = attributes, spelling
        self.names = [attribute.name for attribute in attributes]
        self._indices = {name: index for index, name in enumerate(self.names)}
        for index, name in enumerate(self.names):
            if self._indices[name] != index:
                raise InputError(f"two attributes are named {mention(name)}")

    def index(self, name: object) -> int:
        if name in self._indices:
            return self._indices[str(name)]
        alike = [at for at, known in enumerate(self.names) if fold(known) == fold(str(name))]
        if len(alike) != 1:
            raise InputError(f"{mention(name)} is not an attribute ({listing(self.names)})")
        return alike[0]

    # Instances.

    def cells(self, row: Row, needed: Container[int] | None = None) -> list[str]:
        """The text of an instance's cells, in column order.

        An instance given by name may leave out all but the `needed` attributes, if those are given.
        """
        if hasattr(row, "columns") or getattr(row, "ndim", 1) > 1:
            raise InputError("expected one instance, not a table: `predict` answers for each row")
        if hasattr(row, "keys"):
            row = self._in_order(dict(row), needed)
        is_sequence = isinstance(row, Sized) and not isinstance(row, str | bytes | Set)
        if not is_sequence or getattr(row, "ndim", 1) == 0 or len(row) != len(self.names):
            raise InputError(f"an instance needs {len(self.names)} cells, not {mention(row)}")
        return [plain_cell_text(cell) for cell in row]

    def _in_order(self, row: Mapping[Any, object], needed: Container[int] | None) -> list[object]:
        named = {str(name): cell for name, cell in row.items()}
        named = {fold(name): cell for name, cell in named.items()} | named
        keys = [name if name in named else fold(name) for name in self.names]
        for at, key in enumerate(keys):
            if key not in named and (needed is None or at in needed):
                raise InputError(f"the instance has no cell for {mention(self.names[at])}")
        return [named.get(key) for key in keys]

    def points(self, row: Row, needed: Container[int] | None = None) -> list[int]:
        return list(map(self.spelling.point, self.attributes, self.cells(row, needed)))

    def row(self, points: Iterable[int]) -> dict[str, str]:
        """An instance on these points, by attribute name."""
        return {
            a.name: self.spelling.missing[0] if point == a.size else a.example(point)
            for a, point in zip(self.attributes, points)
        }

    def widened(self, seen: Mapping[int, Sequence[str]]) -> tuple[D, ...]:
        """The attributes after these cells, listed by attribute, join the inferred domains."""
        numbered = enumerate(self.attributes)
        return tuple(self.spelling.widened(a, seen.get(at, [])) for at, a in numbered)

    # Hypotheses.

    def constraints_given(self, data: object) -> dict[int, Any]:
        """The constraints other than `?` of a hypothesis in JSON or list form, by attribute."""
        width = len(self.names)
        if isinstance(data, Mapping):
            given = {self.index(name): constraint for name, constraint in data.items()}
            if len(given) < len(data):
                raise InputError(f"{mention(data)} names an attribute twice")
        elif isinstance(data, list | tuple) and len(data) == width:
            given = dict(enumerate(data))
        else:
            raise InputError(f"{mention(data)} is not a hypothesis over {width} attributes")
        return {at: c for at, c in given.items() if c != "?" or "?" in self.attributes[at].values}

    def values_named(self, constraints: Iterable[tuple[int, Any]]) -> dict[int, list[str]]:
        """By attribute, the values that these constraints in JSON form mention."""
        named: dict[int, list[str]] = {}
        for at, data in constraints:
            values = self.attributes[at].values_named(data)
            named.setdefault(at, []).extend(value for value in values if value != "?")
        return named

    def from_json(self, data: object) -> Constraints:
        if data is None:
            return None
        given = self.constraints_given(data)
        return {at: self.attributes[at].from_json(given[at]) for at in given}

    def to_json(self, constraints: Constraints) -> dict[str, Any] | None:
        if constraints is None:
            return None
        return {self.names[at]: self.attributes[at].to_json(c) for at, c in constraints.items()}

    def show(self, constraints: Constraints, named: bool) -> str:
        if constraints is None:
            return "∅"
        if named or len(self.names) > WIDE:
            parts = (show_named(self.attributes[at], c) for at, c in constraints.items())
            return f"⟨{', '.join(parts) or '?'}⟩"
        shown = {at: self.attributes[at].show(c) for at, c in constraints.items()}
        return f"⟨{', '.join(shown.get(at, '?') for at in range(len(self.names)))}⟩"
