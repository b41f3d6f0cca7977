"""The clauses of a `Residue`. They have a model exactly when those of `plain_formula` do.

Only the free literals get variables. A row is left out if it has all the literals of a shorter row
that is in its group or must be rejected, since it is rejected whenever that one is.
"""

from typing import NamedTuple

import numpy as np

from csp_vs.checker.matrix import RejectionMatrix
from csp_vs.checker.partition import Part
from csp_vs.checker.plain_formula import accept_something
from csp_vs.checker.residue import FALSE, FREE, TRUE, Residue, residue_of
from csp_vs.model.cardinality import at_most
from csp_vs.model.cnf import Cnf, FlatCnf
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.instructions import Pointer, helper, pointer
from csp_vs.runtime.kernel import Kernel
from csp_vs.runtime.vertex_sets import (
    SetRows,
    VertexSet,
    Width,
    below,
    is_empty,
    lowest,
    meets,
    only,
    padded,
    set_rows,
    size,
    width_of,
    without_lowest,
)

#: This variable is always true. It stands for a true literal, and its negation for a false one.
_ALWAYS = 1
#: A row is compared with this many others at most, which keeps the work linear.
_ROWS_TO_COMPARE = 256
#: A literal gets a clause of the rows that it does not reject if they are at most this share.
_MOST_LEFT = 0.5


def residue_within(matrix: RejectionMatrix, part: Part, cap: int | None) -> Residue:
    # The splits are not trusted, so a cube may name a literal twice.
    only_one_more = cap == len(set(part.cube.present)) + 1 and not matrix.shares_attributes
    return residue_of(matrix, part, only_one_more)


def sat_literals(residue: Residue) -> Ints:
    """For each literal, the SAT literal that says "the hypothesis has it"."""
    is_free = residue.values == FREE
    constants = np.where(residue.values == TRUE, _ALWAYS, -_ALWAYS)
    return np.where(is_free, _ALWAYS + np.cumsum(is_free), constants)


def unclaimed_in(matrix: RejectionMatrix, part: Part, cap: int | None = None) -> FlatCnf:
    """With a cap, the hypothesis also constrains at most that many attributes."""
    residue, members = residue_within(matrix, part, cap), padded(part.members)
    has = sat_literals(residue)
    # A literal of a row is in at most one pair, and brings at most three numbers to its own
    # clause. The spare room for each row is where a clause that turns out too long is begun.
    numbers = 6 * bits.total_size(residue.rows) + bits.total_size(members) + 3 * len(has)
    spare = 2 * len(residue.rows) + len(members) + len(residue.starts) + 2
    out = np.empty(numbers + spare, np.int64)
    order = np.empty(len(residue.rows) + len(has) + 2, np.int64)
    write = _write_clauses.pick(len(out) // 4)
    given = (tuple(residue), members, matrix.parent, has)
    length, variables = write(width_of(members.shape[1]), given, order, out)
    if cap is None and not len(matrix.ranges):
        return FlatCnf(variables, out[:length])

    others = Cnf(variables)
    if len(matrix.ranges):
        accept_something(matrix, others, has.tolist().__getitem__)
    if cap is not None:
        _keep_to_cap(others, matrix.attribute, residue.values, has, cap)
    return FlatCnf(others.variables, np.concatenate([out[:length], others.flat()]))


def _keep_to_cap(cnf: Cnf, attribute: Ints, values: Ints, has: Ints, cap: int) -> None:
    constrained = set(attribute[values == TRUE].tolist())
    by_attribute: dict[int, list[int]] = {}
    for at, variable in zip(attribute[values == FREE].tolist(), has[values == FREE].tolist()):
        if at not in constrained:
            by_attribute.setdefault(at, []).append(variable)
    at_most(cnf, [(cnf.any_of(own), 1) for own in by_attribute.values()], cap - len(constrained))


class _Writer(NamedTuple):
    width: Width
    parent: Ints
    has: Ints
    out: Pointer


@Kernel
def _write_clauses(
    width: Width,
    given: tuple[tuple[Ints, Words, Words, Ints], Words, Ints, Ints],
    order: Ints,
    out_array: Ints,
) -> tuple[int, int]:
    """Write the clauses end to end, each closed by 0. Gives their length and the last variable."""
    (values, set_array, row_array, starts), member_array, parent, has = given
    rows, members = set_rows(width, row_array), set_rows(width, member_array)
    free, present = set_rows(width, set_array)[0], set_rows(width, set_array)[1]
    out, variables = pointer(out_array), _ALWAYS + size(free)
    writer = _Writer(width, parent, has, out)
    out[0], out[1], at = _ALWAYS, 0, 2

    # It has the parent of each of its literals.
    for literal in range(len(values)):
        if values[literal] != FALSE and parent[literal] >= 0:
            out[at], out[at + 1], out[at + 2] = -has[literal], has[parent[literal]], 0
            at += 3

    # It rejects each negative row.
    needed = _append_minimal_rows(rows, starts[0], starts[1], order, 0)
    for place in range(needed):
        at = _write_loosest(writer, at, rows[order[place]], 0)
        out[at], at = 0, at + 1

    # Each present literal has a critical row. A row with no free literal is one for sure.
    for group in range(1, len(starts) - 1):
        end = _append_minimal_rows(rows, starts[group], starts[group + 1], order, needed)
        if end > needed and is_empty(rows[order[needed]]):
            continue
        at = _write_critical(writer, at, rows, order[needed:end], variables + 1)
        variables += end - needed

    # It lacks a literal of each member. One with a false literal needs no clause.
    for member in range(len(member_array)):
        if not meets(members[member], ~(free | present)):
            at = _write_lack_of_tightest(writer, at, members[member] & free)
    return at, variables


@helper
def _write_critical(writer: _Writer, at: int, rows: SetRows, group: Ints, first: int) -> int:
    """Some row of the group is critical. Their variables are numbered from `first`."""
    out, in_some_row = writer.out, below(writer.width, 0)
    for place in range(len(group)):
        in_some_row = in_some_row | rows[group[place]]
        at = _write_loosest(writer, at, rows[group[place]], first + place)
    for place in range(len(group)):
        out[at], at = first + place, at + 1
    out[at], at = 0, at + 1

    # It follows that a literal needs a critical row that it does not reject. Saying so lets unit
    # propagation rule out a literal that rejects all the rows that are left, which would
    # otherwise cost a conflict. The clause is written only where it is short enough to help.
    while not is_empty(in_some_row):
        literal, in_some_row = lowest(in_some_row), without_lowest(in_some_row)
        alone, end = only(writer.width, literal), at + 1
        out[at] = -writer.has[literal]
        for place in range(len(group)):
            out[end] = first + place
            end += not meets(rows[group[place]], alone)
        if end - at - 1 <= _MOST_LEFT * len(group):
            out[end], at = 0, end + 1
    return at


@helper
def _append_minimal_rows(rows: SetRows, start: int, stop: int, order: Ints, count: int) -> int:
    """Add to the first `count` rows in `order` those that have no earlier one inside them, shortest
    first. Gives the new count."""
    first = count
    _sort_by_size(rows, start, stop, order[first:])
    for place in range(first, first + stop - start):
        outside, earlier, limit = ~rows[order[place]], 0, min(count, _ROWS_TO_COMPARE)
        while earlier < limit and meets(rows[order[earlier]], outside):
            earlier += 1
        if earlier == limit:
            order[count] = order[place]
            count += 1
    return count


@helper
def _sort_by_size(rows: SetRows, start: int, stop: int, order: Ints) -> None:
    """By counting, for which the rest of `order` is room."""
    places, longest = pointer(order[stop - start :]), 0
    for row in range(start, stop):
        longest = max(longest, size(rows[row]))
    for length in range(longest + 2):
        places[length] = 0
    for row in range(start, stop):
        places[size(rows[row]) + 1] += 1
    for length in range(longest):
        places[length + 1] += places[length]
    for row in range(start, stop):
        order[places[size(rows[row])]] = row
        places[size(rows[row])] += 1


@helper
def _write_loosest(writer: _Writer, at: int, row: VertexSet, is_critical: int) -> int:
    """The row's literals whose parent is not in it, since any tighter one implies one of those.

    With the variable `is_critical`, write for each a clause that says "not both".
    """
    out, rest = writer.out, row
    while not is_empty(rest):
        literal, rest = lowest(rest), without_lowest(rest)
        looser = int(writer.parent[literal])
        if looser >= 0 and meets(row, only(writer.width, looser)):
            continue
        if is_critical:
            out[at], out[at + 1], out[at + 2] = -is_critical, -writer.has[literal], 0
            at += 3
        else:
            out[at], at = writer.has[literal], at + 1
    return at


@helper
def _write_lack_of_tightest(writer: _Writer, at: int, member: VertexSet) -> int:
    previous = -2
    while not is_empty(member):
        literal, member = lowest(member), without_lowest(member)
        # A literal says all that its parent does, and so takes its place.
        at -= writer.parent[literal] == previous
        writer.out[at], at, previous = -writer.has[literal], at + 1, literal
    writer.out[at] = 0
    return at + 1
