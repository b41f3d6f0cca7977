"""Four shapes of literals, each with the clauses that are known to say the same.

A long attribute has too many constraints to list. So its literals are matched to a shape, and its
clauses must be, one for one, those that are written here from the literals. These repeat the
clauses of the built-in kinds on purpose. The tests list both sides of each shape at small sizes.
"""

from collections import defaultdict

import numpy as np

from csp_vs.checker.ranges import Ranges
from csp_vs.model.cnf import Cnf


def has_known_shape(literals: Ranges, cnf: Cnf) -> bool:
    """The literals are ranges within the domain, and are listed depth first."""
    shapes = (_single_points, _all_but_one_point, _bounds, _nested_ranges)
    return any(shape(literals) == cnf for shape in shapes)


def _variables(literals: Ranges) -> tuple[Cnf, list[int], int]:
    """A formula with no clause, its variable for each point, and that for `?`."""
    return Cnf(literals.size + 1), list(range(1, literals.size + 1)), literals.size + 1


def _are_separate_points(literals: Ranges) -> bool:
    """Whether literal i is about point i alone, and has no parent."""
    numbers = np.arange(len(literals))
    is_single = (literals.low == numbers) & (literals.high == numbers)
    return bool((is_single & (literals.parent < 0)).all())


def _single_points(literals: Ranges) -> Cnf | None:
    """Two points together, or one that has no literal, leave only `?`."""
    if not (literals.inside.all() and _are_separate_points(literals)):
        return None
    cnf, points, is_any = _variables(literals)
    cnf.two_imply(points[: len(literals)], is_any)
    cnf.clauses += [[-unnamed, is_any] for unnamed in points[len(literals) :]]
    return cnf


def _all_but_one_point(literals: Ranges) -> Cnf | None:
    """Any points can be left out, and to leave out none is `?`."""
    is_whole = len(literals) == literals.size
    if not (is_whole and not literals.inside.any() and _are_separate_points(literals)):
        return None
    cnf, points, is_any = _variables(literals)
    cnf.add(is_any, *(-point for point in points))
    return cnf


def _bounds(literals: Ranges) -> Cnf | None:
    """A chain of all lower bounds and one of all upper bounds make every range but the whole."""
    last = literals.size - 1
    lower = [(step, last, step - 2) for step in range(1, last + 1)]
    upper = [(0, last - step, last + step - 2 if step > 1 else -1) for step in range(1, last + 1)]
    table = zip(literals.low.tolist(), literals.high.tolist(), literals.parent.tolist())
    if not literals.inside.all() or list(table) != lower + upper:
        return None
    cnf, points, is_any = _variables(literals)
    # A point that is accepted after an earlier one brings its left neighbour with it.
    for at, has_started in enumerate(cnf.running_any(points[:-2])):
        cnf.add(-has_started, points[at + 1], -points[at + 2])
    cnf.add(-points[0], -points[last], is_any)
    return cnf


def _nested_ranges(literals: Ranges) -> Cnf | None:
    """Points below two children of a literal, or of `?`, bring all its points with them."""
    children = defaultdict(list)
    for literal, parent in reversed(list(enumerate(literals.parent.tolist()))):
        children[parent].append(literal)
    if not (literals.inside.all() and _children_tile(literals, children)):
        return None
    cnf, points, is_any = _variables(literals)
    some: dict[int, int] = {}
    every: dict[int, int] = {}
    for literal in reversed(range(len(literals))):
        if literal in children:
            touched = [some[child] for child in children[literal]]
            some[literal] = cnf.any_of(touched)
            every[literal] = cnf.all_of([every[child] for child in children[literal]])
            cnf.two_imply(touched, every[literal])
        else:
            some[literal] = every[literal] = points[literals.low[literal]]
    cnf.two_imply([some[root] for root in children[-1]], is_any)
    cnf.add(is_any, *(-point for point in points))
    return cnf


def _children_tile(literals: Ranges, children: dict[int, list[int]]) -> bool:
    """Whether each range is one point, or is its children's end to end. They come last first."""
    # The entry at -1 is for `?`, which needs two children to be looser than each.
    low, high = [*literals.low.tolist(), 0], [*literals.high.tolist(), literals.size - 1]
    for parent, own in children.items():
        starts = [high[parent] + 1, *(low[child] for child in own)]
        if starts != [*(high[child] + 1 for child in own), low[parent]]:
            return False
    leaves = (literal for literal in range(len(literals)) if literal not in children)
    return len(children.get(-1, [])) > 1 and all(low[leaf] == high[leaf] for leaf in leaves)
