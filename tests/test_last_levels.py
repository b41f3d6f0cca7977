"""The last levels of the search, over renumbered candidates, find what the plain search finds."""

from itertools import islice
from random import Random

import numpy as np
import pytest
from reference import minimal_hitting_sets, same
from test_kernels import generated, vertex_sets, without_subproblems

import csp_vs
from csp_vs.experiments import generators
from csp_vs.learner import twins
from csp_vs.learner.kernels import mmcs, search
from csp_vs.runtime import kernel


@pytest.fixture(autouse=True)
def no_twins(monkeypatch):
    monkeypatch.setattr(twins, "_WORTH_MERGING", 1)


def short_slices(monkeypatch):
    monkeypatch.setattr(search, "_FIRST_SLICE", 20)
    monkeypatch.setattr(search, "_PASSES_IN_A_SLICE", 0)
    monkeypatch.setattr(search, "_LONGEST_SLICE", 300)


def assert_right(edges, hypergraph):
    G = csp_vs.learn(csp_vs.read(hypergraph(edges), format="hypergraph")).G
    assert sorted(map(sorted, vertex_sets(G))) == sorted(map(sorted, minimal_hitting_sets(edges)))


@pytest.mark.parametrize("count", [*range(1, 19), 40, 120])
def test_lists_of_every_length(count, hypergraph, both_ways):
    random = Random(count)
    for size in (2, 4, 7):
        assert_right([random.sample(range(1, 14), size) for _ in range(count)], hypergraph)


@pytest.mark.parametrize("candidates", [63, 64, 65, 66])
def test_as_many_candidates_as_lanes(candidates, hypergraph, both_ways):
    """No vertex is in all three edges, so each is a candidate of the root."""
    random = Random(candidates)
    places = [random.choice([{0}, {1}, {2}, {0, 1}, {1, 2}, {0, 2}]) for _ in range(candidates)]
    assert_right([[v for v, own in enumerate(places, 1) if e in own] for e in range(3)], hypergraph)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    "table",
    [(4, 30, 41, "interval"), (7, 40, 5, "interval"), (10, 40, 8, "tree"), (5, 20, 4, "set")],
)
def test_chains_with_pauses_inside_subproblems(table, seed, write, both_ways, monkeypatch):
    problem = generated(generators.random(*table, seed=seed), write)
    whole = csp_vs.learn(problem).G.to_array(jobs=1)
    short_slices(monkeypatch)
    assert np.array_equal(csp_vs.learn(problem).G.to_array(jobs=1 + seed % 3), whole)
    without_subproblems(monkeypatch)
    plain = csp_vs.learn(problem).G.to_array(jobs=1)
    assert len(whole) == len(plain) and not np.array_equal(whole, plain)
    assert np.array_equal(np.unique(whole, axis=0), np.unique(plain, axis=0))


@pytest.mark.parametrize("seed", range(3))
def test_intervals_against_the_textbook(seed, write, both_ways):
    problem = generated(generators.random(3, 18, 15, "interval", seed=seed), write)
    *_, row_by_row = csp_vs.candidate_elimination(problem)
    assert same(csp_vs.learn(problem).G, row_by_row.G)


def test_both_ways_give_one_order(write, monkeypatch):
    """A run starts interpreted and goes on compiled, from the path at which it paused."""
    problem, found = generated(generators.random(70, 40, 5, seed=1), write), []
    for allowance in (10**18, -1):
        monkeypatch.setattr(kernel, "ALLOWANCE", allowance)
        found.append(csp_vs.learn(problem).G.to_array())
    assert np.array_equal(*found)


def test_most_members_come_from_subproblems(write, monkeypatch):
    monkeypatch.setattr(kernel, "ALLOWANCE", 10**18)
    honest, found = mmcs.search_last_levels, []

    def watched(sub, output, place, depth, so_far):
        progress = honest(sub, output, place, depth, so_far)
        found.append(progress.found - so_far.found)
        return progress

    monkeypatch.setattr(mmcs, "search_last_levels", watched)
    G = csp_vs.learn(generated(generators.random(20, 60, seed=1), write)).G
    assert len(G.to_array(jobs=1)) < 1.1 * sum(found)


def test_a_replay_never_pauses(monkeypatch):
    """Renumbering a node with this many critical edges costs more than a slice is allowed."""
    random = Random(0)
    edges = [[1, 2, 3], [2, 4, 5, 6], [2, 4, 5, *range(100, 170)]]
    edges += [[1, 2, *random.sample(range(100, 1000), 8)] for _ in range(400)]
    edges += [[1, *random.sample(range(10, 30), 3)] for _ in range(4)]
    monkeypatch.setattr(kernel, "ALLOWANCE", 10**18)
    assert len(set(islice(csp_vs.hitting_sets(edges), 400))) == 400


@pytest.mark.parametrize("seed", range(12))
def test_dropping_redundant_rows_within_the_search(seed, monkeypatch):
    """Long chains with ties, missing cells and several positives, under each cap."""
    random = Random(seed)

    def cell(spread):
        return "?" if spread > 3 and random.random() < 0.03 else random.randint(-spread, spread)

    rows = [[*(cell(2) for _ in range(4)), "yes"] for _ in range(1 + seed % 3)]
    rows += [[*(cell(40) for _ in range(4)), "no"] for _ in range(60)]
    problem = csp_vs.read(rows, header=False, id_column=False, kind="interval")

    def members():
        G = csp_vs.learn(problem).G
        return [sorted(G.at_most(cap).to_array().tolist()) for cap in (None, 2, 3)]

    found = members()
    assert len(csp_vs.learn(problem).G.graph) > 100
    without_subproblems(monkeypatch)
    assert found == members() and len(found[0]) > 1000
