"""Checking a proof of unsatisfiability by reverse unit propagation (Goldberg and Novikov, 2003).

A step is accepted only if assuming it false lets unit propagation reach a conflict. Each
accepted step therefore follows from the formula, so keeping it for good is sound, and
deletions can be passed over. RAT steps, which need not follow, are never accepted.

This file knows only formulas, so each "literal" in it is a SAT literal.
"""

import numpy as np

from csp_vs.checker.drat import read_clauses
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.instructions import Pointer, helper, pointer
from csp_vs.runtime.kernel import Kernel

#: Numbers of the formula and the proof to take in between two looks at the clock.
_SLICE = 1 << 16

_UNFINISHED, _REFUTED, _BAD_STEP = range(3)
#: The end of a list of watches.
_NONE = -1


def refutes(variables: int, formula: Ints, drat: bytes) -> bool:
    """Whether the text proves a formula unsatisfiable. As in DIMACS, 0 ends each clause."""
    literals = read_clauses(variables, formula, drat)
    if literals is None:
        return False
    is_true = np.zeros(2 * variables + 2, np.int8)
    trail = np.zeros(variables + 1, np.int64)
    first_watch = np.full(2 * variables + 2, _NONE, np.int64)
    watches = np.empty((len(literals), 2), np.int64)
    progress = np.zeros(2, np.int64)
    outcome = _UNFINISHED
    while outcome == _UNFINISHED and progress[0] < len(literals):
        check_time()
        # A rough cost, which decides only whether compiling pays. Steps propagate, so cost more.
        take_in = _take_in.pick(3 * len(literals) + 20 * (len(literals) - len(formula)))
        outcome = take_in(literals, len(formula), is_true, trail, first_watch, watches, progress)
    return outcome == _REFUTED


@Kernel
def _take_in(
    literal_array: Ints,
    formula_length: int,
    truth_array: Ints,
    trail_array: Ints,
    first_watch_array: Ints,
    watch_rows: Ints,
    progress: Ints,
) -> int:
    """Add the next clauses, checking each that is a step of the proof.

    Invariant: the trail holds `settled` true literals, each of which follows from the formula.
    `progress` carries the place reached, and that number, from one call to the next.
    """
    literals, is_true, trail = pointer(literal_array), pointer(truth_array), pointer(trail_array)
    first_watch, watches = pointer(first_watch_array), pointer(watch_rows)
    at, settled = int(progress[0]), int(progress[1])
    stop = min(len(literal_array), at + _SLICE)
    while at < stop:
        # Assume the clause false. What is kept of it, in place, lacks repeats and false literals.
        start, size, satisfied = at, 0, False
        while literals[at]:
            literal = literals[at]
            at += 1
            if is_true[literal]:
                satisfied = True
            elif not is_true[literal ^ 1]:
                is_true[literal ^ 1] = 1
                trail[settled + size] = literal ^ 1
                literals[start + size] = literal
                size += 1
        literals[start + size] = 0
        at += 1

        end, follows = settled + size, satisfied or start < formula_length
        if not follows:
            end, follows = _propagate(literals, is_true, trail, first_watch, watches, settled, end)
        for place in range(settled, end):
            is_true[trail[place]] = 0
        if not follows:
            return _BAD_STEP
        if satisfied:
            continue

        if size == 0:
            return _REFUTED
        if size == 1:
            is_true[literals[start]] = 1
            trail[settled] = literals[start]
            settled, conflict = _propagate(
                literals, is_true, trail, first_watch, watches, settled, settled + 1
            )
            if conflict:
                return _REFUTED
        else:
            for watch in range(start, start + 2):
                watches[2 * watch], watches[2 * watch + 1] = first_watch[literals[watch]], start
                first_watch[literals[watch]] = watch
    progress[0], progress[1] = at, settled
    return _UNFINISHED


@helper
def _propagate(
    literals: Pointer,
    is_true: Pointer,
    trail: Pointer,
    first_watch: Pointer,
    watches: Pointer,
    done: int,
    end: int,
) -> tuple[int, bool]:
    """Follow up trail[done:end]. Gives the trail's new end, and whether a clause became false.

    A clause is looked at only when one of its first two literals, its watches, becomes false.
    A watch is a place in `literals`. `watches` holds, for each, the next watch of the same
    literal and the start of its clause.
    """
    while done < end:
        false = trail[done] ^ 1
        done += 1
        previous, watch = _NONE, first_watch[false]
        while watch != _NONE:
            following, start = watches[2 * watch], watches[2 * watch + 1]
            other = literals[start + 1 if watch == start else start]
            if not is_true[other]:
                spare = start + 2
                while literals[spare] and is_true[literals[spare] ^ 1]:
                    spare += 1
                if literals[spare]:
                    # Watch that literal instead, and leave this list.
                    literals[watch], literals[spare] = literals[spare], false
                    watches[2 * watch] = first_watch[literals[watch]]
                    first_watch[literals[watch]] = watch
                    if previous == _NONE:
                        first_watch[false] = following
                    else:
                        watches[2 * previous] = following
                    watch = following
                    continue
                if is_true[other ^ 1]:
                    return end, True
                is_true[other] = 1
                trail[end] = other
                end += 1
            previous, watch = watch, following
    return end, False
