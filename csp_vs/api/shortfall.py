"""The members that a claim lacks, found by comparing it with the learner's lists.

This can only refute. The checker confirms each witness by itself, so a wrong learner can spoil
the count, and never the verdict.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from csp_vs.api.own_claim import learned_boundaries
from csp_vs.checker.flaws import Boundary
from csp_vs.checker.tolerant_inspection import AnyInspection
from csp_vs.errors import TooLarge, Undecided
from csp_vs.learner.boundary import StreamedBoundary
from csp_vs.model.packed import Packed
from csp_vs.prover.products import Family, Product
from csp_vs.render.verdict import MOST_FAULTS, Fault, Lacking
from csp_vs.runtime import bits

#: To count what is missing, the learner lists up to this many words more than the claim has.
_SPARE_WORDS = 1 << 22


class Shortfall(NamedTuple):
    faults: list[Fault]
    counts: list[Lacking]


def shortfall(inspection: AnyInspection) -> Shortfall:
    found = Shortfall([], [])
    # A comparison that is too large or too slow leaves the verdict to the other checks.
    with suppress(Undecided, TooLarge):
        boundaries = learned_boundaries(inspection.problem, inspection.claim.max_literals)
        for name, learned in boundaries.items():
            if name in inspection.claim.boundaries:
                _compare(inspection, name, learned, found)
    return found


def _compare(
    inspection: AnyInspection, name: Boundary, learned: StreamedBoundary, found: Shortfall
) -> None:
    lists = inspection.claim.lists(name)
    most = sum(map(len, lists)) + MOST_FAULTS + 1
    parts = learned.leading_factors(most)
    true, claimed = _product(inspection, parts), _product(inspection, lists)
    witnesses = list(islice(_witnesses(inspection, name, true, claimed), MOST_FAULTS))
    if not witnesses:
        return
    found.faults.extend(witnesses)
    # The witnesses stand even if the time runs out while the rest are counted.
    found.counts.append(Lacking(name, len(witnesses), is_exact=False))
    further = most + _SPARE_WORDS // bits.words_for(inspection.literals.literal_count)
    is_whole = all(len(part) < most for part in parts)
    if not is_whole:
        parts = learned.leading_factors(further)
        is_whole = all(len(part) < further for part in parts)
        true = _product(inspection, parts)
    shared = true.shared_with(claimed, further)
    if shared is None and inspection.passed and is_whole:
        shared = claimed.size
    count = true.size - (claimed.size if shared is None else shared)
    if count >= len(witnesses):
        found.counts[-1] = Lacking(name, count, is_whole and shared is not None)


def _product(inspection: AnyInspection, lists: list[Packed]) -> Product:
    """Without the entries that have a constraint which no true member has."""
    factors = []
    for listed in lists:
        sets, is_foreign = inspection.literals.sets_of(listed)
        factors.append(Family(sets[~is_foreign] if is_foreign.any() else sets))
    return Product(factors)


def _witnesses(
    inspection: AnyInspection, name: Boundary, true: Product, claimed: Product
) -> Iterator[Fault]:
    language, cap, seen = inspection.problem.language, inspection.claim.max_literals, set[int]()
    for sets in true.outside(claimed, MOST_FAULTS):
        masks = [mask for mask in dict.fromkeys(bits.to_masks(sets)) if mask not in seen]
        seen.update(masks)
        members = [inspection.literals.hypothesis(language, [*bits.elements(m)]) for m in masks]
        members = [member for member in members if not member.is_empty]
        if name == "G" and cap is not None:
            members = [member for member in members if len(member.constraints) <= cap]
        if members:
            confirmed = inspection.belong(name, Packed.of(language, members))
            yield from (Fault("missing", name, h) for h, holds in zip(members, confirmed) if holds)
