"""Vertices that are in exactly the same edges are searched as one."""

from itertools import islice
from math import prod
from random import Random

import numpy as np
import pytest
from reference import KINDS, minimal_hitting_sets, random_case, same
from test_narrow_counts import brute_force, counts, shuffled

import csp_vs
from csp_vs.learner import counting, twins
from csp_vs.learner.kernels import expansion, search


@pytest.fixture
def always_merge(monkeypatch):
    monkeypatch.setattr(twins, "_FEW_VERTICES", 0)
    monkeypatch.setattr(twins, "_WORTH_MERGING", 0)


def blown_up(edges, sizes):
    return shuffled([[(v, twin) for v in edge for twin in range(sizes[v])] for edge in edges])


def random_edges(random, vertices, count):
    return [random.sample(range(vertices), random.randint(2, 3)) for _ in range(count)]


def boundary(edges):
    return csp_vs.learn(csp_vs.read(edges, format="hypergraph")).G


@pytest.mark.parametrize("seed", range(15))
def test_hypergraphs_against_brute_force(seed, always_merge, both_ways, monkeypatch):
    random = Random(seed)
    monkeypatch.setattr(counting, "LARGEST_CLASS", 2 + seed % 2)
    edges = blown_up(random_edges(random, 6, 3 + seed % 7), random.sample([1, 1, 1, 2, 3, 4], 6))
    right = minimal_hitting_sets(edges)
    assert counts(edges) == brute_force(edges)
    for cap in (None, 1, 2, 3):
        found = sorted(map(sorted, csp_vs.hitting_sets(edges, max_size=cap)))
        assert found == sorted(sorted(s) for s in right if len(s) <= (cap or 99))


@pytest.mark.parametrize("kind", [*KINDS, None])
def test_tables_against_brute_force(kind, always_merge):
    for seed in range(60):
        case = random_case(Random(seed), [kind] if kind else KINDS)
        space = csp_vs.learn(case.problem())
        assert space.count() == len(case.members)
        whole = list(space.G)
        assert same(whole, case.jsons(case.G)) and space.G.count() == len(whole)
        for cap in (1, 2):
            short = [h for h in whole if h.is_empty or len(h.constraints) <= cap]
            assert same(space.G.at_most(cap), short)


def test_a_cap_tells_apart_twins_on_different_attributes(always_merge):
    """`a ≠ x` and `b ≠ x` reject the same row, but only the first is free beside `a ≠ y`."""
    rows = [["p", "p", "yes"], ["x", "x", "no"], ["y", "p", "no"]]
    G = csp_vs.learn(csp_vs.read(rows, header=False, kind="set")).G
    assert (len(list(G)), len(list(G.at_most(1)))) == (2, 1)


@pytest.mark.parametrize("seed", range(4))
def test_large_classes_are_counted_exactly(seed, both_ways):
    random = Random(seed)
    edges = [*random_edges(random, 7, 9), list(range(7))]
    sizes = [random.choice([1, 2, 29, 30, 31, 64, 70]) for _ in range(7)]
    sets = [[v for v in range(7) if mask >> v & 1] for mask in range(128)]
    hitting = [s for s in sets if all(set(s).intersection(edge) for edge in edges)]
    assert counts(blown_up(edges, sizes)) == (
        sum(prod(2 ** sizes[v] - 1 for v in s) for s in hitting),
        sum(prod(sizes[v] for v in s) for s in minimal_hitting_sets(edges)),
    )


def test_a_G_beyond_a_machine_word_is_counted_and_streamed():
    edges = [[a, b] for a in range(14) for b in range(a)]
    G = boundary(blown_up(edges, [40] * 14))
    assert G.count() == 14 * 40**13 and len(set(islice(G, 300))) == 300
    assert max(block.words.nbytes for block in islice(G.blocks(), 30)) < 1 << 20


def test_cuts_and_cores_never_change_the_order(monkeypatch, both_ways):
    edges = blown_up(random_edges(Random(3), 9, 12), [1, 2, 1, 60, 1, 3, 1, 2, 4])
    expected = boundary(edges).to_array(jobs=1)
    assert len(np.unique(expected, axis=0)) == len(expected) == boundary(edges).count() > 500
    monkeypatch.setattr(search, "_FIRST_SLICE", 5)
    monkeypatch.setattr(search, "_PASSES_IN_A_SLICE", 0)
    monkeypatch.setattr(search, "_LONGEST_SLICE", 20)
    monkeypatch.setattr(expansion, "_BLOCK_WORDS", 7)
    assert np.array_equal(boundary(edges).to_array(jobs=3), expected)


def test_vertices_that_only_look_alike_are_not_merged(always_merge, monkeypatch):
    monkeypatch.setattr(twins, "_FOLDS", (1,))
    edges = blown_up(random_edges(Random(5), 8, 12), [2, 1, 1, 1, 1, 1, 1, 2])
    assert counts(edges) == brute_force(edges)
