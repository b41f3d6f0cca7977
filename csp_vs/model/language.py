"""A hypothesis language: the attributes, and how cells are matched to their values."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence, Set, Sized
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import prod
from typing import Any

import numpy as np

from csp_vs.errors import InputError
from csp_vs.model.attribute import Attribute
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.spelling import Spelling
from csp_vs.runtime.bits import Bools, Ints
from csp_vs.text.cells import fold, plain_cell_text
from csp_vs.text.messages import listing, mention

#: An instance as users give it: cells in column order, or by attribute name.
Row = Sequence[object] | Mapping[str, object]


@dataclass(frozen=True, eq=False)
class Language:
    """Conjunctions of one constraint per attribute, and the empty hypothesis."""

    attributes: tuple[Attribute, ...]
    spelling: Spelling = Spelling()  # noqa: RUF009 (immutable)

    def __post_init__(self) -> None:
        for index, name in enumerate(self.names):
            if self._indices[name] != index:
                raise InputError(f"two attributes are named {mention(name)}")

    def __len__(self) -> int:
        return len(self.attributes)

    def __iter__(self) -> Iterator[Attribute]:
        return iter(self.attributes)

    def __getitem__(self, index: int) -> Attribute:
        return self.attributes[index]

    @cached_property
    def names(self) -> list[str]:
        return [attribute.name for attribute in self]

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    @cached_property
    def missing(self) -> Ints:
        """For each attribute, the point of a missing cell."""
        return np.array([attribute.size for attribute in self], np.int64)

    @property
    def point_type(self) -> np.dtype[Any]:
        return np.min_scalar_type(int(self.missing.max(initial=0)))

    @cached_property
    def unnameable(self) -> list[int]:
        """The attributes that may take values which no constraint can name."""
        return [at for at, a in enumerate(self) if not (a.declared or a.names_unseen_values)]

    def may_be_unseen(self, instances: Ints) -> Bools:
        """Which instances have, or may have in a missing cell, a value that cannot be named."""
        unseen = instances[:, self.unnameable] >= self.missing[self.unnameable] - 1
        return np.asarray(unseen.any(axis=1))

    def unseen_values_in(self, instances: Ints) -> list[str]:
        """The names of the attributes in which some instance is "anything else"."""
        others = [(at, a) for at, a in enumerate(self) if a.size == len(a.values) + 1]
        return [a.name for at, a in others if (instances[:, at] == a.size - 1).any()]

    def index(self, name: object) -> int:
        if name in self._indices:
            return self._indices[str(name)]
        alike = [at for at, known in enumerate(self.names) if fold(known) == fold(str(name))]
        if len(alike) != 1:
            raise InputError(f"{mention(name)} is not an attribute ({listing(self.names)})")
        return alike[0]

    @property
    def empty(self) -> Hypothesis:
        return Hypothesis(self, None)

    def hypothesis_count(self) -> int:
        return 1 + prod(attribute.constraint_count + 1 for attribute in self)

    def hypotheses(self) -> Iterator[Hypothesis]:
        yield self.empty
        for constraints in product(*(attribute.constraints() for attribute in self)):
            yield Hypothesis(self, dict(enumerate(constraints)))

    def hypothesis_at(self, number: int) -> Hypothesis:
        """Each hypothesis once, for number in range(hypothesis_count())."""
        rest, constraints = number - 1, {}
        for at, attribute in enumerate(self):
            rest, index = divmod(rest, attribute.constraint_count + 1)
            constraints[at] = attribute.constraint_at(index - 1) if index else attribute.any
        return Hypothesis(self, constraints) if number else self.empty

    def hypothesis(self, data: object) -> Hypothesis:
        """A hypothesis from its JSON form, a list of constraints, or one of a like language."""
        if isinstance(data, Hypothesis):
            if data.language is self:
                return data
            data = data.to_json()
        if data is None:
            return self.empty
        given = self.constraints_given(data)
        return Hypothesis(self, {at: self[at].from_json(given[at]) for at in given})

    def constraints_given(self, data: object) -> dict[int, Any]:
        """The constraints other than `?` of a hypothesis in JSON or list form, by attribute."""
        if isinstance(data, Mapping):
            given = {self.index(name): constraint for name, constraint in data.items()}
            if len(given) < len(data):
                raise InputError(f"{mention(data)} names an attribute twice")
        elif isinstance(data, list | tuple) and len(data) == len(self):
            given = dict(enumerate(data))
        else:
            raise InputError(f"{mention(data)} is not a hypothesis over {len(self)} attributes")
        return {at: c for at, c in given.items() if c != "?" or "?" in self[at].values}

    def cells(self, row: Row, needed: Container[int] | None = None) -> list[str]:
        """The text of an instance's cells, in column order.

        An instance given by name may leave out all but the `needed` attributes, if those are given.
        """
        if hasattr(row, "columns") or getattr(row, "ndim", 1) > 1:
            raise InputError("expected one instance, not a table: `predict` answers for each row")
        if hasattr(row, "keys"):
            row = self._in_order(dict(row), needed)
        is_sequence = isinstance(row, Sized) and not isinstance(row, str | bytes | Set)
        if not is_sequence or getattr(row, "ndim", 1) == 0 or len(row) != len(self):
            raise InputError(f"an instance needs {len(self)} cells, not {mention(row)}")
        return [plain_cell_text(cell) for cell in row]

    def _in_order(self, row: Mapping[Any, object], needed: Container[int] | None) -> list[object]:
        named = {str(name): cell for name, cell in row.items()}
        named = {fold(name): cell for name, cell in named.items()} | named
        keys = [name if name in named else fold(name) for name in self.names]
        for at, key in enumerate(keys):
            if key not in named and (needed is None or at in needed):
                raise InputError(f"the instance has no cell for {mention(self.names[at])}")
        return [named.get(key) for key in keys]

    def encode(self, row: Row, needed: Container[int] | None = None) -> Ints:
        points = [self.spelling.point(a, text) for a, text in zip(self, self.cells(row, needed))]
        return np.array(points, self.point_type)

    def decode(self, points: Ints) -> dict[str, str]:
        """An instance on these points, by attribute name."""
        return {
            a.name: self.spelling.missing[0] if point == a.size else a.example(point)
            for a, point in zip(self, points.tolist())
        }

    def widened(self, seen: Mapping[int, Sequence[str]]) -> "Language":
        """The language after these cells, listed by attribute, join the inferred domains."""
        attributes = [self.spelling.widened(a, seen.get(at, [])) for at, a in enumerate(self)]
        unchanged = all(new is old for new, old in zip(attributes, self))
        return self if unchanged else replace(self, attributes=tuple(attributes))

    def naming(self, constraints: Iterable[tuple[int, Any]]) -> "Language":
        """The language that can say these constraints, in JSON form, about values never seen."""
        named: dict[int, list[str]] = {}
        for at, data in constraints:
            named.setdefault(at, []).extend(x for x in self[at].values_named(data) if x != "?")
        return self.widened(named)

    def able_to_say(self, *hypotheses: object) -> "Language":
        """This language, widened by any unseen values that the hypotheses name."""
        foreign = (h for h in hypotheses if getattr(h, "language", None) is not self)
        spelt = (h.to_json() if isinstance(h, Hypothesis) else h for h in foreign)
        given = [self.constraints_given(data) for data in spelt if data is not None]
        return self.naming(pair for own in given for pair in own.items()) if given else self
