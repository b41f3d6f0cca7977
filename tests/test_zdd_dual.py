"""Edges that follow a pattern are dualised on a decision diagram."""

from itertools import islice, product
from random import Random

import numpy as np
import pytest
from reference import minimal_hitting_sets
from test_kernels import generated
from test_twins import boundary

import csp_vs
from csp_vs.experiments import generators
from csp_vs.learner import zdd_dual
from csp_vs.learner.kernels import zdd
from csp_vs.learner.kernels.appearance import by_appearance
from csp_vs.runtime import bits


@pytest.fixture
def always_tried(monkeypatch):
    monkeypatch.setattr(zdd_dual, "_MANY_EDGES", 1)
    monkeypatch.setattr(zdd_dual, "_NODES_PER_EDGE", 64)
    monkeypatch.setattr(zdd_dual, "_STEPS_PER_EDGE", 1024)
    monkeypatch.setattr(zdd, "_PREFIXES_PER_SET", 64)


@pytest.mark.parametrize("vertices", [5, 31, 32, 33, 63, 64, 65, 128, 129])
def test_sets_come_back_from_their_diagram(vertices, both_ways, monkeypatch):
    monkeypatch.setattr(zdd, "_FIRST_WORDS", 1)
    random = Random(vertices)
    corners = [v for v in (0, 1, 2, 31, 32, 62, 63, 64, 127, 128, vertices - 1) if v < vertices]
    for count in range(1, 18):
        masks = [sum({1 << v for v in random.choices(corners, k=4)}) for _ in range(count)]
        diagram = zdd.diagram_of(bits.from_masks(masks, vertices), 100)
        found = bits.to_masks(np.concatenate(list(zdd.sets_of(diagram, vertices))))
        assert sorted(found) == sorted(set(masks)) and zdd.size_of(diagram) == len(found)
        assert len(np.unique(diagram[2:], axis=0)) == len(diagram) - 2


def test_numbering_by_appearance(both_ways):
    sets = [[63, 128], [5, 63], [], [0, 31, 32, 64]]
    renumbered, old = by_appearance(bits.from_masks([sum(1 << v for v in s) for s in sets], 129))
    assert old.tolist() == [63, 128, 5, 0, 31, 32, 64]
    assert bits.to_masks(renumbered) == [0b11, 0b101, 0, 0b1111000]


def test_a_diagram_that_does_not_fit_is_given_up(both_ways):
    singletons = bits.from_masks([1 << v for v in range(10)], 10)
    assert zdd.diagram_of(singletons, 11) is None
    assert len(zdd.diagram_of(singletons, 12)) == 12
    assert zdd.diagram_of(bits.from_masks([0x00FF, 0xFF00], 16), 100) is None


@pytest.mark.parametrize("seed", range(40))
def test_against_brute_force(seed, always_tried):
    random = Random(seed)
    edges = [random.sample(range(11), random.randint(1 + seed % 3, 5)) for _ in range(2 + seed)]
    right = sorted(map(sorted, minimal_hitting_sets(edges)))
    assert zdd_dual.diagram_of_G(boundary(edges).graph) is not None
    assert sorted(map(sorted, csp_vs.hitting_sets(edges))) == right
    assert boundary(edges).count() == len(right)
    short = sorted(map(sorted, csp_vs.hitting_sets(edges, max_size=3)))
    assert short == [members for members in right if len(members) <= 3]


@pytest.mark.parametrize(
    "made",
    [
        generators.threshold(100),
        generators.threshold(130, seed=1),
        generators.self_dual_threshold(102),
        generators.self_dual_fano(30),
        generators.dual_matching(12),
    ],
    ids=["TH", "TH renumbered", "SDTH", "SDFP", "dual matching"],
)
def test_the_published_families_take_the_diagram(made, write):
    problem = generated(made, write)
    G = csp_vs.learn(problem).G
    assert zdd_dual.diagram_of_G(G.graph) is not None
    verdict = csp_vs.verify(problem)
    assert (verdict.verdict, verdict.G_size, G.count()) == ("verified", made.G_size, made.G_size)


def test_too_many_steps_or_nodes_leave_it_to_the_search(write, monkeypatch):
    G = csp_vs.learn(generated(generators.threshold(100), write)).G
    monkeypatch.setattr(zdd_dual, "_STEPS_PER_EDGE", 0.01)
    assert zdd_dual.diagram_of_G(G.graph) is None
    assert len(G.to_array()) == G.count() == 51
    # In this order the edges have a small diagram, and their unions have not.
    order = np.argsort(bits.column_counts(G.graph.edges, 100), kind="stable")
    edges = zdd.diagram_of(bits.select_columns(G.graph.edges, order), 1000)
    assert zdd_dual._dualised(edges, 100, 300) is None


def test_a_huge_G_is_lazy_and_counted():
    dual = product(*((v, v + 1) for v in range(0, 24, 2)))
    G = boundary([*dual, *((v, v + 1) for v in range(100, 220, 2))])
    assert zdd.size_of(zdd_dual.diagram_of_G(G.graph)) == G.count() == 12 * 2**60
    assert len(set(islice(G, 300))) == 300
    with pytest.raises(csp_vs.TooLarge):
        G.to_array()
