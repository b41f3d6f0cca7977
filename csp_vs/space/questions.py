"""The instance whose label would tell the most: the one that splits the space most evenly."""

import time
from bisect import bisect_left
from collections.abc import Iterator

import numpy as np

from csp_vs.learner.counting import Counter
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import seconds_left
from csp_vs.space.interface import Split

#: After this long, the best instance so far is given, marked as perhaps not the best.
_SEARCH_SECONDS = 10


class MostEven:
    """The most even split offered so far."""

    def __init__(self, size: int) -> None:
        self.size = self.gap = size
        self.split: Split | None = None
        # Half of the time is kept back, since the count that is under way must still end.
        self._stop = time.monotonic() + min(_SEARCH_SECONDS, seconds_left() / 2)

    def offer(self, instance: Ints, votes: int) -> bool:
        better = abs(2 * votes - self.size) < self.gap
        if better:
            self.gap, self.split = abs(2 * votes - self.size), Split(instance, votes)
        return better

    @property
    def perfect(self) -> bool:
        return self.gap <= self.size % 2

    @property
    def enough(self) -> bool:
        return self.perfect or (self.split is not None and time.monotonic() > self._stop)

    def result(self, exhaustive: bool) -> Split | None:
        """`exhaustive` says that the search leaves out no better instance unless it is stopped."""
        optimal = self.perfect or (exhaustive and not self.enough)
        return self.split and self.split._replace(optimal=optimal)


def instance_inside(S: Hypothesis) -> Ints:
    return np.array([bits.lowest(S.constraint(at)) for at in range(len(S.language))])


def best_split(S: Hypothesis, counter: Counter) -> Split | None:
    """The best split of a space with a positive row.

    Moving an instance away from S only loses votes. So the search moves one attribute after
    another, and goes no further from an instance that has half the votes or fewer.
    """
    best, chains = MostEven(counter.total()), list(_chains(counter))
    language = S.language
    inside = instance_inside(S)
    ranges = dict(counter.graph.by_attribute())

    def moved(violated: int, at: int, point: int) -> int:
        literals = counter.graph.literal[ranges[at]]
        flags = language[at].literals.rejects(literals, np.array([point]))[0]
        return violated | bits.from_flags(flags) << int(ranges[at].start)

    def explore(instance: Ints, violated: int, after: int) -> Iterator[tuple[Ints, int, int]]:
        """Offer the best last move on each chain, then yield the moves that keep a majority."""
        majorities = []
        for at, points in chains:
            if at <= after or best.enough:
                continue

            def votes(point: int, at: int = at) -> int:
                return counter.without(moved(violated, at, point))

            turn = bisect_left(points, True, key=lambda point: 2 * votes(point) <= best.size)
            for point in points[max(0, turn - 1) : turn + 1]:
                best.offer(changed(instance, at, point), votes(point))
            majorities.append((at, points[:turn]))
        for at, points in majorities:
            for point in reversed(points):
                yield changed(instance, at, point), moved(violated, at, point), at

    pending = [explore(inside, 0, -1)]
    while pending and not best.enough:
        step = next(pending[-1], None)
        if step is None:
            pending.pop()
        else:
            pending.append(explore(*step))
    return best.result(exhaustive=True)


def changed(instance: Ints, at: int, point: int) -> Ints:
    copy = instance.copy()
    copy[at] = point
    return copy


def _chains(counter: Counter) -> Iterator[tuple[int, list[int]]]:
    """For each chain of literals, its attribute and a point just outside each, nearest first."""
    graph = counter.graph
    for chain in np.split(np.arange(len(graph)), np.flatnonzero(graph.parent < 0)[1:]):
        if len(chain):
            at = int(graph.attribute[chain[0]])
            attribute = graph.language[at]
            looser, points = attribute.every_point, []
            for literal in graph.literal[chain]:
                constraint = attribute.literals.constraint(literal)
                if looser & ~constraint:
                    points.append(bits.lowest(looser & ~constraint))
                looser = constraint
            yield at, points[::-1]
