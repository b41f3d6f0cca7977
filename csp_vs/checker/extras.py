"""What a JSON claim says besides S and G, such as `G_size` and `status`."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping

from csp_vs.checker.flaws import Misstatement
from csp_vs.model.claim import SETS_OF_G, Stated
from csp_vs.model.problem import Problem
from csp_vs.text.messages import digits


def misstatements(
    claim: Stated, problem: Problem, facts: Mapping[str, Callable[[], object]]
) -> Iterator[Misstatement]:
    """`facts` works out the true value of each key that depends on the hypothesis language."""
    known: dict[str, Callable[[], object]] = {
        "rows": lambda: len(problem),
        "attributes": lambda: problem.language.names,
        "missing_cells": lambda: int(problem.missing_counts.sum()),
        "min_positives": lambda: problem.thresholds.min_positives,
        "max_negatives": lambda: problem.thresholds.max_negatives,
        "hitting_sets": lambda: SETS_OF_G,
        **facts,
    }
    for key, stated in claim.extras.items():
        if key in known and key not in claim.unchecked:
            true = _comparable(known[key]())
            if _comparable(stated) != true:
                yield Misstatement(key, stated, true)


def _comparable(value: object) -> object:
    """JSON's numbers are read as text, and large counts are written as text."""
    return digits(value) if type(value) is int else value


def first_collapse(problem: Problem, is_collapsed: Callable[[Problem], bool]) -> int | None:
    """The fewest leading rows that no hypothesis fits. More rows never undo a collapse."""
    counts = range(len(problem) + 1)
    first = bisect_left(counts, True, key=lambda rows: is_collapsed(problem.select(slice(rows))))
    return first if first <= len(problem) else None
