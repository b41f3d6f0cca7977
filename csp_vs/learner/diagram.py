"""Sets of hypotheses as binary decision diagrams (Bryant, 1986), on the OxiDD library."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from operator import and_, or_
from random import Random

from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import DDMemoryError

from csp_vs.errors import Undecided
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.literal_sets import conflicts
from csp_vs.runtime import bits
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.threads import aside

MAX_NODES = 1 << 23
#: OxiDD recurses once per variable on the caller's stack, so its work is done `aside`.
MAX_VARIABLES = 20_000


class OutOfNodes(Undecided):
    """The diagram does not fit."""


@contextmanager
def within_room() -> Iterator[None]:
    try:
        yield
    except DDMemoryError:
        raise OutOfNodes("the decision diagram ran out of room") from None


def require_few_variables(count: int) -> None:
    if count > MAX_VARIABLES:
        raise OutOfNodes(f"a decision diagram holds at most {MAX_VARIABLES:,} literals")


class Diagram:
    """The hypotheses other than ∅ that hit every edge, with one variable per vertex.

    A hypothesis is the set of all vertices that contain it, as the bits of an integer.
    """

    @aside
    def __init__(self, graph: Hypergraph, nodes: int = MAX_NODES) -> None:
        require_few_variables(len(graph))
        self._graph = graph
        self._manager = BDDManager(nodes, nodes // 8, 1)
        self._manager.add_vars(len(graph))
        self._variables = [self._manager.var(vertex) for vertex in range(len(graph))]
        self._counts: dict[BDDFunction, int] = {}
        with within_room():
            pairs = zip(self._variables, graph.parent.tolist())
            self.root = self._all(v.imp(self._variables[up]) for v, up in pairs if up >= 0)
            self.root &= self._all(~self._all(map(self._any, own)) for own in conflicts(graph))
            self.root &= self._all(map(self._any, sorted(bits.to_masks(graph.edges))))

    def _any(self, vertices: int) -> BDDFunction:
        upwards = reversed([self._variables[vertex] for vertex in bits.elements(vertices)])
        return reduce(or_, upwards, self._manager.false())

    def _all(self, functions: Iterable[BDDFunction]) -> BDDFunction:
        """Conjoined pairwise, which keeps the intermediate diagrams small."""
        layer = [self._manager.true(), *functions]
        while len(layer) > 1:
            pairs, layer = [layer[at : at + 2] for at in range(0, len(layer), 2)], []
            for pair in pairs:
                check_time()
                layer.append(reduce(and_, pair))
        return layer[0]

    @aside
    def require(self, vertices: int, some: bool) -> None:
        """Keep the hypotheses that have some of these vertices, or else those that have none."""
        with within_room():
            self.root = self._requiring(vertices, some)

    @aside
    def admits(self, vertices: int, some: bool) -> bool:
        """Whether `require` would leave anything."""
        with within_room():
            return self._requiring(vertices, some).satisfiable()

    def _requiring(self, vertices: int, some: bool) -> BDDFunction:
        return self.root & (self._any(vertices) if some else ~self._any(vertices))

    @aside
    def __contains__(self, hypothesis: int) -> bool:
        return self.root.eval((v, bool(hypothesis >> v & 1)) for v in range(len(self._graph)))

    @aside
    def count(self, function: BDDFunction | None = None) -> int:
        return (self.root if function is None else function).sat_count(len(self._graph))

    @aside
    def node_count(self) -> int:
        return self.root.node_count()

    @aside
    def minimal(self) -> BDDFunction:
        """The hypotheses from which no vertex can be dropped."""
        result = self.root
        with within_room():
            for variable in reversed(self._variables):
                check_time()
                without = (self.root & ~variable).exists(variable)
                result &= ~(variable & without)
        return result

    def members(self, function: BDDFunction) -> Iterator[int]:
        pending = [(function, 0, 0)]
        while pending:
            check_time()
            node, vertex, chosen = pending.pop()
            if not node.satisfiable():
                continue
            if vertex == len(self._graph):
                yield chosen
            else:
                high, low = self._branches(node, vertex)
                pending += [(low, vertex + 1, chosen), (high, vertex + 1, chosen | 1 << vertex)]

    @aside
    def sample(self, random: Random) -> int:
        """A uniform member: each branch is taken in proportion to the members below it."""
        node, chosen = self.root, 0
        for vertex in range(len(self._graph)):
            check_time()
            high, low = self._branches(node, vertex)
            for branch in {high, low} - self._counts.keys():
                self._counts[branch] = self.count(branch)
            take = random.randrange(self._counts[high] + self._counts[low]) < self._counts[high]
            node, chosen = (high, chosen | 1 << vertex) if take else (low, chosen)
        return chosen

    @staticmethod
    def _branches(node: BDDFunction, vertex: int) -> tuple[BDDFunction, BDDFunction]:
        """With the vertex and without it. They are the same if the node does not test it."""
        branches = node.cofactors() if node.node_var() == vertex else None
        return branches or (node, node)
