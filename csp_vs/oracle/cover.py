"""The cheapest sets that cover all elements, by MaxSAT."""

from collections.abc import Sequence

from csp_vs.oracle.maxsat import optimum


def cheapest_cover(choices: Sequence[Sequence[int]], costs: Sequence[int]) -> list[int]:
    """`choices` lists for each element the sets that hold it, of which there is at least one.

    Sets are numbered from 0, and each has a positive cost.
    """
    hard = [[number + 1 for number in sets] for sets in choices]
    model = optimum(hard, [(-(number + 1), cost) for number, cost in enumerate(costs)])
    return [variable - 1 for variable in model if variable > 0]
