"""Splitting a proof into cubes. Any split is sound: a good one only makes the proof short."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from csp_vs.checker.table import Table
from csp_vs.errors import BadCertificate
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Words
from csp_vs.runtime.budget import check_time

_SAMPLE = 512
#: A part is solved whole below this size, or if its halves would be too small to repay a formula.
SMALL_PART = 1500
_MEMBERS_PER_BRANCH = 60


class Cube(NamedTuple):
    """The hypotheses that have every literal of `present` and none of `absent`."""

    present: tuple[int, ...] = ()
    absent: tuple[int, ...] = ()

    def halves(self, literal: int) -> tuple["Cube", "Cube"]:
        with_it = Cube((*self.present, literal), self.absent)
        return with_it, Cube(self.present, (*self.absent, literal))


class Part(NamedTuple):
    """A cube and the claimed members in it."""

    cube: Cube
    members: Words

    def halves(self, literal: int) -> tuple["Part", "Part"]:
        has = bits.column(self.members, literal)
        with_it, without = self.cube.halves(literal)
        return (
            Part(with_it, self.members.compress(has, axis=0)),
            Part(without, self.members.compress(~has, axis=0)),
        )


#: A partition, read depth first: a literal splits the current cube, and the half that has it
#: comes first. LEAF ends a cube.
LEAF = -1


def split(table: Table, whole: Part, most: int) -> Iterator[tuple[int, Part]]:
    """Each step of a partition into parts of about `most` members, all of them consistent.

    Some literal must reject each row, so splitting on those of the shortest row soon ends.
    """
    present = bits.from_masks([sum(1 << x for x in whole.cube.present)], len(table))
    pending = [(whole, table.rows[~(table.rows & present).any(axis=1)])]
    while pending:
        check_time()
        part, rows = pending.pop()
        literal = _choose(table, part, rows, most) if len(part.members) > most else LEAF
        yield literal, part
        if literal != LEAF:
            with_it, without = part.halves(literal)
            pending += [(without, rows), (with_it, rows[~bits.column(rows, literal)])]


def _choose(table: Table, part: Part, rows: Words, most: int) -> int:
    allowed = np.ones(len(table), np.bool_)
    for literal in part.cube.absent:
        allowed[literal : table.subtree_end[literal]] = False
    shortest = np.argmin(bits.sizes(rows & bits.pack(allowed[None])))
    options = np.flatnonzero(table.loosest(rows[shortest][None])[0] & allowed)
    if len(part.members) * SMALL_PART <= most * _MEMBERS_PER_BRANCH * len(options):
        return LEAF
    sample = bits.unpack(part.members[:: len(part.members) // _SAMPLE + 1], len(table))
    return int(options[np.argmin(sample[:, options].sum(axis=0))])


def replay(whole: Part, steps: Iterable[int], literals: int) -> Iterator[Part]:
    """The parts of a recorded partition. Its steps must cover `whole`."""
    pending = [whole]
    for step in steps:
        if not pending or type(step) is not int or not LEAF <= step < literals:
            raise BadCertificate("the partition has a step that splits nothing")
        part = pending.pop()
        if step == LEAF:
            yield part
        elif step in part.cube.present + part.cube.absent:
            raise BadCertificate("the partition splits twice on one literal")
        else:
            pending += reversed(part.halves(step))
    if pending:
        raise BadCertificate("the parts do not cover every hypothesis")
