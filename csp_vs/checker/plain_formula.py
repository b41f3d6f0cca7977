"""The formula of one part of G, on Python sets. This defines format 1 of certificates.

Proofs use the smaller formula of `fast_formula`, which has a model exactly when this has.
"""

from collections.abc import Callable, Iterable
from itertools import pairwise

from csp_vs.checker.matrix import RejectionMatrix
from csp_vs.checker.partition import Part
from csp_vs.model.cnf import Cnf
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Words


def has(literal: int) -> int:
    """The variable that says "the hypothesis has this literal". DIMACS counts from 1."""
    return literal + 1


def unclaimed_in(matrix: RejectionMatrix, part: Part) -> Cnf:
    """Some consistent hypothesis is in the cube, cannot be loosened out of it, and is below none
    of the members there. What the cube already decides is left out of the other clauses."""
    literals, parent = range(matrix.literal_count), matrix.parent.tolist()
    rows, (present, absent) = _sets(matrix.rows), part.cube
    fixed, undecided = set(present), set(literals) - {*present, *absent}

    def options(row: set[int]) -> list[int]:
        """The loosest literals that reject a row. Any tighter one implies one of them."""
        return sorted(x for x in row & undecided if parent[x] not in row)

    # It is in the cube, has the parent of each of its literals, and is not empty.
    cnf = Cnf(len(literals), [[has(x)] for x in present] + [[-has(x)] for x in absent])
    cnf.clauses += [[-has(x), has(parent[x])] for x in literals if parent[x] >= 0]
    accept_something(matrix, cnf)

    # It rejects each negative row.
    cnf.clauses += _shortest_first(map(has, options(row)) for row in rows if not row & fixed)

    # Each present literal has a critical row, which only it or a tighter literal rejects.
    for literal in present:
        own = set(range(literal, matrix.subtree_end[literal]))
        others = (fixed - own) | {parent[literal]}
        candidates = [row for row in rows if row & own and not row & others]
        choices = [cnf.new() for _ in candidates]
        cnf.add(*choices)
        for is_critical, row in zip(choices, candidates):
            cnf.clauses += [[-is_critical, -has(x)] for x in options(row) if x not in own]

    # It lacks a literal of each member. A literal goes unsaid if the next one implies it.
    members = [member - fixed for member in _sets(part.members)]
    tight = [[x for x in sorted(m) if not (x + 1 in m and parent[x + 1] == x)] for m in members]
    cnf.clauses += _shortest_first([-has(x) for x in member] for member in tight)
    return cnf


def accept_something(matrix: RejectionMatrix, cnf: Cnf, has: Callable[[int], int] = has) -> None:
    """Each attribute has a point that all its literals accept. `reached[p]`: it is p or later.

    With a positive row `ranges` is empty, since every literal accepts that row.
    """
    reached: list[int] = []
    for literal, (low, high, inside, size) in enumerate(matrix.ranges.tolist()):
        if literal == 0 or matrix.attribute[literal] != matrix.attribute[literal - 1]:
            reached = [cnf.new() for _ in range(size + 1)]
            cnf.clauses += [[reached[0]], [-reached[size]]]
            cnf.clauses += [[-later, earlier] for earlier, later in pairwise(reached)]
        if inside:
            cnf.add(-has(literal), reached[low])
            cnf.add(-has(literal), -reached[high + 1])
        else:
            cnf.add(-has(literal), -reached[low], reached[high + 1])


def _sets(words: Words) -> list[set[int]]:
    return [set(bits.elements(mask)) for mask in bits.to_masks(words)]


def _shortest_first(clauses: Iterable[Iterable[int]]) -> list[list[int]]:
    """The order means nothing, but a certificate's formulas are compared byte for byte."""
    return sorted(map(list, clauses), key=len)
