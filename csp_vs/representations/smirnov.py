"""Instance-based boundary sets (E. N. Smirnov, Conjunctive and Disjunctive Version Spaces with
Instance-Based Boundary Sets, PhD thesis, Maastricht University, 2001).

Each positive p has the boundary S({p}, I⁻): the most specific hypotheses that cover p and no
negative. Each negative n has G(I⁺, {n}): the most general that cover every positive and not n.
A member of the space lies above a member of each of the former, and below one of each of the
latter. The sets grow with the rows and the literals, however large G is.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from operator import and_

from csp_vs.learner.literal_sets import LiteralSets
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import label_of
from csp_vs.model.language import Language
from csp_vs.representations.boundaries import BoundarySets
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time, timed


@dataclass
class _Positive:
    instance: Ints
    rejecting: int
    #: S({p}, I⁻). For conjunctions it has one member, a set of literals, or else none.
    S: list[int]


@dataclass
class _Negative:
    instance: Ints
    rejecting: int
    #: G(I⁺, {n}). For conjunctions each member is a single literal, so this is a set of them.
    #: If it is empty while there is no positive, it stands for {∅}.
    G: int


class InstanceBasedBoundarySets:
    unit = "members of the rows' sets"

    def __init__(self, language: Language) -> None:
        self._language, self._literals = language, LiteralSets(language)
        self._positives: list[_Positive] = []
        self._negatives: list[_Negative] = []
        self._merged: BoundarySets | None = None

    def add(self, instance: Ints, positive: bool) -> None:
        """The instance gets a set of its own, and prunes each set of the other class."""
        rejecting, self._merged = self._literals.rejecting(instance), None
        if positive:
            for n in self._negatives:
                n.G &= ~rejecting
            self._positives.append(_Positive(instance, rejecting, self._S_of(rejecting)))
        else:
            for p in self._positives:
                p.S = [s for s in p.S if s & rejecting]
            self._negatives.append(_Negative(instance, rejecting, self._G_of(rejecting)))

    def _S_of(self, rejecting: int) -> list[int]:
        s = self._literals.all & ~rejecting
        return [s] if all(s & n.rejecting for n in self._negatives) else []

    def _G_of(self, rejecting: int) -> int:
        G = self._literals.loosest(rejecting)
        for p in self._positives:
            G &= ~p.rejecting
        return G

    def collapsed(self) -> bool:
        """One member from each negative's set makes a consistent conjunction, if each has one."""
        return bool(self._positives) and not all(n.G for n in self._negatives)

    def converged(self) -> bool:
        if self.collapsed():
            return False
        if not self._positives:
            # Whether anything but ∅ fits is then as hard as satisfiability.
            return self._boundaries().converged()
        # A literal of S cannot be loosened exactly when it is the whole set of some negative.
        needed = {n.G for n in self._negatives if n.G.bit_count() == 1}
        return not self._literals.tightest(self._least_generalisation()) & ~sum(needed)

    def contains(self, hypothesis: Hypothesis) -> bool:
        check_time()
        if hypothesis.is_empty:
            return not self._positives
        h = self._literals.containing(hypothesis)
        is_above = all(any(not h & ~s for s in p.S) for p in self._positives)
        return is_above and all(h & n.G for n in self._negatives)

    def classify(self, instance: Ints) -> str:
        """Whether the space would survive the instance as a positive, and as a negative."""
        check_time()
        rejecting = self._literals.rejecting(instance)
        some_accept = all(n.G & ~rejecting for n in self._negatives)
        some_reject = not self._positives or bool(self._G_of(rejecting))
        return label_of(some_accept, some_reject and not self.collapsed())

    def count(self) -> int:
        return self._boundaries().count()

    def S(self) -> Iterable[Hypothesis]:
        if not self._positives:
            return [self._language.empty]
        return [] if self.collapsed() else [self._literals.hypothesis(self._least_generalisation())]

    def _least_generalisation(self) -> int:
        return reduce(and_, (s for p in self._positives for s in p.S))

    def G(self) -> Iterable[Hypothesis]:
        return self._boundaries().G()

    def _boundaries(self) -> BoundarySets:
        """Mitchell's S and G, made only to list or count, by merging the sets, smallest first.

        Once it has seen every positive, candidate elimination does just that: for a negative n,
        it conjoins the members of G with those of G(I⁺, {n}).
        """
        if self._merged is None:
            merged = BoundarySets(self._language)
            for p in timed(self._positives):
                merged.add(p.instance, True)
            for n in timed(sorted(self._negatives, key=lambda n: n.G.bit_count())):
                merged.add(n.instance, False)
            self._merged = merged
        return self._merged

    def stored_size(self) -> int:
        specific = sum(len(p.S) for p in self._positives)
        return specific + sum(n.G.bit_count() for n in self._negatives)


REPRESENTATION = InstanceBasedBoundarySets
