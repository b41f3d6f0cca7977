"""Candidate elimination, row by row (Mitchell, Machine Learning, table 2.5).

The letters are the book's: d is a training example, s a member of S and g a member of G.
"""

from collections.abc import Iterator
from itertools import filterfalse

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem, require_problem
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.limits import require_at_most
from csp_vs.textbook.changes import Changes
from csp_vs.textbook.conjunctions import Conjunction, LiteralIndex
from csp_vs.textbook.maximality import CriticalRows

#: G is held whole, and this many members take a few hundred megabytes.
MAX_MEMBERS = 2_000_000


class Boundaries:
    """S and G, held explicitly. For conjunctions S never has more than one member."""

    def __init__(self, language: Language, changes_kept: int = 0) -> None:
        self.literals = LiteralIndex(language)
        self._critical_rows = CriticalRows(self.literals)
        # S starts as ∅, which covers nothing, and G as ⟨?, …, ?⟩, which has no literals.
        self.S: list[Hypothesis] = [language.empty]
        self._G: list[Conjunction] = [()]
        #: What the last row did to G, for a trace.
        self.changes, self._changes_kept = Changes(changes_kept), changes_kept

    def update(self, instance: Ints, positive: bool) -> None:
        self.changes = Changes(self._changes_kept)
        if not self.S:
            return  # A space that has collapsed stays so.
        if positive:
            self._learn_positive(instance)
        else:
            self._learn_negative(instance)

    def _learn_positive(self, d: Ints) -> None:
        # Remove from G any hypothesis inconsistent with d.
        rejecting = self.literals.rejecting(d)
        G = [g for g in self._G if rejecting.isdisjoint(g)]
        self.changes.note_removed(filterfalse(rejecting.isdisjoint, self._G), len(self._G) - len(G))
        self._G = G

        # Replace each s by its minimal generalisations h that are consistent with d, such that
        # some member of G is more general than h. Any that is left is, as it covers s and d.
        if self._G:
            self.S = [h for s in self.S for h in minimal_generalisations(s, d)]
        else:
            self.S = []

    def _learn_negative(self, d: Ints) -> None:
        # Remove from S any hypothesis inconsistent with d.
        self.S = [s for s in self.S if not s.accepts(d)]
        if not self.S:
            self._G = []
            return

        # Replace each g that is not consistent with d by its minimal specialisations h that
        # are, such that some member of S is more specific than h.
        (s,) = self.S
        rejecting = self.literals.rejecting(d)
        additions = [x for x in self.literals.loosest(rejecting) if self.literals.covers(x, s)]
        self._critical_rows.add_negative(rejecting)
        G: list[Conjunction] = []
        for g in self._G:
            if not rejecting.isdisjoint(g):
                G.append(g)
                continue
            check_time()
            specialisations = minimal_specialisations(g, additions, self.literals)
            # Remove from G any hypothesis that is less general than another in G.
            maximal = self._critical_rows.maximal(g, specialisations)
            self.changes.note_replaced(g, maximal)
            G += maximal
            if len(G) > MAX_MEMBERS:
                break
        require_at_most(len(G), MAX_MEMBERS, "members of G to hold row by row")
        self._G = G

    @property
    def conjunctions(self) -> list[Conjunction]:
        """G as it is held, which is without ∅."""
        return self._G

    @property
    def size_of_G(self) -> int:
        return len(self._G) if self._G else len(self.S)

    @property
    def G(self) -> Iterator[Hypothesis]:
        """When no conjunction is left, G equals S: it is ∅ alone, or the space has collapsed."""
        return map(self.literals.hypothesis, self._G) if self._G else iter(self.S)


def minimal_generalisations(s: Hypothesis, d: Ints) -> list[Hypothesis]:
    """A conjunction has just one: each constraint is loosened only as far as d needs."""
    return [s.joined(d)]


def minimal_specialisations(
    g: Conjunction, additions: list[int], literals: LiteralIndex
) -> Iterator[Conjunction]:
    """g with one literal more, for each of the loosest literals that reject d.

    If d is Rainy and Cold, ⟨?, ?⟩ gives ⟨Sunny, ?⟩, ⟨Cloudy, ?⟩ and ⟨?, Warm⟩.
    """
    attribute = literals.attribute
    constrained = {attribute[literal] for literal in g}
    for addition in additions:
        if attribute[addition] not in constrained:
            yield (*g, addition)
        elif (h := literals.tightened(g, addition)) is not None:
            yield h


def candidate_elimination(problem: Problem) -> Iterator[Boundaries]:
    """The boundaries after each row. The same object is updated, so read it as it comes."""
    # The rows have a generator of their own so that a bad argument is refused at the call.
    require_problem(problem)
    problem.require_plain("row-by-row candidate elimination")
    return _row_by_row(problem)


def _row_by_row(problem: Problem) -> Iterator[Boundaries]:
    boundaries = Boundaries(problem.language)
    for instance, positive in zip(problem.points, problem.labels):
        check_time()
        boundaries.update(instance, positive)
        yield boundaries
