"""The formulas whose unsatisfiability is the proof. No solver and no learner is involved."""

from itertools import pairwise

import numpy as np

from csp_vs.checker.partition import Part
from csp_vs.checker.table import Table
from csp_vs.model.cnf import Cnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.oracle.encoding import Term
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools


def below_floor(problem: Problem, floor: Hypothesis) -> tuple[Cnf, Term]:
    """Some hypothesis covers every positive row, yet is not at least as general as `floor`."""
    cnf = Cnf()
    term = Term(cnf, problem.language)
    cnf.clauses += [[literal] for literal in term.covering_all(problem.positives)]
    cnf.add(*(-literal for literal in term.accepted(floor)))
    return cnf, term


def unclaimed_in(table: Table, part: Part) -> Cnf:
    """Some consistent hypothesis is in the cube, cannot be loosened out of it, and is below
    none of the members there. Variable l + 1 means "has literal l".

    Clauses that the cube satisfies, and literals that it falsifies, are left out.
    """
    size, (present, absent) = len(table), part.cube
    cnf = Cnf(size, [[literal + 1] for literal in present] + [[-literal - 1] for literal in absent])
    children = np.flatnonzero(table.parent >= 0)
    cnf.clauses += np.column_stack([-children - 1, table.parent[children] + 1]).tolist()
    _accept_something(table, cnf)

    fixed, undecided = np.zeros(size, np.bool_), np.ones(size, np.bool_)
    fixed[list(present)] = True
    undecided[[*present, *absent]] = False

    # Consistent: some literal rejects each negative row.
    unrejected = ~(table.rows & bits.pack(fixed[None])).any(axis=1)
    cnf.clauses += _clauses(table.loosest(table.rows[unrejected]) & undecided, 1)

    # Loosening a present literal away would let in some negative row. Such a row passes the
    # literal's parent, and every literal that the hypothesis has elsewhere. What rejects it may be
    # the literal itself or any tighter one.
    for literal in present:
        elsewhere = np.ones(size, np.bool_)
        elsewhere[literal : table.subtree_end[literal]] = False
        passed = fixed & elsewhere
        if table.parent[literal] >= 0:
            passed[table.parent[literal]] = True
        passing = ~(table.rows & bits.pack(passed[None])).any(axis=1)
        rows = table.rows[passing & (table.rows & bits.pack(~elsewhere[None])).any(axis=1)]
        row, rejecting = np.nonzero(table.loosest(rows) & undecided & elsewhere)
        first = cnf.variables + 1
        cnf.variables += len(rows)
        cnf.add(*range(first, cnf.variables + 1))
        cnf.clauses += np.column_stack([-first - row, -rejecting - 1]).tolist()

    # Below no member: it lacks one of each member's literals.
    members = bits.unpack(part.members, size) & ~fixed
    members[:, :-1] &= ~(members[:, 1:] & table.follows_parent[1:])
    cnf.clauses += _clauses(members, -1)
    return cnf


def _clauses(flags: Bools, sign: int) -> list[list[int]]:
    """One clause per row of a matrix. Rows of one length are converted together, for speed."""
    lengths = np.count_nonzero(flags, axis=1)
    order = np.argsort(lengths, kind="stable")
    literals = sign * (np.flatnonzero(flags[order]) % max(1, flags.shape[1]) + 1)
    clauses, start = [], 0
    for length, count in enumerate(np.bincount(lengths).tolist()):
        clauses += literals[start : start + length * count].reshape(count, length).tolist()
        start += length * count
    return clauses


def _accept_something(table: Table, cnf: Cnf) -> None:
    """Each attribute has a point that all its literals accept. `reached[p]`: it is p or later."""
    reached: list[int] = []
    for literal, (low, high, inside, size) in enumerate(table.ranges.tolist()):
        if literal == 0 or table.attribute[literal] != table.attribute[literal - 1]:
            reached = [cnf.new() for _ in range(size + 1)]
            cnf.clauses += [[reached[0]], [-reached[size]]]
            cnf.clauses += [[-later, earlier] for earlier, later in pairwise(reached)]
        if inside:
            cnf.clauses += [[-literal - 1, reached[low]], [-literal - 1, -reached[high + 1]]]
        else:
            cnf.add(-literal - 1, -reached[low], reached[high + 1])
