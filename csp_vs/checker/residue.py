"""What is left of `plain_formula` once a cube is fixed: the free literals, and the rows that count.

A literal is made false if the formula implies that it is, or if no clause would gain by its being
true. So the formula that is left has a model exactly when the plain one does.

| A literal is false if | Because |
| --- | --- |
| It is absent, or its parent is false | That is the cube |
| It is all that a claimed member has besides the present literals | That member's clause |
| It rejects each row that could be critical for a present literal | That literal would have none |
| Only one more literal is allowed, and it fails to reject some row | Nothing else could reject it |
| No row needs it, and no literal that is not false is its child | It occurs only negated |
"""

from typing import NamedTuple

import numpy as np

from csp_vs.checker.matrix import RejectionMatrix
from csp_vs.checker.partition import Part
from csp_vs.runtime.bits import Ints, Words
from csp_vs.runtime.instructions import Pointer, bit, helper, pointer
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

FALSE, FREE, TRUE = range(3)
#: The end of a linked list of rows.
_END = -1


class Residue(NamedTuple):
    #: For each literal, FALSE, FREE or TRUE. Then the sets of the free ones and of the true ones.
    values: Ints
    sets: Words
    #: Group g is rows[starts[g]:starts[g + 1]]. The first is the rows that no present literal
    #: rejects. Each other is the rows that could be critical for one present literal. An ancestor
    #: of another present literal needs no group. A row holds only the free literals that it may
    #: have to do without.
    rows: Words
    starts: Ints


class _Lists(NamedTuple):
    """The rows of the matrix, linked into a list for each present literal and one for none."""

    rows: SetRows
    first: Pointer
    following: Pointer


def residue_of(matrix: RejectionMatrix, part: Part, only_one_more: bool) -> Residue:
    rows, (present, absent) = matrix.padded_rows, part.cube
    values = np.full(matrix.literal_count, FREE, np.int8)
    values[list(present)], values[list(absent)] = TRUE, FALSE
    # A row that no present literal rejects may be critical for a tighter one too, on any chain.
    copies = 1 + len(present) if matrix.has_chains else 1
    words = rows.shape[1]
    room = Residue(
        values,
        np.zeros((3, words), np.int64),
        np.empty((copies * len(rows), words), np.int64),
        np.empty(len(present) + 2, np.int64),
    )
    links = np.empty(len(rows) + len(values) + 1, np.int64)
    narrow = _narrow.pick(len(rows) + part.size + 3 * len(values))
    given = (rows, padded(part.members), matrix.parent, matrix.subtree_end)
    groups = narrow(width_of(words), given, only_one_more, tuple(room), links)
    return Residue(values, room.sets, room.rows[: room.starts[groups]], room.starts[: groups + 1])


@Kernel
def _narrow(
    width: Width,
    given: tuple[Words, Words, Ints, Ints],
    only_one_more: bool,
    room: tuple[Ints, Words, Words, Ints],
    links: Ints,
) -> int:
    """Fill in the arrays of a `Residue`, and give the number of its groups."""
    row_array, member_array, parent, subtree_end = given
    values, set_array, kept_array, starts = room
    kept, sets = set_rows(width, kept_array), set_rows(width, set_array)
    nothing, nobody = below(width, 0), len(values)
    _write_literals(values, TRUE, set_array[1])
    tightest = _without_ancestors(width, parent, sets[1])
    lists = _Lists(set_rows(width, row_array), pointer(links), pointer(links[nobody + 1 :]))
    _link_rows(lists, len(row_array), tightest, nobody)

    end, in_all = _gather(lists, nobody, nothing, nothing, kept, 0)
    false = ~in_all if only_one_more else nothing
    starts[0], starts[1], groups = 0, end, 1
    while not is_empty(tightest):
        literal, tightest = lowest(tightest), without_lowest(tightest)
        own = below(width, int(subtree_end[literal])) & ~below(width, literal)
        looser = only(width, int(parent[literal])) if parent[literal] >= 0 else nothing
        end, in_all = _gather(lists, literal, own, looser, kept, end)
        if subtree_end[literal] > literal + 1:
            end, in_all_others = _gather(lists, nobody, own, looser, kept, end)
            in_all = in_all & in_all_others
        for row in range(starts[groups], end):
            kept[row] = kept[row] & ~own
        false, groups = false | in_all & ~own, groups + 1
        starts[groups] = end

    members = set_rows(width, member_array)
    for member in range(len(member_array)):
        rest = members[member] & ~sets[1]
        if size(rest) == 1:
            false = false | rest

    in_some_row = nothing
    for row in range(starts[1]):
        in_some_row = in_some_row | kept[row]
    sets[0], sets[2] = false, in_some_row
    _settle(values, parent, set_array[0], set_array[2])
    _write_literals(values, FREE, set_array[0])
    for row in range(end):
        kept[row] = kept[row] & sets[0]
    return groups


@helper
def _write_literals(values: Ints, value: int, words: Words) -> None:
    words[:] = 0
    for literal in range(len(values)):
        words[literal >> 6] |= bit(literal) if values[literal] == value else 0


@helper
def _without_ancestors(width: Width, parent: Ints, literals: VertexSet) -> VertexSet:
    rest = literals
    while not is_empty(rest):
        above, rest = parent[lowest(rest)], without_lowest(rest)
        while above >= 0:
            literals, above = literals & ~only(width, int(above)), parent[above]
    return literals


@helper
def _link_rows(lists: _Lists, count: int, present: VertexSet, nobody: int) -> None:
    """A row that two present literals reject is in no list, since it no longer matters."""
    for owner in range(nobody + 1):
        lists.first[owner] = _END
    for row in range(count - 1, -1, -1):
        rejecting = lists.rows[row] & present
        if is_empty(without_lowest(rejecting)):
            owner = nobody if is_empty(rejecting) else lowest(rejecting)
            lists.following[row], lists.first[owner] = lists.first[owner], row


@helper
def _gather(
    lists: _Lists, owner: int, own: VertexSet, looser: VertexSet, kept: SetRows, end: int
) -> tuple[int, VertexSet]:
    """Append the owner's rows that `looser` does not reject and `own` does, unless that is empty.

    Gives the new end, and the literals that reject all of those rows.
    """
    in_all, row = own | ~own, lists.first[owner]
    while row != _END:
        literals = lists.rows[row]
        if (is_empty(own) or meets(literals, own)) and not meets(literals, looser):
            kept[end], in_all = literals, in_all & literals
            end += 1
        row = lists.following[row]
    return end, in_all


@helper
def _settle(values: Ints, parent: Ints, false: Words, needed: Words) -> None:
    """Parents come before their children, so one pass down and one pass up are enough."""
    for literal in range(len(values)):
        has_false_parent = parent[literal] >= 0 and values[parent[literal]] == FALSE
        if values[literal] == FREE and (has_false_parent or false[literal >> 6] & bit(literal)):
            values[literal] = FALSE
    for literal in range(len(values) - 1, -1, -1):
        if values[literal] == FREE and not needed[literal >> 6] & bit(literal):
            values[literal] = FALSE
        elif values[literal] != FALSE and parent[literal] >= 0:
            needed[parent[literal] >> 6] |= bit(parent[literal])
