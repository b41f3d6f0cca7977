"""For a small space: the solver's list of every member must be what lies between S and G."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import product
from operator import and_

from csp_vs.checker.flaws import Flaw
from csp_vs.model.claim import Claim
from csp_vs.model.hypothesis import Hypothesis


def claimed_G(claim: Claim) -> list[Hypothesis]:
    listed = (reduce(and_, parts) for parts in product(*claim.factors))
    return [*listed, *[claim.language.empty] * claim.empties]


def differences(
    claimed: set[Hypothesis], found: Iterable[Hypothesis]
) -> Iterator[Flaw[Hypothesis]]:
    """Each member that only the solver found, and then each that only the claim has."""
    unseen = set(claimed)
    for member in found:
        if member not in claimed:
            yield Flaw("missing", "G", member)
        unseen.discard(member)
    for member in unseen:
        yield Flaw("wrong", "G", member)
