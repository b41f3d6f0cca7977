"""The compiled paths at word boundaries, at depth, and on several cores."""

import os
import platform
import subprocess
import sys
from itertools import islice
from math import prod
from pathlib import Path
from random import Random

import numpy as np
import pytest
from reference import minimal_hitting_sets, same

import csp_vs
from csp_vs.experiments import generators
from csp_vs.learner import counting, redundant_rows, store
from csp_vs.learner.kernels import jobs, mmcs, search
from csp_vs.learner.kernels.jobs import Tally
from csp_vs.learner.kernels.shape import ShapeArrays
from csp_vs.runtime import kernel


def vertex_sets(G):
    return [frozenset(map(int, member.to_json())) for member in G]


def generated(made, write, name="problem.csv"):
    return csp_vs.read(write(made.data, name), **made.options)


def without_subproblems(monkeypatch):
    """Chains that may fork are searched over all edges and vertices, to the last level."""
    honest = ShapeArrays.of
    monkeypatch.setattr(ShapeArrays, "of", lambda *given: honest(*given)._replace(has_forks=True))


def hitting_set_count(edges, vertices):
    """By inclusion-exclusion."""
    unions = [(frozenset(), 1)]
    for edge in edges:
        unions += [(union | set(edge), -sign) for union, sign in unions]
    return sum(sign * 2 ** (vertices - len(union)) for union, sign in unions)


@pytest.mark.parametrize("width", [31, 32, 33, 63, 64, 65, 128, 129, 400])
def test_word_boundaries(width, hypergraph, both_ways, monkeypatch):
    random = Random(width)
    corners = [
        v for v in (1, 30, 31, 32, 33, 62, 63, 64, 65, 66, 127, 128, 129, width) if v <= width
    ]
    edges = [{*random.sample(corners, 2), random.randint(1, width)} for _ in range(7)]
    # One more edge brings every other vertex into play.
    edges.append(set(range(1, width + 1)) - set().union(*edges) | {width})
    problem = csp_vs.read(hypergraph(edges))
    space, expected = csp_vs.learn(problem), minimal_hitting_sets(edges)
    found = vertex_sets(space.G)
    assert len(problem.attributes) == width
    assert len(found) == len(expected) == space.G.count()
    assert set(found) == expected
    assert space.count() == hitting_set_count(edges, width)
    rows = np.unpackbits(space.G.to_array().view(np.uint8), axis=1, bitorder="little")
    assert [frozenset(np.flatnonzero(row) + 1) for row in rows] == found
    assert csp_vs.verify(problem).verdict == "verified"
    without_subproblems(monkeypatch)
    assert sorted(map(sorted, vertex_sets(space.G))) == sorted(map(sorted, expected))


@pytest.mark.skipif(platform.machine() != "x86_64", reason="names a processor of x86")
@pytest.mark.parametrize(
    ("processor", "features"), [("generic", ""), ("haswell", "+avx2,+bmi,+bmi2,+popcnt")]
)
def test_machine_code_for_older_processors(processor, features):
    settings = os.environ | {"NUMBA_CPU_NAME": processor, "NUMBA_CPU_FEATURES": features}
    chosen = (
        "compiled and (word_boundaries and not 400 or every_length or lanes or textbook)"
        " or operations and not 4200"
    )
    names = ("test_kernels.py", "test_edge_lists.py", "test_last_levels.py")
    files = [str(Path(__file__).with_name(name)) for name in names]
    words = [sys.executable, "-m", "pytest", "-q", "-k", chosen, *files]
    result = subprocess.run(words, env=settings, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout


def assert_sparse_problems_agree(hypergraph, seed, trials, vertices, size):
    random = Random(seed)
    for _ in range(trials):
        edges = [
            random.sample(range(1, vertices + 1), random.choice([2, 2, 3])) for _ in range(size)
        ]
        found = vertex_sets(csp_vs.learn(csp_vs.read(hypergraph(edges))).G)
        assert sorted(map(sorted, found)) == sorted(map(sorted, minimal_hitting_sets(edges)))


def test_sparse_problems_with_many_forced_vertices(hypergraph, both_ways, monkeypatch):
    monkeypatch.setattr(search, "_FIRST_SLICE", 10)
    monkeypatch.setattr(search, "_PASSES_IN_A_SLICE", 0)
    assert_sparse_problems_agree(hypergraph, seed=1, trials=40, vertices=14, size=40)


def test_any_edge_will_do_to_branch_on(hypergraph, monkeypatch):
    monkeypatch.setattr(kernel, "ALLOWANCE", float("inf"))
    monkeypatch.setattr(mmcs, "_LEADING_EDGES", 2)
    assert_sparse_problems_agree(hypergraph, seed=2, trials=20, vertices=12, size=35)


def test_searches_on_sets_that_lie_on_the_heap(write, monkeypatch):
    problem = generated(generators.random(6, 30, 7, "interval", seed=3), write)
    expected = csp_vs.learn(problem).G.to_array()
    monkeypatch.setattr(kernel, "ALLOWANCE", -1)
    monkeypatch.setattr(search, "width_of", lambda words: words)
    monkeypatch.setattr(search, "WORDS_IN_A_SLOT", 0)
    assert np.array_equal(csp_vs.learn(problem).G.to_array(), expected)


def test_thousands_of_constraints_in_one_member(hypergraph):
    problem = csp_vs.read(hypergraph([*([v] for v in range(1, 3001)), [3001, 3002]]))
    forced = frozenset(range(1, 3001))
    assert vertex_sets(csp_vs.learn(problem).G) == [forced | {3001}, forced | {3002}]
    assert csp_vs.verify(problem).G_size == 2


def test_a_long_path_is_counted_by_the_diagram(hypergraph, monkeypatch):
    monkeypatch.setattr(counting, "best_plan", lambda network: None)
    space = csp_vs.learn(csp_vs.read(hypergraph([v, v + 1] for v in range(1, 300))))
    covers, minimal = [1, 2], [1, 1, 2]
    for _ in range(299):
        covers.append(covers[-1] + covers[-2])
        minimal.append(minimal[-2] + minimal[-3])
    assert (space.count(), space.G.count()) == (covers[300], minimal[300])


@pytest.mark.parametrize("kind", ["value", "set", "tree", "interval"])
def test_cuts_and_cores_never_change_the_result(kind, write, monkeypatch):
    attributes, values = {"value": (20, 2), "set": (5, 4)}.get(kind, (8, 6))
    problem = generated(generators.random(attributes, 25, values, kind, seed=3), write)
    expected = csp_vs.learn(problem).G.to_array(jobs=1)
    *_, row_by_row = csp_vs.candidate_elimination(problem)
    assert same(csp_vs.learn(problem).G, row_by_row.G)
    monkeypatch.setattr(search, "_FIRST_SLICE", 20)
    monkeypatch.setattr(search, "_PASSES_IN_A_SLICE", 0)
    monkeypatch.setattr(search, "_LONGEST_SLICE", 150)
    for cores in (1, 3):
        assert np.array_equal(csp_vs.learn(problem).G.to_array(jobs=cores), expected)
    by_kernel = csp_vs.learn(problem).count(jobs=3)
    monkeypatch.setattr(counting, "_STEPS_LONG_EDGES", 0)
    monkeypatch.setattr(counting, "_STEPS_SHORT_EDGES", 0)
    assert csp_vs.learn(problem).count() == by_kernel
    assert csp_vs.learn(problem).G.count() == len(expected)


def test_a_search_that_runs_out_of_stack_is_run_again(write, monkeypatch, both_ways):
    problem = generated(generators.sparse(16, 40, 3, seed=1), write)
    expected = csp_vs.learn(problem).G.to_array(), csp_vs.learn(problem).count()
    honest, stops = search.Call.__call__, []

    def watched(call, *arguments):
        found = honest(call, *arguments)
        stops.append(call.paused_at)
        return found

    monkeypatch.setattr(search.Call, "__call__", watched)
    monkeypatch.setattr(search, "_FIRST_SLOTS", 2)
    assert np.array_equal(csp_vs.learn(problem).G.to_array(), expected[0])
    assert search.STACK_FULL in stops
    stops.clear()
    assert csp_vs.learn(problem).count() == expected[1] and search.STACK_FULL in stops


def test_counts_with_long_chains_exceed_a_machine_word(write):
    problem = generated(generators.random(30, 1, 41, "interval", seed=1), write)
    covering = prod(21 * (21 - abs(point - 20)) for point in problem.points[1].tolist())
    assert csp_vs.learn(problem).count() == 21**60 - covering


def test_dropping_redundant_rows_keeps_G(write, monkeypatch):
    problem = generated(generators.random(3, 400, 200, "interval", seed=5), write)
    expected = list(csp_vs.learn(problem).G)
    monkeypatch.setattr(redundant_rows, "_SMALL_MATRIX_BITS", 0)
    assert same(csp_vs.learn(problem).G, expected)
    assert csp_vs.verify(problem).G_size == len(expected) > 100


def test_a_huge_G_is_lazy_counted_and_refused_whole(write):
    space = csp_vs.learn(generated(generators.haussler(100), write))
    assert len(set(islice(space.G, 500))) == 500
    assert (space.count(), space.G.count()) == (3**100, 2**100)
    assert list(space.G.at_most(99)) == []
    with pytest.raises(csp_vs.TooLarge):
        space.G.to_array()
    with pytest.raises(csp_vs.Undecided), csp_vs.budget(timeout=0.05):
        sum(map(len, space.G.blocks()))


def test_a_count_whose_single_nodes_are_dear_is_not_interpreted(monkeypatch):
    random = np.random.default_rng(0)
    rows = [[*cells, "no"] for cells in random.random((16, 12)).round(4).tolist()]
    problem = csp_vs.read([[*[0.5] * 12, "yes"], *rows], header=False, kind="interval")
    asked = []

    def pick(work):
        asked.append(work)
        raise csp_vs.Undecided("no need to go on")

    monkeypatch.setattr(Tally.kernel, "pick", pick)
    with pytest.raises(csp_vs.Undecided):
        csp_vs.learn(problem).count()
    assert asked[0] > kernel.ALLOWANCE


@pytest.mark.parametrize("cores", [1, 2, 4])
def test_blocks_written_in_place_or_in_used_rows_are_the_same(cores, write, monkeypatch):
    G = csp_vs.learn(generated(generators.random(70, 22, 3, seed=1), write)).G
    monkeypatch.setattr(kernel, "ALLOWANCE", -1)
    streamed = np.concatenate([block.words for block in G.blocks()])
    monkeypatch.setattr(jobs, "_BLOCK_WORDS", 500)
    monkeypatch.setattr(search, "_LONGEST_SLICE", 1 << 12)
    monkeypatch.setattr(store, "_FIRST_WORDS", 1 << 14)
    monkeypatch.setattr(store, "_GROWTH", 2)
    honest, in_place = store.Store.rows_for_block, []

    def watched(own, *given):
        rows = honest(own, *given)
        in_place.append(np.shares_memory(rows, own._words))
        return rows

    monkeypatch.setattr(store.Store, "rows_for_block", watched)
    assert np.array_equal(G.to_array(jobs=cores).view(np.int64), streamed)
    assert set(in_place) == {True, False} or cores > 1
