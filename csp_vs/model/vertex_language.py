"""The language of a hypergraph, in which a hypothesis is a set of vertices."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from csp_vs.model.attribute import Attribute
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.kinds.value import Value
from csp_vs.model.language import Language
from csp_vs.text.set_notation import CHOSEN, SetNotation

VertexSet = frozenset[Hashable]


@dataclass(frozen=True, eq=False)
class VertexLanguage(Language):
    """Each vertex is an attribute with the values 0 and 1. A set asks for 1 on its vertices."""

    notation: SetNotation[Attribute] = field(init=False, repr=False)
    #: The user's own object for each attribute.
    vertices: tuple[Hashable, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "notation", SetNotation(self.attributes, self.spelling))

    @classmethod
    def of(cls, vertices: Iterable[Hashable], names: Iterable[str]) -> "VertexLanguage":
        return cls(tuple(Value("", ["0", "1"]).copies(names)), vertices=tuple(vertices))

    @cached_property
    def _places(self) -> dict[Hashable, int]:
        by_name: dict[Hashable, int] = {name: at for at, name in enumerate(self.names)}
        return by_name | {vertex: at for at, vertex in enumerate(self.vertices)}

    def place(self, vertex: object) -> int | None:
        """The attribute of a vertex, given as itself or by name. None if it is no vertex."""
        try:
            return self._places.get(vertex)
        except TypeError:  # It is not hashable.
            return None


def _chosen(hypothesis: object) -> tuple[VertexLanguage, list[int]] | None:
    if not isinstance(hypothesis, Hypothesis) or hypothesis.is_empty:
        return None
    language, constraints = hypothesis.language, hypothesis.constraints
    if not isinstance(language, VertexLanguage) or set(constraints.values()) - {CHOSEN}:
        return None
    return language, list(constraints)


def vertex_set(hypothesis: object) -> VertexSet | None:
    """The user's own vertices, or None if the hypothesis is no set of vertices."""
    if (found := _chosen(hypothesis)) is None:
        return None
    language, places = found
    return frozenset(language.vertices[at] for at in places)


def json_set(hypothesis: object) -> list[int | str] | None:
    """As `vertex_set`, with numbers or names for the vertices."""
    if (found := _chosen(hypothesis)) is None:
        return None
    language, places = found
    return [language.notation.json_vertex(language.names[at]) for at in places]
