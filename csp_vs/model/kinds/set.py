"""The kind `set`: a constraint is a non-empty set of values (internal disjunction)."""

from collections.abc import Mapping, Sequence
from typing import Any

from csp_vs.model.attribute import Attribute
from csp_vs.model.cnf import Cnf
from csp_vs.model.literals import Literals
from csp_vs.runtime.bits import elements
from csp_vs.text.messages import quote


class Set(Attribute):
    """The set of all values is `?`. A literal leaves one value out."""

    kind = "set"

    @property
    def constraint_count(self) -> int:
        return (1 << self.size) - 2

    def constraint_at(self, index: int) -> int:
        return index + 1

    def make_literals(self) -> Literals:
        points = range(self.size if self.size > 1 else 0)
        return Literals(self.size, low=points, high=points, inside=False)

    def add_clauses(self, cnf: Cnf, accepts: Sequence[int], is_any: int) -> None:
        cnf.add(is_any, *(-point for point in accepts))

    def to_json(self, constraint: int) -> Any:
        if constraint >> len(self.values):
            return {"not": self.to_json(self.every_point ^ constraint)}
        return [self.values[point] for point in elements(constraint)]

    def from_json(self, data: Any) -> int:
        negated = isinstance(data, Mapping) and data.keys() == {"not"}
        listed = data["not"] if negated else data
        values = listed if isinstance(listed, list | tuple) else [listed]
        points = sum({1 << self.named_point(value) for value in values})
        if negated:
            points ^= self.every_point
        return self.any if points == self.every_point else points

    def show(self, constraint: int) -> str:
        data = self.to_json(constraint)
        if isinstance(data, dict):
            return "not " + "|".join(map(quote, data["not"]))
        return "|".join(map(quote, data))

    def parse_shown(self, words: Sequence[str]) -> Any:
        if len(words) > 1 and words[0] == "not" and words[1] != "|":
            return {"not": self.parse_shown(words[1:])}
        groups: list[list[str]] = [[]]
        for word in words:
            if word == "|":
                groups.append([])
            else:
                groups[-1].append(word)
        return [" ".join(group) for group in groups]
