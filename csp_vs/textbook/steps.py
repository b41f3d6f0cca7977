"""Candidate elimination as a trace: S0 and G0, and then what each row changed."""

import sys
from collections.abc import Callable, Iterator

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.model.step import Member, Some, Step
from csp_vs.runtime.budget import check_time
from csp_vs.textbook.candidate_elimination import Boundaries
from csp_vs.textbook.conjunctions import Conjunction


def steps(
    problem: Problem, limit: int, write: Callable[[Hypothesis], Member]
) -> Iterator[Step[Member]]:
    """Each list has at most `limit` entries, or all for 0, in the form that `write` gives them."""
    most = limit or sys.maxsize
    boundaries = Boundaries(problem.language, changes_kept=most)
    empty = write(problem.language.empty)
    # Writing a member costs more than finding it, so each is written once while it stays on show.
    written: dict[Conjunction, Member] = {}

    def member(g: Conjunction) -> Member:
        check_time()
        if g not in written:
            written[g] = write(boundaries.literals.hypothesis(g))
        return written[g]

    step = Step(0, [empty], Some([member(())], 1))
    yield step
    for row, (instance, positive) in enumerate(zip(problem.points, problem.labels), 1):
        check_time()
        before, old_S, had_conjunctions = step, boundaries.S, bool(boundaries.conjunctions)
        boundaries.update(instance, positive)
        changes, shown = boundaries.changes, boundaries.conjunctions[:most]

        S = before.S if old_S == boundaries.S else list(map(write, boundaries.S))
        # With no conjunction left, G equals S: it is ∅ alone, or the space has collapsed.
        G = Some(list(map(member, shown)) or S, boundaries.size_of_G)
        removed = Some(list(map(member, changes.removed)), changes.removed_count)
        pairs = [(member(g), member(h)) for g, h in changes.specialised]
        specialised = Some(pairs, changes.specialised_count)
        if not S:
            removed = before.G
        elif had_conjunctions and not shown:
            specialised = Some([(g, empty) for g in removed.first], removed.total)
            removed = Some([], 0)

        generalised = list(zip(before.S, S)) if old_S != boundaries.S else []
        step = Step(row, S, G, generalised, [] if S else before.S, specialised, removed)
        yield step
        written = {g: written[g] for g in shown}
