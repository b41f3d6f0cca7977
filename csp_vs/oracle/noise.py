"""Rows that may be wrong: the fewest to drop (MaxSAT), and hypotheses with few errors."""

import numpy as np

from csp_vs.model.cnf import Cnf
from csp_vs.model.problem import Problem
from csp_vs.oracle.encoding import Term
from csp_vs.oracle.instances import Witnesses
from csp_vs.oracle.maxsat import optimum
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time


def _relaxed(problem: Problem) -> tuple[Cnf, Term, list[int], Ints]:
    """Each distinct row holds unless its relaxation variable is true.

    Also gives those variables, and for each row the place of its own among them.
    """
    cnf = Cnf()
    term = Term(cnf, problem.language)
    labelled = np.column_stack([problem.labels, problem.points])
    rows, which = np.unique(labelled, axis=0, return_inverse=True)
    relaxations = [cnf.new() for _ in rows]
    for relaxation, row in zip(relaxations, rows):
        check_time()
        covering = term.covering(row[1:])
        if row[0]:
            cnf.clauses += [[relaxation, sat_literal] for sat_literal in covering]
        else:
            cnf.add(relaxation, *(-sat_literal for sat_literal in covering))
    return cnf, term, relaxations, which.reshape(-1)


def fewest_rows_to_drop(problem: Problem) -> list[int]:
    """Indices of a smallest set of rows without which some conjunction is consistent."""
    cnf, term, relaxations, which = _relaxed(problem)
    soft = [
        (-relaxation, copies)
        for relaxation, copies in zip(relaxations, np.bincount(which).tolist())
    ]
    best = term.decode(set(optimum(cnf.clauses, soft)))
    wrong: list[int] = np.flatnonzero(best.coverage(problem.points) != problem.labels).tolist()
    return wrong


def within_errors(problem: Problem, errors: int, solver: str | None = None) -> Witnesses:
    """The conjunctions that get at most this many rows wrong."""
    from pysat.card import ITotalizer

    cnf, term, relaxations, which = _relaxed(problem)
    if errors < len(problem):
        counted = [relaxations[row] for row in which.tolist()]
        with ITotalizer(counted, ubound=errors, top_id=cnf.variables) as totalizer:
            cnf.clauses += totalizer.cnf.clauses
            cnf.variables = max(cnf.variables, totalizer.top_id)
            cnf.add(-totalizer.rhs[errors])
    return Witnesses(cnf, [term], solver)
