"""G by size and by attribute, and its shortest members first."""

from collections import Counter
from math import comb
from random import Random

import pytest
from reference import KINDS, minimal_hitting_sets, random_case, tolerant_case

import csp_vs
from csp_vs.learner import shortest


@pytest.mark.parametrize("make", [random_case, tolerant_case])
def test_breakdowns_and_first_members_agree_with_brute_force(make):
    random, cut = Random(3), 0
    for _ in range(300):
        case = make(random, KINDS)
        G = csp_vs.learn(case.problem()).G
        members = [member or {} for member in case.jsons(case.G)]
        assert G.count_by_size() == Counter(map(len, members)), case
        used = {c.name: sum(c.name in member for member in members) for c in case.columns}
        assert G.count_by_attribute() == used, case
        if len(members) > 2:
            first = [h for block in shortest.shortest_first(G, 2) for h in block][:2]
            assert [len(h.constraints) for h in first] == sorted(map(len, members))[:2], case
            cut += 1
    assert cut > 5


def test_a_product_is_not_listed(cli, hypergraph):
    """Each part is hit by its first vertex, or by the other two."""
    path = hypergraph([[3 * part + 1, 3 * part + other] for part in range(100) for other in (2, 3)])
    by_size = cli("count", path, "--by", "size", "--json").json["by"]
    assert by_size == {str(100 + k): str(comb(100, k)) for k in range(101)}
    by_attribute = cli("count", path, "--by", "attribute", "--json").json["by"]
    assert list(by_attribute.values()) == [str(2**99)] * 300


def test_an_attribute_of_many_parts_counts_once():
    """Negative row i is rejected by leaving i out of the set, or by flag i."""
    flags = [f"flag{i}" for i in range(70)]
    rows = [{"set": "kept", **dict.fromkeys(flags, "on"), "class": "yes"}]
    rows += [rows[0] | {"set": flag, flag: "off", "class": "no"} for flag in flags]
    G = csp_vs.learn(csp_vs.read(rows, schema={"set": {"kind": "set"}})).G
    assert G.count_by_size() == Counter({k + 1: comb(70, k) for k in range(70)}) + Counter({70: 1})
    assert G.count_by_attribute() == {"set": 2**70 - 1, **dict.fromkeys(flags, 2**69)}


@pytest.mark.parametrize("words", [["--of", "S"], ["--of", "space"], ["--terms", "2"]])
def test_by_is_only_for_a_G_of_conjunctions(words, cli, hypergraph):
    outcome = cli("count", hypergraph([[1, 2]]), "--by", "size", *words)
    assert outcome.status != 0 and "--by" in outcome.err


def random_edges():
    random = Random(8)
    return [random.sample(range(1, 19), 5) for _ in range(25)]


def test_a_cut_listing_has_the_shortest_members(cli, hypergraph, both_ways):
    path, sizes = hypergraph(random_edges()), sorted(map(len, minimal_hitting_sets(random_edges())))
    for limit in (1, 40, len(sizes) - 1):
        shown = cli("learn", path, "--json", "--limit", limit).json
        assert list(map(len, shown["G"])) == sizes[:limit] and not shown["G_complete"]
    whole = cli("learn", path, "--json", "--limit", 0).json
    assert cli("learn", path, "--json", "--limit", len(sizes)).json == whole


def test_the_listing_is_full_when_the_work_runs_out(cli, hypergraph, monkeypatch):
    monkeypatch.setattr(shortest, "_WORK", 0)
    path = hypergraph(random_edges())
    met_first = cli("learn", path, "--json", "--limit", 0).json["G"][:41]
    assert cli("learn", path, "--json").json["G"] == sorted(met_first, key=len)[:40]
