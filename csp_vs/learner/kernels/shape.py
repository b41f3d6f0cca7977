"""How the vertices relate to each other, and where a search writes the sets that it finds."""

from typing import NamedTuple

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.instructions import Pointer, helper, pointer
from csp_vs.runtime.vertex_sets import (
    SetRows,
    VertexSet,
    Width,
    below,
    is_empty,
    lowest,
    meets,
    only,
    padded,
    set_rows,
    size,
    successors,
    unpadded_rows,
    without_lowest,
    write_each,
    write_unions,
)

#: A hypergraph is sparse if its edges have less than this share of the vertices, on average.
_SPARSE = 0.3


class ShapeArrays(NamedTuple):
    """A `Shape` as Python hands it to a kernel."""

    #: The three sets of a `Shape`, and its four numbers for each vertex.
    sets: Words
    numbers: Ints
    has_chains: bool
    has_forks: bool
    shares_attributes: bool
    is_sparse: bool
    cap: int

    @classmethod
    def of(cls, graph: Hypergraph, cap: int | None = None) -> "ShapeArrays":
        count, parent, attribute = len(graph), graph.parent, graph.attribute
        is_root = parent < 0
        follows = ~is_root & (parent == np.arange(count) - 1)
        starts = np.searchsorted(attribute, attribute, "left")
        stops = np.searchsorted(attribute, attribute, "right")
        return cls(
            padded(bits.pack(np.array([np.ones(count, np.bool_), is_root, follows]))),
            np.array([parent, np.cumsum(is_root), starts, stops], np.int64),
            has_chains=not is_root.all(),
            has_forks=not (is_root | follows).all(),
            shares_attributes=bool((stops - starts > 1).any()),
            is_sparse=bool(bits.sizes(graph.edges).sum() < _SPARSE * count * len(graph.edges)),
            cap=count if cap is None else min(cap, count),
        )


class Shape(NamedTuple):
    """A vertex is a literal, and its parent the next looser one. An edge that has a vertex
    therefore has all of that vertex's descendants."""

    everything: VertexSet
    roots: VertexSet
    #: The vertices that come right after their parent. With no forks, that is all but the roots.
    follows_parent: VertexSet
    parent: Pointer
    #: With no forks, a number that the vertices under one root share.
    chain: Pointer
    attribute_start: Pointer
    attribute_stop: Pointer
    has_chains: bool
    has_forks: bool
    shares_attributes: bool
    is_sparse: bool
    #: The most attributes that a set may constrain, and whether that rules any out.
    cap: int
    is_capped: bool


@helper
def shape_of(width: Width, given: ShapeArrays) -> Shape:
    sets, numbers = set_rows(width, given.sets), given.numbers
    return Shape(
        sets[0],
        sets[1],
        sets[2],
        pointer(numbers[0]),
        pointer(numbers[1]),
        pointer(numbers[2]),
        pointer(numbers[3]),
        given.has_chains,
        given.has_forks,
        given.shares_attributes,
        given.is_sparse,
        given.cap,
        given.cap < numbers.shape[1],
    )


@helper
def attribute_of(width: Width, shape: Shape, vertex: int) -> VertexSet:
    return below(width, shape.attribute_stop[vertex]) & ~below(width, shape.attribute_start[vertex])


@helper
def parent_of(width: Width, shape: Shape, vertex: int) -> VertexSet:
    """The set of the vertex's parent, which is empty for a root."""
    if shape.has_chains and shape.parent[vertex] >= 0:
        return only(width, shape.parent[vertex])
    return below(width, 0)


@helper
def first_in_chains(shape: Shape, vertices: VertexSet) -> VertexSet:
    """Those whose parent is not among them, and perhaps some more if the chains fork."""
    return vertices & ~(successors(vertices) & shape.follows_parent)


@helper
def loosest(width: Width, shape: Shape, vertices: VertexSet) -> VertexSet:
    """Those whose parent is not among them."""
    if not shape.has_chains:
        return vertices
    found = first_in_chains(shape, vertices)
    if shape.has_forks:
        forks = found & ~shape.roots & ~shape.follows_parent
        while not is_empty(forks):
            if meets(vertices, parent_of(width, shape, lowest(forks))):
                found = found & ~only(width, lowest(forks))
            forks = without_lowest(forks)
    return found


class Output(NamedTuple):
    rows: SetRows
    #: If not, the sets are only counted.
    is_written: bool


@helper
def output_to(width: Width, array: Words) -> Output:
    return Output(unpadded_rows(width, array), len(array) > 0)


@helper
def report(output: Output, found: int, vertices: VertexSet) -> int:
    if output.is_written:
        output.rows[found] = vertices
    return found + 1


@helper
def report_each(output: Output, found: int, chosen: VertexSet, last: VertexSet) -> int:
    """One set for each of the last vertices, together with those chosen."""
    if output.is_written:
        write_each(output.rows, found, chosen, last)
    return found + size(last)


@helper
def report_unions(
    output: Output, found: int, chosen: VertexSet, originals: SetRows, last: VertexSet
) -> int:
    """As `report_each`, where the last vertices are numbers of rows of `originals`."""
    if output.is_written:
        write_unions(output.rows, found, chosen, originals, last)
    return found + size(last)
