"""Which positive rows force every consistent hypothesis to cover something."""

from collections.abc import Sequence

import numpy as np

from csp_vs.model.problem import Problem
from csp_vs.runtime import bits
from csp_vs.runtime.budget import check_time
from csp_vs.textbook.find_s import find_s


def conflicting_rows(collapsed: Problem) -> list[int]:
    """A negative row, and a minimal set of positive rows that force a hypothesis to cover it."""
    negative = int(np.argmax(find_s(collapsed).coverage(collapsed.points) & ~collapsed.labels))
    target = [1 << point for point in collapsed.points[negative].tolist()]
    return sorted([negative, *Forcing(collapsed).rows(target)])


class Forcing:
    def __init__(self, problem: Problem) -> None:
        self._language = problem.language
        # A row that shows no value for the first time can always be replaced by earlier ones.
        firsts = [np.unique(column, return_index=True)[1] for column in problem.positives.T]
        useful = np.unique(np.concatenate([[0], *firsts]))
        self._rows = np.flatnonzero(problem.labels)[useful]
        self._points = problem.positives[useful]

    def rows(self, target: Sequence[int], start: Sequence[int] | None = None) -> list[int]:
        """A minimal set of rows that, generalised together with `start`, take in `target`.

        Both give a set of points for each attribute. All the positive rows must be enough.
        """
        start = start or [0] * len(target)
        lowest = np.array([bits.lowest(points) for points in target])
        seed = int(np.argmax((self._points == lowest).sum(axis=1)))

        # Each literal that the seed leaves standing in the target's way needs a row against it.
        against = [np.zeros((len(self._points), 0), np.bool_)]
        for at, attribute in enumerate(self._language):
            check_time()
            held = start[at] | 1 << int(self._points[seed, at])
            if target[at] & ~attribute.closure(held):
                literals = attribute.literals
                standing = np.setdiff1d(literals.containing(held), literals.containing(target[at]))
                loosest = standing[~np.isin(literals.parent[standing], standing)]
                against.append(literals.rejects(loosest, self._points[:, at]))
        open_literals, chosen = np.hstack(against), [seed]
        while open_literals.shape[1]:
            chosen.append(int(np.argmax(open_literals.sum(axis=1))))
            open_literals = open_literals[:, ~open_literals[chosen[-1]]]

        for row in list(chosen):
            others = [other for other in chosen if other != row]
            if self._suffice(others, target, start):
                chosen = others
        return sorted(self._rows[chosen].tolist())

    def _suffice(self, rows: list[int], target: Sequence[int], start: Sequence[int]) -> bool:
        check_time()
        columns = self._points[rows].T.tolist()
        for attribute, column, wanted, held in zip(self._language, columns, target, start):
            held |= sum({1 << point for point in column})
            if not held or wanted & ~attribute.closure(held):
                return False
        return True
