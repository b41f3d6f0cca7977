"""Orders in which to sum out variables so that few are ever tied together.

Bodlaender and Koster, "Treewidth computations I. Upper bounds" (2010).
"""

from collections.abc import Iterable, Iterator
from heapq import heapify, heappop, heappush

from csp_vs.runtime.budget import check_time

#: The variables of a table.
Scope = tuple[int, ...]

#: No table of more variables could be computed, so there is no need to tell such cases apart.
_WIDEST = 40


def neighbours_in(scopes: Iterable[Scope], variables: int) -> list[set[int]]:
    """For each variable, the others that share a table with it."""
    neighbours: list[set[int]] = [set() for _ in range(variables)]
    for scope in scopes:
        for variable in scope:
            neighbours[variable].update(scope)
    return [own - {variable} for variable, own in enumerate(neighbours)]


def least_fill(neighbours: list[set[int]]) -> Iterator[int]:
    """Next is always the variable that ties the fewest new pairs. This suits trees and tangles."""
    neighbours = list(map(set, neighbours))

    def fill(variable: int) -> tuple[int, int, int]:
        own = neighbours[variable]
        tied = sum(len(own & neighbours[other]) for other in own) if len(own) <= _WIDEST else 0
        return len(own) * (len(own) - 1) - tied, len(own), variable

    current = {variable: fill(variable) for variable in range(len(neighbours))}
    queue = list(current.values())
    heapify(queue)
    while queue:
        entry = heappop(queue)
        variable = entry[-1]
        if current.get(variable) != entry:
            continue
        check_time()
        yield variable
        del current[variable]
        own = neighbours[variable]
        for other in own:
            neighbours[other] |= own
            neighbours[other] -= {other, variable}
        for other in own:
            current[other] = fill(other)
            heappush(queue, current[other])


def breadth_first(neighbours: list[set[int]]) -> list[int]:
    """A sweep of each connected part from one far end. This suits grids and other strips."""
    order: dict[int, None] = {}
    for variable in range(len(neighbours)):
        if variable not in order:
            far_end = _reached(neighbours, variable)[-1]
            order |= dict.fromkeys(_reached(neighbours, far_end))
    return list(order)


def _reached(neighbours: list[set[int]], start: int) -> list[int]:
    reached, seen = [start], {start}
    for variable in reached:
        fresh = neighbours[variable] - seen
        reached += sorted(fresh, key=lambda other: (len(neighbours[other]), other))
        seen |= fresh
    return reached
