"""Exact sizes, by whichever of components, a kernel and a diagram suits each part."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.jobs import Tally, closed_set_count
from csp_vs.learner.kernels.search import Job, Search
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.kernel import charge
from csp_vs.runtime.progress import progress

#: Kernel steps before a diagram is tried. Diagrams win on short edges and lose on long ones.
_STEPS_SHORT_EDGES, _STEPS_LONG_EDGES = 1 << 26, 1 << 33
_SHORT_EDGE = 5
#: These bound the memory of a long run of questions: about 128 MB of parts, and less of counts.
_REMEMBERED_WORDS, _REMEMBERED_COUNTS = 1 << 24, 1 << 16


def count_part(
    part: Hypergraph, job: Job[int], minimal: bool, stop_above: float = float("inf")
) -> int:
    """Sum a kernel's partial counts. If that drags on, a diagram gets one try at the whole."""
    short = bits.sizes(part.edges).mean() <= _SHORT_EDGE
    most_steps: float = _STEPS_SHORT_EDGES if short else _STEPS_LONG_EDGES
    dearest_node = job.dearest_node(part.edges) if isinstance(job, Tally) else 0
    search, total = Search(job, len(part), part.edges, dearest_node=dearest_node), 0
    with progress("counting", "slices") as advance:
        for partial in search:
            total += partial
            advance(1)
            if total > stop_above:
                break
            if search.work > most_steps:
                if (count := _count_by_diagram(part, minimal)) is not None:
                    return count
                most_steps = float("inf")
    return total


def _count_by_diagram(part: Hypergraph, minimal: bool) -> int | None:
    from csp_vs.learner.diagram import Diagram, OutOfNodes

    try:
        diagram = Diagram(part)
        return diagram.count(diagram.minimal() if minimal else None)
    except OutOfNodes:
        return None


class Counter:
    """Counts the consistent generalisations of one hypothesis, and those that cover an instance.

    Parts are remembered, so an instance costs only the parts that it changes.
    """

    def __init__(self, S: Hypothesis, negatives: Ints) -> None:
        self.graph = Hypergraph.above(S, negatives, useful_only=False)
        self._parts: dict[tuple[bytes, bytes], int] = {}
        #: How many of the hypotheses use none of a set of vertices.
        self.without: Callable[[int], int] = lru_cache(_REMEMBERED_COUNTS)(self._count_without)

    def total(self) -> int:
        return self.without(0)

    def covering(self, points: Ints) -> list[int]:
        """For each encoded instance, how many of the hypotheses cover it."""
        return list(map(self.without, bits.to_masks(self.graph.rejecting(points))))

    def _count_without(self, vertices: int) -> int:
        check_time()
        charge(len(self.graph) + self.graph.edges.size)
        graph = self.graph
        if vertices:
            graph = graph.restricted(~bits.to_flags(vertices, len(graph)))
        if not graph.edges.any(axis=1).all():
            return 0
        count = closed_set_count(graph)
        for part in (graph.reduced() if vertices else graph).components():
            if part.is_one_edge:
                count -= count >> len(part)  # Of the subsets of an edge, only one misses it.
                continue
            key = (part.parent.tobytes(), part.edges.tobytes())
            if key not in self._parts:
                if len(self._parts) * part.edges.size > _REMEMBERED_WORDS:
                    self._parts.clear()
                self._parts[key] = count_part(part, Tally(part), minimal=False)
            count = count // closed_set_count(part) * self._parts[key]
        return count


def counts_by_first_row(language: Language, rows: Ints, negatives: Ints) -> Iterator[int]:
    """Numbers that add up to the hypotheses that cover some of the rows, and no negative.

    Each hypothesis is counted at the first row that it covers.
    """
    rows = np.unique(rows, axis=0)
    excluded = np.concatenate([negatives, rows])
    for at, row in enumerate(rows):
        yield Counter(language.empty.joined(row), excluded[: len(negatives) + at]).total()
