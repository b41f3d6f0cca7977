"""Splitting all hypotheses into cubes. Any split is sound: a good one only shortens the proof."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from csp_vs.runtime import bits
from csp_vs.runtime.bits import Words
from csp_vs.runtime.budget import check_time

#: A step of a partition is the number of a literal to split on, or this, which ends a part.
LEAF = -1


class Cube(NamedTuple):
    """The hypotheses that have every literal of `present` and none of `absent`."""

    present: tuple[int, ...] = ()
    absent: tuple[int, ...] = ()


class Part(NamedTuple):
    """A cube and the claimed members in it, each as its set of literals."""

    cube: Cube
    members: Words

    def halves(self, literal: int) -> tuple["Part", "Part"]:
        """The hypotheses that have the literal, and those that lack it."""
        present, absent = self.cube
        has = bits.column(self.members, literal)
        return (
            Part(Cube((*present, literal), absent), self.members.compress(has, axis=0)),
            Part(Cube(present, (*absent, literal)), self.members.compress(~has, axis=0)),
        )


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
