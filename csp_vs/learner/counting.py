"""Exact sizes, by whichever of a search, a contraction and a diagram suits each part."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from math import inf

import numpy as np

from csp_vs.learner.contraction import Plan, best_plan
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.jobs import HittingSets, Tally, Weighed, closed_set_count
from csp_vs.learner.kernels.search import Search
from csp_vs.learner.kernels.tally import LARGEST_CLASS
from csp_vs.learner.kernels.zdd import size_of
from csp_vs.learner.network import network_of
from csp_vs.learner.twins import Twins
from csp_vs.learner.zdd_dual import diagram_of_G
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
#: A diagram gets room for a node for so many steps of the search so far, or else for the fewest.
_STEPS_PER_NODE, _FEWEST_NODES = 1 << 9, 1 << 17
#: If it runs out, it is tried again once the search has gone on this many times as long.
_LONGER = 8
#: No diagram is tried where a contraction takes fewer steps, since that is sure to succeed.
_STEPS_OF_A_DIAGRAM = 1 << 35
#: A contraction is planned at once for so many chains and edges, and else after so many steps
#: of search for each edge.
_LARGE, _STEPS_TO_PLAN = 48, 1 << 19
#: It starts once it would cost no more than this many times the search so far.
_PLAN_TO_SEARCH = 32
#: These bound the memory of a long run of questions: about 128 MB of parts, and less of counts.
_REMEMBERED_WORDS, _REMEMBERED_COUNTS = 1 << 24, 1 << 16


def count_part(part: Hypergraph, minimal: bool, stop_above: float = inf) -> int:
    """The hitting sets of a connected part or, if they are over `stop_above`, any number that is.

    Edges that follow a pattern give the minimal ones at once. Otherwise a kernel searches and, if
    that drags on, another method takes the whole count over.
    """
    if minimal and (diagram := diagram_of_G(part)) is not None:
        return size_of(diagram)
    twins = Twins.of(part, largest=None if minimal else LARGEST_CLASS)
    others = _OtherMethods(part, twins, minimal, is_whole=stop_above == inf)
    if (count := others.count(0)) is not None:
        return count
    search, total = _search(twins, minimal), 0
    with progress("counting", "slices") as advance:
        for partial in search:
            total += partial
            advance(1)
            if total > stop_above or search.is_finished:
                break
            if (count := others.count(search.work)) is not None:
                return count
    return total


def _search(twins: Twins, minimal: bool) -> Search[int]:
    graph = twins.graph
    if not minimal:
        tally = Tally(graph, twins.by_size)
        return Search(tally, len(graph), graph.edges, dearest_node=tally.dearest_node(graph.edges))
    sets = HittingSets(graph)
    job = Weighed(sets, twins.count_expanded) if twins.are_merged else sets.counting()
    return Search(job, len(graph), graph.edges)


class _OtherMethods:
    """The methods other than search. Each waits until the search has spent a share of what it
    would itself cost, so that the searches that are quick never pay for it."""

    def __init__(self, part: Hypergraph, twins: Twins, minimal: bool, is_whole: bool) -> None:
        self._part, self._twins, self._minimal = part, twins, minimal
        graph = twins.graph
        # A search of many chains and edges is likely to be hopeless, unless it may stop early.
        is_large = min(len(graph.edges), int((graph.parent < 0).sum())) >= _LARGE
        at_once = is_large and is_whole and not charge(0)
        self._planning_at: float = 0 if at_once else _STEPS_TO_PLAN * len(graph.edges)
        self._plan: Plan | None = None
        short = bits.sizes(part.edges).mean() <= _SHORT_EDGE
        self._diagram_at: float = _STEPS_SHORT_EDGES if short else _STEPS_LONG_EDGES

    def count(self, steps: int) -> int | None:
        """The count, if a method whose turn has come after so many steps of search can give it."""
        if steps >= self._planning_at:
            self._planning_at = inf
            network = network_of(self._twins, self._minimal)
            self._plan = network and best_plan(network)
        if self._plan:
            if self._plan.is_narrow or self._plan.steps <= _PLAN_TO_SEARCH * steps:
                return self._plan.value()
            if self._plan.steps <= _STEPS_OF_A_DIAGRAM:
                return None
        if steps > self._diagram_at:
            return self._count_by_diagram(steps)
        return None

    def _count_by_diagram(self, steps: int) -> int | None:
        from csp_vs.learner.diagram import MAX_NODES, Diagram, OutOfNodes

        nodes = min(MAX_NODES, max(_FEWEST_NODES, steps // _STEPS_PER_NODE))
        self._diagram_at = _LONGER * steps if nodes < MAX_NODES else inf
        try:
            diagram = Diagram(self._part, nodes)
            return diagram.count(diagram.minimal() if self._minimal else None)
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
                self._parts[key] = count_part(part, minimal=False)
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
