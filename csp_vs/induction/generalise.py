"""From a member of a version space up to a member of G."""

import numpy as np

from csp_vs.model.attribute import Attribute
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.runtime.bits import Ints, to_flags


def generalised(hypothesis: Hypothesis, negatives: Ints, most: int) -> Hypothesis:
    """A generalisation of which every further one covers more than `most` negative rows.

    One pass is enough, as loosening one constraint never makes it cheaper to loosen another.
    """
    language, constraints = hypothesis.language, dict(hypothesis.constraints)

    def rejected_by(at: int) -> Ints:
        accepted = to_flags(constraints[at], language[at].size + 1)
        return (~accepted).astype(np.int32)[negatives[:, at]]

    rejections = np.zeros(len(negatives), np.int32)
    for at in constraints:
        rejections += rejected_by(at)
    # Whole constraints go first, because a shorter rule reads better than a wider one.
    for at in list(constraints):
        by_others = rejections - rejected_by(at)
        if np.count_nonzero(by_others == 0) <= most:
            rejections = by_others
            del constraints[at]
    for at in constraints:
        rejections -= rejected_by(at)
        at_stake = np.bincount(negatives[rejections == 0, at], minlength=language[at].size + 1)
        constraints[at] = _loosened(language[at], constraints[at], at_stake, most)
        rejections += rejected_by(at)
    return Hypothesis(language, constraints)


def _loosened(attribute: Attribute, constraint: int, negatives: Ints, most: int) -> int:
    """Each chain of literals is cut as short as it can be. `negatives` counts rows by point."""
    literals, points = attribute.literals, np.arange(attribute.size + 1)
    held = literals.containing(constraint)
    chains = np.split(held, np.flatnonzero(literals.parent[held] < 0)[1:])

    def rejected_by(chain: Ints) -> Ints:
        return np.asarray(literals.rejects(chain[-1:], points).sum(axis=1))

    rejections = sum(map(rejected_by, chains), np.zeros_like(points))
    kept = []
    for chain in chains:
        rejections -= rejected_by(chain)
        at_stake = np.where(rejections == 0, negatives, 0)
        excess = int(at_stake.sum()) - most
        if excess > 0:
            is_enough = literals.rejection_counts(at_stake)[chain] >= excess
            shortened = chain[: int(np.argmax(is_enough)) + 1]
            rejections += rejected_by(shortened)
            kept.append(int(shortened[-1]))
    return literals.intersection(kept)
