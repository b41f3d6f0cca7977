"""Comparing a claim with the solver's own list, if need be without the constant columns."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from csp_vs.checker.enumeration import claimed_G
from csp_vs.checker.tolerant_inspection import AnyInspection, TolerantInspection, inspect
from csp_vs.model.claim import Claim
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.prover import enumeration, tolerant_enumeration
from csp_vs.render.verdict import Fault


class Enumerated(NamedTuple):
    faults: list[Fault]
    #: Whether the list was of the whole space, so that no other proof is needed.
    is_whole: bool


def enumerated(inspection: AnyInspection, solver: str) -> Enumerated:
    """For a claim that has passed inspection."""
    faults = _differences(inspection, solver)
    if faults is None:
        return Enumerated(_without_constant_columns(inspection, solver), is_whole=False)
    return Enumerated(faults, is_whole=inspection.claim.max_literals is None)


def _differences(inspection: AnyInspection, solver: str) -> list[Fault] | None:
    """The faults that the solver's list of the space shows, or None if it is too large to list."""
    if isinstance(inspection, TolerantInspection):
        space = tolerant_enumeration.claimed_space(inspection)
        return None if space is None else tolerant_enumeration.compare(inspection, space, solver)
    space = enumeration.claimed_space(inspection)
    return None if space is None else enumeration.compare(inspection, space, solver)


def _without_constant_columns(inspection: AnyInspection, solver: str) -> list[Fault]:
    """If some row is positive, G leaves such columns free, and all of S agrees on them."""
    problem, claim = inspection.problem, inspection.claim
    is_listed = "G" in claim.boundaries and 0 < claim.G_size <= enumeration.MAX_MEMBERS
    if not (is_listed and 0 < len(claim.S) <= enumeration.MAX_MEMBERS and problem.labels.any()):
        return []
    kept = np.flatnonzero(problem.points.min(axis=0) != problem.points.max(axis=0)).tolist()
    if len(kept) in (0, len(problem.language)):
        return []
    language = Language(tuple(problem.language[at] for at in kept), problem.language.spelling)
    narrow = replace(problem, language=language, points=problem.points[:, kept])
    if not enumeration.fits_the_solver(narrow, claim):
        return []
    place = {at: number for number, at in enumerate(kept)}

    def narrowed(member: Hypothesis) -> Hypothesis:
        pairs = member.constraints.items()
        return Hypothesis(language, {place[at]: c for at, c in pairs if at in place})

    def restored(member: object, boundary: str | None) -> Hypothesis | None:
        if not isinstance(member, Hypothesis):
            return None
        pairs = claim.S[0].constraints.items() if boundary == "S" else ()
        constant = {at: c for at, c in pairs if at not in place}
        own = {kept[number]: c for number, c in member.constraints.items()}
        return Hypothesis(problem.language, constant | own)

    smaller = Claim.of(language, map(narrowed, claim.S), map(narrowed, claimed_G(claim)))
    faults = _differences(
        inspect(narrow, replace(smaller, max_literals=claim.max_literals)), solver
    )
    return [
        replace(f, hypothesis=restored(f.hypothesis, f.boundary), witness=restored(f.witness, "S"))
        for f in faults or []
    ]
