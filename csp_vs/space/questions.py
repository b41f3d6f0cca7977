"""The instance whose label would tell the most: the one that splits the space most evenly."""

import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from csp_vs.formats.tables.instances import Instances
from csp_vs.learner.counting import Counter
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.render.text import show_instance
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import seconds_left
from csp_vs.space.classifier import Classifier
from csp_vs.text.messages import digits

#: After this long, the best instance so far is given, marked as perhaps not the best.
_SEARCH_SECONDS = 10
_FEW_INSTANCES = 3000


@dataclass(frozen=True, repr=False)
class Question:
    instance: dict[str, str]
    votes_for: int
    votes_against: int
    #: Whether no instance, or none in the pool, splits the space more evenly.
    optimal: bool
    #: The row of the pool, from 1.
    row: int | None = None

    def to_json(self) -> dict[str, Any]:
        votes = {"votes_for": digits(self.votes_for), "votes_against": digits(self.votes_against)}
        row = {} if self.row is None else {"row": self.row}
        return {"instance": self.instance, **votes, "optimal": self.optimal, **row}

    def __repr__(self) -> str:
        source = "" if self.row is None else f"row {self.row} of the pool: "
        split = f"{digits(self.votes_for)} for, {digits(self.votes_against)} against"
        quality = "no split is more even" if self.optimal else "not proved optimal"
        return f"{source}{show_instance(self.instance)}\n  {split} ({quality})"


class Split(NamedTuple):
    instance: Ints
    votes: int


class _Best:
    """The most even split offered so far."""

    def __init__(self, size: int) -> None:
        self.size = self.gap = size
        self.split: Split | None = None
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


def best_in_pool(
    pool: Instances, classifier: Classifier, size: int
) -> tuple[Split | None, int | None]:
    """The best split among instances without missing cells, and its row from 1."""
    best, best_row = _Best(size), None
    for row, answer in enumerate(classifier.predictions(pool.points, size, False, pool.absent)):
        if answer.votes_for is not None and best.offer(pool.points[row], answer.votes_for):
            best_row = row + 1
    return best.split, best_row


def best_split(floor: Hypothesis, counter: Counter) -> tuple[Split | None, bool]:
    """The best split of a space with a positive row, and whether it is proved the best.

    Moving an instance away from S only loses votes. So the search moves one attribute after
    another, and goes no further from an instance that has half the votes or fewer.
    """
    best, rays = _Best(counter.total()), list(_rays(counter))
    language = floor.language
    inside = np.array([bits.lowest(floor.constraint(at)) for at in range(len(language))])
    ranges = dict(counter.graph.by_attribute())

    def moved(violated: int, at: int, point: int) -> int:
        literals = counter.graph.literal[ranges[at]]
        flags = language[at].literals.rejects(literals, np.array([point]))[0]
        return violated | bits.from_flags(flags) << int(ranges[at].start)

    def explore(instance: Ints, violated: int, after: int) -> Iterator[tuple[Ints, int, int]]:
        """Offer the best last move on each ray, then yield the moves that keep a majority."""
        majorities = []
        for at, points in rays:
            if at <= after or best.enough:
                continue

            def votes(point: int, at: int = at) -> int:
                return counter.without(moved(violated, at, point))

            turn = bisect_left(points, True, key=lambda point: 2 * votes(point) <= best.size)
            for point in points[max(0, turn - 1) : turn + 1]:
                best.offer(_changed(instance, at, point), votes(point))
            majorities.append((at, points[:turn]))
        for at, points in majorities:
            for point in reversed(points):
                yield _changed(instance, at, point), moved(violated, at, point), at

    pending = [explore(inside, 0, -1)]
    while pending and not best.enough:
        step = next(pending[-1], None)
        pending[-1:] = [] if step is None else [pending[-1], explore(*step)]
    return best.split, best.perfect or not best.enough


def _changed(instance: Ints, at: int, point: int) -> Ints:
    changed = instance.copy()
    changed[at] = point
    return changed


def _rays(counter: Counter) -> Iterator[tuple[int, list[int]]]:
    """For each chain of literals, its attribute and a point just outside each, nearest first."""
    graph = counter.graph
    for chain in np.split(np.arange(len(graph)), np.flatnonzero(graph.parent < 0)[1:]):
        if len(chain):
            at = int(graph.attribute[chain[0]])
            attribute = graph.language[at]
            looser, points = attribute.every_point, []
            for literal in graph.literal[chain]:
                constraint = attribute.literals.constraint(literal)
                points += [bits.lowest(looser & ~constraint)] if looser & ~constraint else []
                looser = constraint
            yield at, points[::-1]


def best_split_without_positives(
    problem: Problem, size: int, votes_for: Callable[[Ints], list[int]]
) -> tuple[Split | None, bool]:
    """Every instance if there are few. Otherwise a climb from the values least seen."""
    best, sizes = _Best(size), problem.language.missing.tolist()

    def offer(instance: Ints) -> bool:
        return not best.enough and best.offer(instance, votes_for(instance[None])[0])

    if prod(sizes) <= _FEW_INSTANCES:
        for points in product(*map(range, sizes)):
            offer(np.array(points))
        return best.split, best.perfect or not best.enough
    counts = (np.bincount(column, minlength=n + 1) for column, n in zip(problem.points.T, sizes))
    named = (max(1, n - (at in problem.language.unnameable)) for at, n in enumerate(sizes))
    start = np.array([np.argmin(seen[:n]) for seen, n in zip(counts, named)])
    offer(start)
    moves = [(at, point) for at, n in enumerate(sizes) for point in range(n)]
    while sum(offer(_changed(best.split.instance if best.split else start, *m)) for m in moves):
        pass
    everything = (np.array(points) for points in product(*map(range, sizes)))
    while best.split is None and (instance := next(everything, None)) is not None:
        offer(instance)
    return best.split, best.perfect or best.split is None
