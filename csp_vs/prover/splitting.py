"""Choosing the splits of a proof of G. A poor choice costs time, and never soundness."""

import numpy as np

from csp_vs.checker.matrix import RejectionMatrix
from csp_vs.checker.partition import LEAF, Cube, Part
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Words

#: Each part pays for a formula of its own, and the solver slows as a part grows. This many members
#: balances the two.
SMALL_PART = 1500
#: A part of that size is not split if its branches would have fewer members than this each, since
#: they would not repay their formulas.
_MEMBERS_PER_BRANCH = 60
#: The rarest literal need only be found roughly, so it is sought among about this many members.
_SAMPLE = 512


class ShortestRowSplitter:
    """Splits one part, whose members are all consistent, into parts of about `size` members.

    Some literal must reject each row, so splitting on those of the shortest row soon ends.
    """

    def __init__(self, matrix: RejectionMatrix, size: int) -> None:
        self._matrix, self._size = matrix, size
        #: The rows left unrejected at each level of the path to the latest part, by the number
        #: of present literals there. Parts come depth first, so a part's ancestors are all here.
        self._unrejected: dict[int, Words] = {}

    def __call__(self, part: Part) -> int:
        if len(part.members) <= self._size:
            return LEAF
        matrix, rows = self._matrix, self._unrejected_in(part.cube)
        allowed = np.ones(matrix.literal_count, np.bool_)
        for literal in part.cube.absent:
            allowed[literal : matrix.subtree_end[literal]] = False
        shortest = np.argmin(bits.sizes(rows & bits.pack(allowed[None])))
        options = np.flatnonzero(matrix.loosest(rows[shortest][None])[0] & allowed)
        if len(part.members) * SMALL_PART <= self._size * _MEMBERS_PER_BRANCH * len(options):
            return LEAF
        stride = len(part.members) // _SAMPLE + 1
        sample = bits.unpack(part.members[::stride], matrix.literal_count)
        return int(options[np.argmin(sample[:, options].sum(axis=0))])

    def _unrejected_in(self, cube: Cube) -> Words:
        level = len(cube.present)
        if level - 1 in self._unrejected:
            above = self._unrejected[level - 1]
            rows = above[~bits.column(above, cube.present[-1])]
        else:
            mask = sum(1 << literal for literal in cube.present)
            present = bits.from_masks([mask], self._matrix.literal_count)
            rows = self._matrix.rows[~(self._matrix.rows & present).any(axis=1)]
        self._unrejected[level] = rows
        return rows
