"""The clauses of `plain_formula`, in the same order, made with numpy for parts of real size."""

import numpy as np

from csp_vs.checker.matrix import RejectionMatrix
from csp_vs.checker.partition import Part
from csp_vs.checker.plain_formula import accept_something
from csp_vs.model.cnf import Cnf
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools


def unclaimed_in(matrix: RejectionMatrix, part: Part) -> Cnf:
    """Variable l + 1 means "has literal l", as in `plain_formula.has`."""
    size, (present, absent) = matrix.literal_count, part.cube
    cnf = Cnf(size, [[literal + 1] for literal in present] + [[-literal - 1] for literal in absent])
    children = np.flatnonzero(matrix.parent >= 0)
    cnf.clauses += np.column_stack([-children - 1, matrix.parent[children] + 1]).tolist()
    accept_something(matrix, cnf)

    fixed, undecided = np.zeros(size, np.bool_), np.ones(size, np.bool_)
    fixed[list(present)] = True
    undecided[[*present, *absent]] = False

    # Consistent: some literal rejects each negative row.
    unrejected = ~(matrix.rows & bits.pack(fixed[None])).any(axis=1)
    cnf.clauses += _clauses(matrix.loosest(matrix.rows[unrejected]) & undecided, 1)

    # Loosening a present literal away would let in some negative row. Such a row passes the
    # literal's parent, and every literal that the hypothesis has elsewhere. What rejects it may be
    # the literal itself or any tighter one.
    for literal in present:
        elsewhere = np.ones(size, np.bool_)
        elsewhere[literal : matrix.subtree_end[literal]] = False
        passed = fixed & elsewhere
        if matrix.parent[literal] >= 0:
            passed[matrix.parent[literal]] = True
        passing = ~(matrix.rows & bits.pack(passed[None])).any(axis=1)
        rows = matrix.rows[passing & (matrix.rows & bits.pack(~elsewhere[None])).any(axis=1)]
        row, rejecting = np.nonzero(matrix.loosest(rows) & undecided & elsewhere)
        first = cnf.variables + 1
        cnf.variables += len(rows)
        cnf.add(*range(first, cnf.variables + 1))
        cnf.clauses += np.column_stack([-first - row, -rejecting - 1]).tolist()

    # Below no member: it lacks one of each member's literals.
    members = bits.unpack(part.members, size) & ~fixed
    # A literal goes unsaid if the next one implies it.
    members[:, :-1] &= ~(members[:, 1:] & matrix.follows_parent[1:])
    cnf.clauses += _clauses(members, -1)
    return cnf


def _clauses(flags: Bools, sign: int) -> list[list[int]]:
    """One clause per row of a matrix. Rows of one length are converted together, for speed."""
    lengths = np.count_nonzero(flags, axis=1)
    order = np.argsort(lengths, kind="stable")
    sat_literals = sign * (np.flatnonzero(flags[order]) % max(1, flags.shape[1]) + 1)
    clauses, start = [], 0
    for length, count in enumerate(np.bincount(lengths).tolist()):
        clauses += sat_literals[start : start + length * count].reshape(count, length).tolist()
        start += length * count
    return clauses
