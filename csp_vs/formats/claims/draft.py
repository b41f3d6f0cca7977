"""A claim as it was written, before its members are matched to the attributes' values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from csp_vs.model.claim import no_line


class JsonObject(tuple[tuple[Any, Any], ...]):
    """A JSON object as its pairs. Equal pairs are shared, so a million members stay small."""

    __slots__ = ()


class Listed(NamedTuple):
    """Hypotheses in JSON form or as lists of cells, and the line of each, by its index."""

    members: Sequence[Any]
    line: Callable[[int], int | None] = no_line


@dataclass(frozen=True)
class Draft:
    S: Listed
    #: The factors of G, of which there is usually one. A claim of S alone has none.
    factors: Sequence[Listed]
    #: The keys of a JSON claim besides its boundaries.
    extras: Mapping[str, Any] = field(default_factory=dict)
    #: For each numbered step, a function that reads it. Only a check of the trace calls them.
    steps: Mapping[int, Callable[[], "Draft"]] = field(default_factory=dict)
    has_earlier_lists: bool = False
    #: A step of a trace may give G and leave out an S that has not changed.
    states_S: bool = True
    #: G is listed only up to this many constraints.
    max_literals: int | None = None
