"""The kind `tree`: a constraint is a node of a taxonomy."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

from csp_vs.errors import InputError
from csp_vs.model.attribute import Attribute
from csp_vs.model.cnf import Cnf
from csp_vs.model.literals import Literals
from csp_vs.runtime.bits import lowest, span
from csp_vs.text.cells import cell_text, fold
from csp_vs.text.domain import schema_field
from csp_vs.text.messages import mention


class _Node(NamedTuple):
    name: str
    low: int
    high: int
    parent: int


class Tree(Attribute):
    """Cells are leaves, numbered depth first so that every node is a range of them.

    The root is `?`. Nodes over the same leaves are one constraint, named by the lowest.
    Several roots are taken to have a common parent.
    """

    kind = "tree"
    can_be_inferred = False

    def __init__(self, name: str, parents: Mapping[str, str]) -> None:
        self.parents = {cell_text(child): cell_text(parent) for child, parent in parents.items()}
        children: dict[str | None, list[str]] = {}
        for child, parent in self.parents.items():
            children.setdefault(parent, []).append(child)
        children[None] = [node for node in children if node and node not in self.parents]

        leaves: list[str] = []
        first_leaf: dict[str, int] = {}
        self._ranges: dict[str, tuple[int, int]] = {}
        pending = children[None][::-1]
        while pending:
            node = pending[-1]
            if node in first_leaf:
                self._ranges[pending.pop()] = (first_leaf[node], len(leaves) - 1)
            else:
                first_leaf[node] = len(leaves)
                pending += children.get(node, [])[::-1]
                if node not in children:
                    leaves.append(node)
        unreached = self.parents.keys() - first_leaf.keys()
        if unreached:
            node = min(unreached)
            raise InputError(f"attribute {mention(name)}: {mention(node)} has no root above it")
        super().__init__(name, leaves)

        # `first_leaf` is in depth-first order, so a lower node overwrites a higher one's name.
        self._names = {self._ranges[node]: node for node in first_leaf}
        self._names.pop((0, self.size - 1), None)
        index = {extent: at for at, extent in enumerate(self._names)}
        above: dict[tuple[int, int], int] = {}
        for node in first_leaf:
            extent = self._ranges[self.parents.get(node, node)]
            above.setdefault(self._ranges[node], index.get(extent, -1))
        self._nodes = [
            _Node(node, *extent, parent=-1 if above[extent] == index[extent] else above[extent])
            for extent, node in self._names.items()
        ]

    @classmethod
    def from_schema(cls, name: str, entry: Mapping[str, Any]) -> Self:
        return cls(name, schema_field(name, entry, "parents", dict))

    def to_schema(self) -> dict[str, Any]:
        return {"kind": self.kind, "parents": self.parents}

    @classmethod
    def suits(cls, texts: Sequence[str]) -> bool:
        raise InputError("the kind `tree` needs a taxonomy: give its `parents` in a --schema")

    @property
    def constraint_count(self) -> int:
        return len(self._nodes)

    def constraint_at(self, index: int) -> int:
        return span(self._nodes[index].low, self._nodes[index].high)

    def make_literals(self) -> Literals:
        return Literals(
            self.size,
            low=[node.low for node in self._nodes],
            high=[node.high for node in self._nodes],
            parent=[node.parent for node in self._nodes],
        )

    def add_clauses(self, cnf: Cnf, accepts: Sequence[int], is_any: int) -> None:
        """A node is accepted whole as soon as two of its children are accepted in part."""
        below: dict[int, list[tuple[int, int]]] = {}
        for index, node in reversed(list(enumerate(self._nodes))):
            if index in below:
                parts, wholes = zip(*below[index])
                part, whole = cnf.any_of(parts), cnf.all_of(wholes)
                cnf.two_imply(parts, whole)
            else:
                part = whole = accepts[node.low]
            below.setdefault(node.parent, []).append((part, whole))
        cnf.two_imply([part for part, _ in below.get(-1, [])], is_any)
        cnf.add(is_any, *(-point for point in accepts))

    def to_json(self, constraint: int) -> Any:
        return self._names[lowest(constraint), constraint.bit_length() - 1]

    def from_json(self, data: Any) -> int:
        text = cell_text(data)
        alike = (
            [text] if text in self._ranges else [n for n in self._ranges if fold(n) == fold(text)]
        )
        if len(alike) != 1:
            raise InputError(f"{mention(data)} is not a node of {mention(self.name)}")
        points = span(*self._ranges[alike[0]])
        return self.any if points == self.every_point else points

    def rejection(self, text: str) -> str:
        if text in self._ranges:
            return f"{mention(text)} is not a leaf of {mention(self.name)}, and cells must be"
        return super().rejection(text)
