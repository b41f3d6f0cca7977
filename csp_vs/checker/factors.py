"""A claimed G as factors, each to be judged against its own rows. Usually there is one."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from csp_vs.checker.matrix import RejectionMatrix
from csp_vs.checker.meaning import literals_of
from csp_vs.checker.members import flawed
from csp_vs.errors import InputError
from csp_vs.model.claim import Claim
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools, Ints, Words
from csp_vs.runtime.budget import timed


class Factor(NamedTuple):
    #: The factor's literals, and the rows that no other literal rejects.
    matrix: RejectionMatrix
    #: The numbers of those literals in the matrix of the whole problem.
    literals: Ints
    members: Words
    #: For each member, whether it is not in the G of those rows.
    is_wrong: Bools


def factors_of(matrix: RejectionMatrix, claim: Claim, has_positives: bool) -> list[Factor]:
    everything = np.arange(matrix.literal_count)
    if claim.G_size == claim.empties:
        return [Factor(matrix, everything, matrix.rows[:0], np.zeros(0, np.bool_))]
    converted = [matrix.sets_of(listed) for listed in claim.factors]
    if len(converted) == 1:
        ((members, is_foreign),) = converted
        factors = [Factor(matrix, everything, members, is_foreign | flawed(matrix, members))]
    else:
        # One factor could tighten a constraint of another, which the matrix has no literal for.
        if any(is_foreign.any() for _, is_foreign in converted) and _share_a_literal(claim):
            raise _not_separate()
        factors = _separated(matrix, converted)
    if not has_positives:
        # Literals can then conflict, and a member that accepts nothing would pass for consistent.
        for factor, listed in zip(factors, claim.factors):
            factor.is_wrong[listed.empty_rows()] = True
    return factors


def _not_separate() -> InputError:
    return InputError("factors of G need a positive row, and may not share a literal")


def _share_a_literal(claim: Claim) -> bool:
    """Any literal of the language, whether or not the matrix has it."""
    owners: dict[tuple[int, int], int] = {}
    for number, listed in enumerate(timed(claim.factors)):
        used = bits.unpack(np.bitwise_or.reduce(listed.words)[None], len(listed.atoms))[0]
        for at, constraint in compress(listed.atoms, used):
            for index in literals_of(claim.language[at]).containing(constraint).tolist():
                if owners.setdefault((at, index), number) != number:
                    return True
    return False


def _separated(matrix: RejectionMatrix, converted: list[tuple[Words, Bools]]) -> list[Factor]:
    roots = np.flatnonzero(matrix.parent < 0)
    scopes = [_chains_used(matrix, roots, members) for members, _ in timed(converted)]
    if len(matrix.ranges) or (np.bincount(np.concatenate(scopes)) > 1).any():
        raise _not_separate()
    factors = []
    for (sets, is_foreign), literals, rows in zip(converted, scopes, _own_rows(matrix, scopes)):
        own, members = matrix.within(literals, rows), bits.select_columns(sets, literals)
        factors.append(Factor(own, literals, members, is_foreign | flawed(own, members)))
    return factors


def _chains_used(matrix: RejectionMatrix, roots: Ints, members: Words) -> Ints:
    """Every literal on a chain that some member uses."""
    used = bits.unpack(np.bitwise_or.reduce(members)[None], matrix.literal_count)[0]
    firsts = np.unique(roots[np.searchsorted(roots, np.flatnonzero(used), "right") - 1])
    chains = map(np.arange, firsts, matrix.subtree_end[firsts])
    return np.concatenate([np.zeros(0, np.int64), *chains])


def _own_rows(matrix: RejectionMatrix, scopes: list[Ints]) -> list[Ints]:
    """For each of these disjoint sets of literals, the rows that no literal outside it rejects.

    A row can belong only to the scope that has its first literal, so it is tried against that one.
    """
    owner = np.full(matrix.literal_count, -1)
    for number, literals in enumerate(scopes):
        owner[literals] = number
    firsts = [
        bits.unpack(matrix.rows[some], matrix.literal_count).argmax(axis=1)
        for some in bits.slices(len(matrix.rows), matrix.literal_count)
        if len(matrix.rows)
    ]
    candidate = owner[np.concatenate([np.zeros(0, np.int64), *firsts])]
    order = np.argsort(candidate, kind="stable")
    starts = np.searchsorted(candidate[order], np.arange(len(scopes) + 1))
    own: list[Ints] = []
    for number, literals in enumerate(timed(scopes)):
        rows = order[starts[number] : starts[number + 1]]
        scope = bits.from_pairs(np.zeros_like(literals), literals, 1, matrix.literal_count)
        own.append(rows[~(matrix.rows[rows] & ~scope).any(axis=1)])
    return own


def member_covering_a_shared_row(
    matrix: RejectionMatrix, claim: Claim, factors: list[Factor]
) -> Hypothesis | None:
    """A row that belongs to no factor must be rejected by all the members of some factor."""
    own = _own_rows(matrix, [factor.literals for factor in factors])
    rows = np.delete(matrix.rows, np.concatenate(own), axis=0)
    # Small factors are the cheapest to try, and leave fewer rows for the large ones.
    for factor in sorted(factors, key=lambda factor: len(factor.members)):
        own_rows = bits.select_columns(rows, factor.literals)
        rows = rows[np.array([not _rejecting(factor, row).all() for row in own_rows], np.bool_)]
        if not len(rows):
            return None
    choice = {}
    for number, factor in enumerate(factors):
        row = bits.select_columns(rows[:1], factor.literals)[0]
        choice[number] = claim.factors[number][int(np.argmin(_rejecting(factor, row)))]
    return claim.member(choice)


def _rejecting(factor: Factor, row: Words) -> Bools:
    return np.asarray((factor.members & row).any(axis=1))
