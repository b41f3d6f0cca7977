"""The search for a smallest cover of one class's positive rows by members of G.

It starts from a greedy cover. Then G is listed, whole or else by rising size, and MaxSAT chooses
among the members that no other dominates.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

import numpy as np

from csp_vs.errors import TooLarge, Undecided
from csp_vs.induction.coverage import Coverage
from csp_vs.induction.greedy import GAbove, greedy_cover
from csp_vs.learner.tolerant import TolerantG
from csp_vs.learner.vertices import Vertices
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.oracle.cover import cheapest_cover
from csp_vs.runtime import bits
from csp_vs.runtime.budget import budget, check_time, seconds_left, timed

Measure = Literal["rules", "constraints"]

#: A G of no more members is listed at once, and a larger one by rising size.
_LISTED_AT_ONCE = 100_000
#: The members held may take this much memory, each with a bit for every positive row besides.
_POOL_BYTES, _BYTES_A_MEMBER = 1_000_000_000, 600
_MAXSAT_SHARE = 1 / 3


class Member(NamedTuple):
    hypothesis: Hypothesis
    #: The positive rows that it covers, as the bits of an integer.
    rows: int
    cost: int

    @property
    def size(self) -> int:
        return len(self.hypothesis.constraints)


def _cost(members: Iterable[Member]) -> int:
    return sum(member.cost for member in members)


class CoverSearch:
    """`best` is at all times a cover, so the search can stop anywhere."""

    def __init__(self, problem: Problem, measure: Measure) -> None:
        self._problem, self._measure = problem, measure
        self._coverage = Coverage(problem.positives)
        self._pool = list(map(self._member, greedy_cover(problem)))
        self._coverable = 0
        for member in self._pool:
            self._coverable |= member.rows
        self.best = self._greedy_choice(self._pool)
        self.is_proved = _cost(self.best) <= 1
        #: The pool holds, or dominates, every member of G with at most so many constraints.
        self._listed = 0

    def _member(self, hypothesis: Hypothesis) -> Member:
        cost = 1 if self._measure == "rules" else len(hypothesis.constraints)
        return Member(hypothesis, self._coverage(hypothesis), cost)

    def minimise(self) -> None:
        G, widest = TolerantG(self._problem), len(self._problem.language)
        is_small = not G.exceeds(_LISTED_AT_ONCE)
        while not self.is_proved:
            size = widest if is_small else min(widest, self._listed + 1)
            self._pool = _undominated([*self._pool, *self._shortest(G.at_most(size))])
            self.best = min(self.best, self._greedy_choice(self._pool), key=_cost)
            self._listed = size
            # Longer members may give a better cover sooner than MaxSAT can, so some time is kept.
            share = 1 if size == widest else _MAXSAT_SHARE
            with suppress(Undecided), budget(max(0, share * seconds_left())):
                self.best = min(self._cheapest_choice(), self.best, key=_cost)
                self.is_proved = size == widest or self._longer_rules_cannot_help()
            if size == widest:
                return

    def _shortest(self, members: Iterable[Hypothesis]) -> Iterable[Member]:
        """For each set of rows, the shortest member that covers just those."""
        by_rows: dict[int, Member] = {}
        for member in map(self._member, timed(members)):
            if member.size < by_rows.setdefault(member.rows, member).size:
                by_rows[member.rows] = member
            if len(by_rows) * (_BYTES_A_MEMBER + len(self._problem.positives) // 8) > _POOL_BYTES:
                raise TooLarge("too many members of G to choose among")
        return by_rows.values()

    def _greedy_choice(self, pool: list[Member]) -> list[Member]:
        """Most new rows for the cost first. Then any that later ones made needless are dropped."""
        chosen, left = [], self._coverable
        while left:
            check_time()
            gains = [(member.rows & left).bit_count() / max(1, member.cost) for member in pool]
            chosen.append(pool[gains.index(max(gains))])
            left &= ~chosen[-1].rows
        times = sum(self._flags(member).astype(np.int64) for member in chosen)
        kept = []
        for member in reversed(chosen):
            if np.all(times > self._flags(member), where=self._flags(member)):
                times -= self._flags(member)
            else:
                kept.append(member)
        return kept

    def _flags(self, member: Member) -> bits.Bools:
        return bits.to_flags(member.rows, len(self._problem.positives))

    def _cheapest_choice(self) -> list[Member]:
        by_row = np.unique(bits.pack(np.array(list(map(self._flags, self._pool))).T), axis=0)
        # A row whose members include all those of another is covered whenever that one is.
        needed: list[int] = []
        for members in timed(sorted(filter(None, bits.to_masks(by_row)), key=int.bit_count)):
            if not any(other & members == other for other in needed):
                needed.append(members)
        choices = [np.flatnonzero(bits.to_flags(x, len(self._pool))).tolist() for x in needed]
        chosen = cheapest_cover(choices, [member.cost for member in self._pool])
        return [self._pool[number] for number in chosen]

    def _longer_rules_cannot_help(self) -> bool:
        """Whether `best` is proved least, though members past the size listed are not known.

        If a cheaper cover has room for only one such member, that one must cover all that the
        others leave. Whether any can is a question for an ordinary version space.
        """
        least_cost = 1 if self._measure == "rules" else self._listed + 1
        room = _cost(self.best) - 1
        if room >= 2 * least_cost:
            return False
        for others, left in self._partial_covers(room - least_cost, 0, self._coverable):
            last = self._shortest_covering(left, _cost(self.best) - 1 - _cost(others))
            if last is not None:
                self.best = [*others, last]
        return True

    def _partial_covers(
        self, room: int, start: int, left: int
    ) -> Iterator[tuple[list[Member], int]]:
        """Each choice from the pool that costs at most `room`, and the rows that it leaves."""
        check_time()
        if room >= 0:
            yield [], left
        if room <= 0:
            return
        for at, member in enumerate(self._pool[start:], start):
            if member.cost <= room and member.rows & left:
                rest = self._partial_covers(room - member.cost, at + 1, left & ~member.rows)
                yield from (([member, *others], rows) for others, rows in rest)

    def _shortest_covering(self, rows: int, most_cost: int) -> Member | None:
        """The shortest member of G that covers all these rows, if one costs no more than this."""
        problem = self._problem
        wanted = problem.positives[bits.to_flags(rows, len(problem.positives))]
        every = Vertices.of(problem.language, range(len(problem.language)))
        G = GAbove(problem, every.select(every.rows_rejected(problem.language, wanted) == 0))
        most_size = len(problem.language) if self._measure == "rules" else most_cost
        if most_cost < 1 or not G.at_most(most_size).exceeds(0):
            return None
        return next(self._member(h) for size in range(most_size + 1) for h in G.at_most(size))


def _undominated(members: list[Member]) -> list[Member]:
    """Drops each member whose rows another covers at no more cost."""
    ordered = sorted(members, key=lambda x: (x.cost, -x.rows.bit_count(), x.size))
    kept: list[Member] = []
    # For each row, the members kept that cover it, as the bits of an integer.
    covering: dict[int, int] = {}
    for member in timed(ordered):
        dominating = (1 << len(kept)) - 1
        # A row that one of them misses rules out all the others that miss it.
        while dominating and (missed := member.rows & ~kept[bits.lowest(dominating)].rows):
            dominating &= covering.get(bits.lowest(missed), 0)
        if not dominating:
            flags = bits.to_flags(member.rows, member.rows.bit_length())
            for row in np.flatnonzero(flags).tolist():
                covering[row] = covering.get(row, 0) | 1 << len(kept)
            kept.append(member)
    return kept
