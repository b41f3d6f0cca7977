"""Steps up and down the more-general-than order."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache

import numpy as np

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import present_points
from csp_vs.runtime.bits import Ints


def steps_down(S: Hypothesis) -> Callable[[Hypothesis], Iterator[Hypothesis]]:
    """A function from a hypothesis to those just below it that are still at or above `S`."""
    language = S.language

    @cache
    def tighter(at: int, constraint: int) -> list[int]:
        literals = language[at].literals
        has = np.zeros(len(literals) + 1, np.bool_)
        has[literals.containing(constraint)] = has[-1] = True
        allowed = literals.containing(S.constraint(at))
        next_literals = allowed[~has[allowed] & has[literals.parent[allowed]]].tolist()
        return [c for index in next_literals if (c := constraint & literals.constraint(index))]

    def below(hypothesis: Hypothesis) -> Iterator[Hypothesis]:
        if hypothesis.is_empty:
            return
        is_lowest = True
        for at in range(len(language)) if S.is_empty else S.constraints:
            for constraint in tighter(at, hypothesis.constraint(at)):
                is_lowest = False
                yield Hypothesis(language, hypothesis.constraints | {at: constraint})
        if is_lowest and S.is_empty:
            yield S

    return below


def between(S: Hypothesis, G: Iterable[Hypothesis]) -> Iterator[Hypothesis]:
    """Each hypothesis at or above `S` and at or below one of `G`, once."""
    below, seen = steps_down(S), set()
    for general in G:
        pending = [general] if general >= S else []
        while pending:
            hypothesis = pending.pop()
            key = (hypothesis.is_empty, *hypothesis.constraints.items())
            if key not in seen:
                seen.add(key)
                yield hypothesis
                pending += below(hypothesis)


def loosened(hypothesis: Hypothesis, negatives: Ints) -> Hypothesis:
    """A maximal generalisation of a non-empty hypothesis that, like it, covers no negative."""
    language = hypothesis.language
    chains = []
    rejections = np.zeros(len(negatives), np.int64)
    for at, constraint in hypothesis.constraints.items():
        literals = language[at].literals
        own = literals.containing(constraint)
        for chain in np.split(own, np.flatnonzero(literals.parent[own] < 0)[1:]):
            chains.append((at, chain))
            rejections += literals.rejects(chain[-1:], negatives[:, at])[:, 0]
    atoms = []
    for at, chain in chains:
        literals, column = language[at].literals, negatives[:, at]
        rejections -= literals.rejects(chain[-1:], column)[:, 0]
        blocking = present_points(column[rejections == 0], language[at])
        if blocking.any():
            enough = chain[literals.rejection_counts(blocking)[chain] == blocking.sum()]
            rejections += literals.rejects(enough[:1], column)[:, 0]
            atoms.append((at, literals.constraint(enough[0])))
    return Hypothesis.of_atoms(language, atoms)
