"""Counting by contraction, on hypergraphs of small width."""

from itertools import product
from random import Random

import pytest
from reference import KINDS, minimal_hitting_sets, random_case

import csp_vs
from csp_vs.learner import contraction, counting, network, tables, twins
from csp_vs.learner.kernels import search
from csp_vs.learner.kernels.search import Search


def counts(edges):
    space = csp_vs.learn(csp_vs.read(edges, format="hypergraph"))
    return space.count(), space.G.count()


def brute_force(edges):
    vertices = sorted(set().union(*edges))
    flags = product([False, True], repeat=len(vertices))
    sets = ({v for v, flag in zip(vertices, own) if flag} for own in flags)
    hitting = sum(all(chosen.intersection(edge) for edge in edges) for chosen in sets)
    return hitting, len(minimal_hitting_sets(edges))


def shuffled(edges, seed=0):
    random, vertices = Random(seed), sorted(set().union(*edges))
    name = dict(zip(vertices, random.sample(range(len(vertices)), len(vertices))))
    return random.sample([[name[vertex] for vertex in edge] for edge in edges], len(edges))


def grid(rows, columns):
    cells = list(product(range(rows), range(columns)))
    down = [[(r, c), (r + 1, c)] for r, c in cells if r + 1 < rows]
    return down + [[(r, c), (r, c + 1)] for r, c in cells if c + 1 < columns]


@pytest.fixture
def no_search(monkeypatch):
    monkeypatch.delattr(Search, "__iter__")


@pytest.fixture
def always_contract(monkeypatch, no_search):
    monkeypatch.setattr(counting, "_LARGE", 0)
    monkeypatch.setattr(contraction, "_NARROW_STEPS", 1 << 60)
    monkeypatch.setattr(network, "_MOST_LONG_EDGES", 99)


@pytest.mark.parametrize("seed", range(40))
def test_hypergraphs_against_brute_force(seed, always_contract, both_ways, monkeypatch):
    """With long edges, fixed variables, merged twins and Python's integers, in every mixture."""
    random = Random(seed)
    monkeypatch.setattr(network, "_EDGE_CELLS", random.choice([1, 9, 9999]))
    monkeypatch.setattr(contraction, "_MOST_CELLS", random.choice([27, 81, 9999]))
    monkeypatch.setattr(tables, "_WORD_LIMIT", random.choice([4, 1 << 63]))
    monkeypatch.setattr(contraction, "_WORTH_A_KERNEL", random.choice([0, 1 << 60]))
    monkeypatch.setattr(contraction, "_LONGEST_JOIN", random.choice([30, 1 << 60]))
    monkeypatch.setattr(tables, "_INNER_AXES", 2)
    monkeypatch.setattr(twins, "_FEW_VERTICES", random.choice([0, 99]))
    edges = [random.sample(range(9), random.randint(2, 4)) for _ in range(random.randint(2, 10))]
    edges = [edge + [9, 10] * (0 in edge) for edge in edges]
    assert counts(edges) == brute_force(edges)


@pytest.mark.parametrize("kind", KINDS)
def test_chains_against_brute_force(kind, always_contract):
    cases = [random_case(Random(seed), [kind]) for seed in range(60)]
    for case in cases:
        if case.problem().labels.any():
            space = csp_vs.learn(case.problem())
            assert space.count() == len(case.members)
            assert space.status == "collapsed" or space.G.count() == len(case.G)


def test_a_shuffled_path_and_cycle(no_search):
    """The numbers of Fibonacci and Padovan, and of Lucas and Perrin."""
    covers, minimal, cycle_covers, cycle_minimal = [1, 2], [1, 1, 2], [2, 1], [3, 0, 2]
    for _ in range(1000):
        for numbers in (covers, cycle_covers):
            numbers.append(numbers[-1] + numbers[-2])
        for numbers in (minimal, cycle_minimal):
            numbers.append(numbers[-2] + numbers[-3])
    path = [[vertex, vertex + 1] for vertex in range(999)]
    assert counts(shuffled(path)) == (covers[1000], minimal[1000])
    assert counts(shuffled([*path, [999, 0]])) == (cycle_covers[1000], cycle_minimal[1000])
    # A cover that misses every fourth vertex has their neighbours, and is free elsewhere.
    with_long_edge = shuffled([*path, list(range(0, 1000, 4))])
    assert counts(with_long_edge)[0] == covers[1000] - 2**249 * 3


def test_a_tree(no_search):
    random = Random(1)
    parent = {vertex: random.randrange(vertex) for vertex in range(1, 500)}
    # The independent sets of each subtree: with its root, without it, and, among those that are
    # maximal below the root, with it, with a child, and with neither.
    taken, left = [1] * 500, [1] * 500
    inside, outside, bare = [1] * 500, [1] * 500, [1] * 500
    for vertex, above in reversed(parent.items()):
        taken[above] *= left[vertex]
        left[above] *= taken[vertex] + left[vertex]
        inside[above] *= outside[vertex]
        outside[above] *= inside[vertex] + outside[vertex] - bare[vertex]
        bare[above] *= outside[vertex] - bare[vertex]
    expected = taken[0] + left[0], inside[0] + outside[0] - bare[0]
    assert counts(shuffled(list(parent.items()))) == expected


def test_a_grid_agrees_with_the_search(monkeypatch):
    edges = shuffled(grid(4, 6))
    by_search = counts(edges)
    monkeypatch.setattr(counting, "_LARGE", 0)
    monkeypatch.delattr(Search, "__iter__")
    assert counts(edges) == by_search


def test_a_contraction_takes_over_from_a_search(monkeypatch):
    edges, plans = shuffled(grid(3, 4)), []
    honest = contraction.Plan.value
    monkeypatch.setattr(contraction.Plan, "value", lambda plan: plans.append(plan) or honest(plan))
    monkeypatch.setattr(counting, "_STEPS_TO_PLAN", 0.01)
    monkeypatch.setattr(search, "_FIRST_SLICE", 1)
    monkeypatch.setattr(search, "_PASSES_IN_A_SLICE", 0)
    assert counts(edges) == brute_force(edges) and len(plans) == 2


def test_a_wide_hypergraph_keeps_to_its_time_limit():
    space = csp_vs.learn(csp_vs.read(shuffled(grid(17, 17)), format="hypergraph"))
    with pytest.raises(csp_vs.Undecided):
        space.G.count(timeout=0.2)
