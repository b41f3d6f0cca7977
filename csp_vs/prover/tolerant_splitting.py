"""Choosing the splits of a tolerant proof. A poor choice costs time, and never soundness.

A solver is slow at counting, so a cube is split until it has little left to count. Most then end
with the empty clause.
"""

from csp_vs.checker.partition import LEAF, Cube, Part
from csp_vs.checker.tolerant_formula import MissingFromBoundary, MissingFromTolerantS, Narrowed
from csp_vs.prover.splitting import Splitter

#: A row that goes through a counter costs as much as this many that are plain clauses.
_COUNTED_ROW = 100


class TolerantSplitter(Splitter):
    """Splits until a formula costs about as much as one of `size` plain rows or members."""

    def __init__(self, encoding: MissingFromBoundary, size: int, depth: float) -> None:
        """A cube with `depth` present literals is not split, whatever it costs."""
        self._encoding, self._coverage = encoding, encoding.coverage
        self._size, self._depth = size, depth
        #: For a cube that lacks the literals split on so far, those that are still to come.
        self._planned: dict[Cube, list[int]] = {}

    def __call__(self, part: Part) -> int:
        cube = part.cube
        plan = self._planned.pop(cube, None) or self._plan(cube)
        if not plan:
            return LEAF
        literal = plan.pop()
        self._planned[Cube(cube.present, (*cube.absent, literal))] = plan
        return literal

    def _plan(self, cube: Cube) -> list[int]:
        """Literals of which any model must have one, with the rarest last."""
        narrowed = self._encoding.narrow(cube) if len(cube.present) < self._depth else None
        if narrowed is None or not narrowed.free or self._is_cheap(narrowed):
            return []
        choices = [narrowed.free]
        if narrowed.negatives.bit_count() > self._coverage.max_negatives:
            choices.append(self._against_negatives(narrowed))
        if isinstance(self._encoding, MissingFromTolerantS):
            choices.append(self._outside_a_member(narrowed))
        fewest = min(choices, key=len)
        needed = set(fewest or narrowed.free)
        # A cube that lacks a literal lacks all tighter ones too.
        loosest = [x for x in sorted(needed) if self._coverage.parent[x] not in needed]
        # The half that has a rare literal is small, and every later half is rid of it.
        return _widest_first(loosest, narrowed.positives, self._coverage.positives.lacking)

    def _is_cheap(self, narrowed: Narrowed) -> bool:
        coverage = self._coverage
        positives, negatives = narrowed.positives.bit_count(), narrowed.negatives.bit_count()
        cost = positives * (_COUNTED_ROW if coverage.min_positives > 1 else 1)
        cost += negatives * (_COUNTED_ROW if coverage.max_negatives > 0 else 1)
        if cost > self._size:
            return False
        return cost + self._encoding.relevant(narrowed).bit_count() <= self._size

    def _against_negatives(self, narrowed: Narrowed) -> list[int]:
        """What is left of the free literals, after many that together leave too many negatives."""
        accepted, covered = self._coverage.negatives.lacking, narrowed.negatives
        left = []
        for x in _widest_first(narrowed.free, covered, accepted):
            if (covered & accepted[x]).bit_count() > self._coverage.max_negatives:
                covered &= accepted[x]
            else:
                left.append(x)
        return left

    def _outside_a_member(self, narrowed: Narrowed) -> list[int]:
        """The free literals that one claimed member of S lacks, for one that lacks few."""
        having, members = self._encoding.claimed.lacking, self._encoding.relevant(narrowed)
        accepted, left = self._coverage.positives.lacking, []
        for x in _widest_first(narrowed.free, narrowed.positives, accepted):
            if members & having[x]:
                members &= having[x]
            else:
                left.append(x)
        return left


def _widest_first(literals: list[int], rows: int, accepted: list[int]) -> list[int]:
    """The literals, by how many of the rows each accepts. Sets of rows are bits of an integer."""
    return sorted(literals, key=lambda x: -(rows & accepted[x]).bit_count())
