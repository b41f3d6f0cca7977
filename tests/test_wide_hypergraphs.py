"""Many edges that share no vertex, and a G that is too large to hold."""

from itertools import combinations, islice, product
from random import Random

import pytest
from test_hitting_sets import brute_force, matching

import csp_vs
from csp_vs.learner import boundary, lone_edges, lower_bound
from csp_vs.learner.kernels.search import Search
from csp_vs.runtime import limits


@pytest.mark.parametrize("seed", range(40))
def test_lone_edges_against_brute_force(seed, monkeypatch):
    monkeypatch.setattr(lone_edges, "_WORTH_SETTING_ASIDE", 1)
    monkeypatch.setattr(lone_edges, "_BLOCK_WORDS", 1 + seed % 5)
    random = Random(seed)
    edges = [random.sample(range(5), random.randint(1, 3)) for _ in range(random.randint(0, 4))]
    edges += random.sample([[5], [6, 7], [8, 9, 10], [5, 0]], 3)
    right = brute_force(edges)
    for cap in (None, 1, 2, 3, 4, 5):
        found = list(csp_vs.hitting_sets(edges, max_size=cap))
        assert sorted(map(sorted, found)) == sorted(
            sorted(s) for s in right if len(s) <= (cap or 9)
        )


def test_lone_edges_need_no_search(monkeypatch):
    monkeypatch.delattr(Search, "__iter__")
    singles = [[vertex] for vertex in range(100, 200)]
    sets = csp_vs.hitting_sets(singles + matching(3))
    assert set(sets) == {frozenset([*range(100, 200), *rest]) for rest in product(*matching(3))}
    assert csp_vs.learn(sets.problem).count() == 3**3 and csp_vs.verify(sets)
    pairs = csp_vs.hitting_sets(matching(70))
    assert pairs.count() == 2**70 and len(set(islice(pairs, 99))) == 99 and csp_vs.verify(pairs)


def test_a_G_past_the_limit_is_refused_before_it_is_held(monkeypatch):
    held = []
    monkeypatch.setattr(limits, "LISTED_MEMBERS", 20_000)
    monkeypatch.setattr(boundary, "_EARLY_COUNT_BYTES", 800)
    G = csp_vs.learn(csp_vs.read([[n, n + 1] for n in range(50)], format="hypergraph")).G
    with pytest.raises(csp_vs.TooLarge, match="20,000"):
        G.collect(held.append(len(block)) or block for block in G.blocks())
    assert sum(held[:-1]) <= 100 < sum(held)


def test_a_G_that_is_slow_to_count_is_counted_late_unless_asked(monkeypatch):
    monkeypatch.setattr(limits, "LISTED_MEMBERS", 20_000)
    monkeypatch.setattr(boundary, "_EARLY_COUNT_BYTES", 8 * 100)
    monkeypatch.setattr(boundary, "_LATE_COUNT_BYTES", 8 * 1000)
    G = csp_vs.learn(csp_vs.read([[n, n + 1] for n in range(50)], format="hypergraph")).G
    block = next(G.blocks()).select([0] * 10)
    for count_early, blocks_taken in ((True, 11), (False, 101)):
        blocks = iter([block] * 500)
        monkeypatch.setattr(G, "_blocks", lambda *_, blocks=blocks: blocks)
        with pytest.raises(csp_vs.TooLarge, match="20,000"):
            G.packed(count_early)
        assert 500 - len(list(blocks)) == blocks_taken


def test_a_member_of_many_literals_on_one_attribute(cli, write):
    rows = "".join(f"v{n},w,no\n" for n in range(301))
    data = cli("learn", write("a,b,y\np,w,yes\nq,w,yes\n" + rows), "--kind", "set", "--json").json
    assert [sorted(member["a"]["not"]) for member in data["G"]] == [
        sorted(f"v{n}" for n in range(301))
    ]


def test_the_lower_bound_never_passes_the_size_of_G(monkeypatch):
    monkeypatch.setattr(lower_bound, "_VERTICES", 6)
    monkeypatch.setattr(lower_bound, "_WIDER", 0)
    random, nearly_reached = Random(1), 0
    subsets = [set(s) for size in range(10) for s in combinations(range(9), size)]
    for _ in range(60):
        edges = [random.sample(range(9), random.randint(1, 7)) for _ in range(random.randint(1, 7))]
        hitting = {frozenset(s) for s in subsets if all(s.intersection(e) for e in edges)}
        size = sum(all(s - {vertex} not in hitting for vertex in s) for s in hitting)
        graph = csp_vs.learn(csp_vs.hitting_sets(edges).problem).G.graph
        assert not lower_bound.surely_exceeds(graph, size), edges
        nearly_reached += lower_bound.surely_exceeds(graph, size // 2)
    assert nearly_reached > 10


@pytest.mark.parametrize("way", ["packed", "factors"])
def test_a_wide_G_past_the_limit_is_refused_before_any_member_is_listed(way, monkeypatch):
    monkeypatch.setattr(limits, "LISTED_MEMBERS", 100)
    G = csp_vs.learn(csp_vs.hitting_sets([n, n + 1] for n in range(1100)).problem).G
    monkeypatch.delattr(type(G), "_blocks")
    with pytest.raises(csp_vs.TooLarge, match="100"):
        getattr(G, way)()
