"""A family of edges, as the problem whose G is its minimal hitting sets.

Each vertex is an attribute with the values 1 and 0. The positive row is all 1, and each edge
is a negative row that is 0 on the edge's vertices.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from typing import Any, NamedTuple, TypeGuard

import numpy as np

from csp_vs.errors import InputError
from csp_vs.formats.options import Options
from csp_vs.formats.syntax.sets import set_numbers
from csp_vs.formats.tables.grid import require_size
from csp_vs.model.kinds.value import Value
from csp_vs.model.language import Language
from csp_vs.model.origin import with_origin
from csp_vs.model.problem import Problem
from csp_vs.model.vertex_language import VertexLanguage
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import timed
from csp_vs.text.cells import cell_text
from csp_vs.text.messages import mention
from csp_vs.text.set_notation import are_numbers

#: Counting needs a slot for every number up to the largest: at most this many for each entry.
_DENSE = 8


class Edges(NamedTuple):
    """Entry i says that the edge `edge[i]` holds the vertex `vertices[vertex[i]]`."""

    edge: Ints
    vertex: Ints
    size: int
    vertices: Sequence[Hashable]
    names: list[str]


def numbered(edge: Ints, numbers: Ints, size: int) -> Edges:
    """The vertices are in ascending order. Counting is faster than sorting if they are dense."""
    if numbers.max(initial=0) < _DENSE * len(numbers):
        used = np.bincount(numbers) > 0
        distinct, vertex = np.flatnonzero(used), (np.cumsum(used) - 1)[numbers]
    else:
        distinct, vertex = np.unique(numbers, return_inverse=True)
    vertices = distinct.tolist()
    return Edges(edge, vertex, size, vertices, list(map(str, vertices)))


def named(sets: list[list[str]]) -> Edges:
    """The vertices are in order of appearance."""
    places: dict[str, int] = {}
    vertex = [places.setdefault(name, len(places)) for names in sets for name in names]
    names = list(places)
    return Edges(set_numbers(sets), np.array(vertex, np.int64), len(sets), names, names)


def in_memory(edges: object) -> Edges:
    """From collections of hashable objects. Two are one vertex only if they are equal."""
    if not is_collection(edges) or hasattr(edges, "columns"):
        raise InputError("a hypergraph is a path or a list of edges, such as [[1, 2], [2, 3]]")
    places: dict[Hashable, int] = {}
    sets = [_places_in(edge, number, places) for number, edge in enumerate(timed(edges), 1)]
    vertex = np.array([place for members in sets for place in members], np.int64)
    vertices = list(places)
    names = _distinct_names(vertices)
    if are_numbers(names):
        order = sorted(range(len(names)), key=lambda place: int(names[place]))
        vertices, names = [vertices[at] for at in order], [names[at] for at in order]
        vertex = np.argsort(order)[vertex]
    return Edges(set_numbers(sets), vertex, len(sets), vertices, names)


def is_collection(data: object) -> TypeGuard[Iterable[Any]]:
    return isinstance(data, Iterable) and not isinstance(data, str | bytes | Mapping)


def _places_in(edge: object, number: int, places: dict[Hashable, int]) -> list[int]:
    """The places of an edge's vertices. A new vertex takes the next."""
    if not is_collection(edge):
        raise InputError(f"edge {number} is not a list or set of vertices: {mention(edge)}")
    # A set of strings has another order in each run, and the output should not.
    members = sorted(edge, key=repr) if isinstance(edge, Set) else list(edge)
    if any(isinstance(v, float | np.floating) and np.isnan(v) for v in members):
        raise InputError(f"edge {number} holds NaN, which cannot be a vertex: {mention(edge)}")
    try:
        return [places.setdefault(vertex, len(places)) for vertex in members]
    except TypeError:
        raise InputError(
            f"edge {number} has a vertex that is not hashable: {mention(edge)}"
        ) from None


def _distinct_names(vertices: list[Hashable]) -> list[str]:
    """Vertices that print alike, as 1 and "1" do, are told apart by a number."""
    own = {v for v in vertices if isinstance(v, str) and v and cell_text(v) == v}
    taken, names = set(own), []
    for place, vertex in enumerate(vertices, 1):
        name = cell_text(vertex) or repr(vertex)
        while vertex not in own and name in taken:
            name += f" ({place})"
        taken.add(name)
        names.append(name)
    return names


def problem_of(edges: Edges, options: Options) -> Problem:
    require_size(edges.size + 1, len(edges.names))
    language: Language
    if options.kind_class is Value and options.terms is None:
        language = VertexLanguage.of(edges.vertices, edges.names)
    else:
        language = Language(tuple(options.kind_class(name, ["0", "1"]) for name in edges.names))
    points = np.ones((edges.size + 1, len(edges.names)), np.uint8, order="F")
    points[edges.edge + 1, edges.vertex] = 0
    labels = np.arange(edges.size + 1) == 0
    return with_origin(
        Problem(language, points, labels, options.terms, options.tolerance), is_hypergraph=True
    )
