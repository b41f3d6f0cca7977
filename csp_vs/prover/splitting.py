"""Choosing the splits of a proof of G. A poor choice costs time, and never soundness."""

import numpy as np

from csp_vs.checker.fast_formula import residue_within
from csp_vs.checker.goals import MissingFromG
from csp_vs.checker.partition import LEAF, Cube, Part
from csp_vs.runtime import bits

#: Each part pays for a formula of its own, and the solver slows as a part grows. This many members
#: balances the two.
SMALL_PART = 1000
#: The rarest literal need only be found roughly, so it is sought among about this many members.
_SAMPLE = 512
#: From this many literals in a row, a part for each is quicker than one formula that counts them.
_LONG_ROW = 32


class Splitter:
    """Chooses the steps of one partition. This one never splits."""

    def __call__(self, part: Part) -> int:
        return LEAF

    def insist(self, part: Part) -> int:
        """The step for a leaf that has proved too hard for the solver."""
        return LEAF


class ShortestRowSplitter(Splitter):
    """Splits until parts have at most `size` members.

    Some literal must reject each row, so splitting on those of the shortest row soon ends.
    """

    def __init__(self, encoding: MissingFromG, size: int) -> None:
        self._encoding, self._size = encoding, size
        #: For a cube that lacks the literals split on so far: those that are still to come, and
        #: whether to go on however small the part is.
        self._planned: dict[Cube, tuple[list[int], bool]] = {}

    def __call__(self, part: Part) -> int:
        plan, is_hard = self._planned.pop(part.cube, ([], False))
        if part.size <= self._size and not is_hard:
            return LEAF
        return self._follow(plan or self._plan(part), part.cube, is_hard)

    def insist(self, part: Part) -> int:
        return self._follow(self._plan(part), part.cube, is_hard=True)

    def _follow(self, plan: list[int], cube: Cube, is_hard: bool) -> int:
        if not plan:
            return LEAF
        literal = plan.pop()
        if plan:
            self._planned[Cube(cube.present, (*cube.absent, literal))] = plan, is_hard
        return literal

    def _plan(self, part: Part) -> list[int]:
        """The literals of the shortest row, with the rarest last."""
        matrix, sample = self._encoding.matrix, part.every(part.size // _SAMPLE + 1)
        residue = residue_within(matrix, Part(part.cube, sample), self._encoding.max_literals)
        rows = residue.rows[: residue.starts[1]]
        if not len(rows):
            return []
        shortest = rows[np.argmin(bits.sizes(rows))]
        options = np.flatnonzero(matrix.loosest(shortest[None])[0])
        # The half that has a rare literal is small, and every later half is rid of it.
        counts = bits.unpack(sample, matrix.literal_count)[:, options].sum(axis=0)
        plan: list[int] = options[np.argsort(-counts, kind="stable")].tolist()
        return plan


class LastPairSplitter(ShortestRowSplitter):
    """Also splits a wide part in which the cap allows two more literals, however few its members.

    The solver would try the pairs one by one, each through a counter. With only one more literal
    allowed, the formula needs no counter.
    """

    def __call__(self, part: Part) -> int:
        is_last_pair = self._encoding.max_literals == len(part.cube.present) + 2
        if is_last_pair and part.cube not in self._planned:
            plan = [] if self._encoding.matrix.shares_attributes else self._plan(part)
            self._planned[part.cube] = plan, len(plan) >= _LONG_ROW
        return super().__call__(part)
