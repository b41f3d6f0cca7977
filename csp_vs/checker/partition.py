"""Splitting all hypotheses into cubes. Any split is sound: a good one only shortens the proof."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.instructions import pointer
from csp_vs.runtime.kernel import Kernel

#: A step of a partition is the number of a literal to split on, or this, which ends a part.
LEAF = -1


class Cube(NamedTuple):
    """The hypotheses that have every literal of `present` and none of `absent`."""

    present: tuple[int, ...] = ()
    absent: tuple[int, ...] = ()


class Part:
    """A cube and the claimed members in it, each as its set of literals.

    All parts of a partition share one array of members, which may fill much of the memory. Each
    holds only the places of its own.
    """

    def __init__(self, cube: Cube, members: Words, places: Ints | None = None) -> None:
        self.cube, self._all = cube, np.ascontiguousarray(members)
        self._places = np.arange(len(members), dtype=np.int32) if places is None else places

    def __reduce__(self) -> tuple[type["Part"], tuple[Cube, Words]]:
        """Only its own members travel to a worker."""
        return Part, (self.cube, self.members)

    @property
    def size(self) -> int:
        return len(self._places)

    @property
    def members(self) -> Words:
        return self._all if self.size == len(self._all) else self.every(1)

    def every(self, step: int) -> Words:
        """The members at every `step`-th place."""
        return self._all.take(self._places[::step], axis=0)

    def halves(self, literal: int) -> tuple["Part", "Part"]:
        """The hypotheses that have the literal, and those that lack it."""
        present, absent = self.cube
        having, lacking = np.empty_like(self._places), np.empty_like(self._places)
        count = _divide.pick(self.size)(self._all, self._places, literal, having, lacking)
        return (
            Part(Cube((*present, literal), absent), self._all, having[:count]),
            Part(Cube(present, (*absent, literal)), self._all, lacking[: self.size - count]),
        )


@Kernel
def _divide(members: Words, places: Ints, literal: int, having: Ints, lacking: Ints) -> int:
    """Gives how many have the literal. Writing each place to both lists avoids a branch."""
    words, width, count = pointer(members), members.shape[1], 0
    for done in range(len(places)):
        having[count] = lacking[done - count] = places[done]
        count += words[int(places[done]) * width + (literal >> 6)] >> (literal & 63) & 1
    return count


def split(whole: Part, choose: Callable[[Part], int]) -> Iterator[tuple[int, Part]]:
    """Each step and its part, depth first, with the half that has the literal first.

    A part is either a leaf or replaced by both its halves, so the leaves cover `whole` whatever
    `choose` answers.
    """
    pending = [whole]
    while pending:
        check_time()
        part = pending.pop()
        step = choose(part)
        yield step, part
        if step != LEAF:
            pending += reversed(part.halves(step))
