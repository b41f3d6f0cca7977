"""Sets in and sets out: `hitting_sets`, the text and JSON of `learn`, claims and faults."""

import json
from itertools import combinations, islice
from random import Random

import pytest

import csp_vs

CHAIN = [[5, 8], [8, 40]]
CHAIN_SETS = {frozenset({8}), frozenset({5, 40})}
ODD_VERTICES = [1, "1", " 1", "a", "A", None, "", (1, 2), frozenset({1}), 2.5, b"x", "?", object()]


def subsets(vertices):
    return [frozenset(s) for size in range(len(vertices) + 1) for s in combinations(vertices, size)]


def brute_force(edges):
    vertices = list({vertex for edge in edges for vertex in edge})
    hitting = [s for s in subsets(vertices) if all(s & set(edge) for edge in edges)]
    return {s for s in hitting if not any(other < s for other in hitting)}


def matching(pairs):
    return [[2 * pair, 2 * pair + 1] for pair in range(pairs)]


@pytest.mark.parametrize("seed", range(60))
def test_against_brute_force(seed):
    random = Random(seed)
    vertices = random.sample(ODD_VERTICES if seed % 2 else range(200), 7)
    sizes = [random.choice([0] + [1, 2, 2, 3, 4] * 6) for _ in range(random.randint(0, 7))]
    edges = [random.choice([list, set, tuple])(random.sample(vertices, size)) for size in sizes]
    sets, right = csp_vs.hitting_sets(iter(edges)), brute_force(edges)
    assert (set(sets), len(list(sets)), len(sets)) == (right, len(right), len(right))
    assert bool(sets) == bool(right)
    assert {s for s in subsets(vertices) if s in sets} == right
    capped, short = csp_vs.hitting_sets(edges, max_size=2), {s for s in right if len(s) <= 2}
    assert (set(capped), len(capped)) == (short, len(short))
    assert {s for s in subsets(vertices) if s in capped} == short
    assert csp_vs.verify(capped, short)
    assert csp_vs.verify(sets) and csp_vs.verify(sets, right)
    assert csp_vs.verify(sets.problem, list(map(list, right)))
    for dropped in right:
        faults = csp_vs.verify(sets, list(right - {dropped})).faults
        assert [(fault.kind, fault.vertices) for fault in faults] == [("missing", dropped)]


def test_a_huge_family_is_lazy():
    sets = csp_vs.hitting_sets(matching(100))
    assert sets.count() == 2**100 and sets.count_by_size() == {100: 2**100}
    assert all(found in sets for found in islice(sets, 50))
    assert repr(sets).endswith(", …]") and csp_vs.verify(sets)


def test_the_timeout_stops_a_pass():
    with pytest.raises(csp_vs.Undecided, match=r"0\.3 s"):
        for _ in csp_vs.hitting_sets(matching(60), timeout=0.3):
            pass


@pytest.mark.parametrize(
    ("edges", "message"),
    [([[1], [[2]]], "edge 2.*not hashable"), ([[float("nan")]], "NaN"), (3, "list of edges")],
)
def test_bad_edges(edges, message):
    with pytest.raises(csp_vs.InputError, match=message):
        csp_vs.hitting_sets(edges)


def test_files_give_numbers_or_names(write):
    assert set(csp_vs.hitting_sets(write("p hs 40 2\n5 8\n8 40\n", "h.hgr"))) == CHAIN_SETS
    assert list(csp_vs.hitting_sets(write("tap\n", "h.txt"))) == [{"tap"}]


@pytest.mark.parametrize(
    "claim",
    [
        [{8}, {5, 40}],
        ([8], [40, 5]),
        {"G": [[8], [5, 40]]},
        {"hitting_sets": [[8], [5, 40]]},
        ([{5, 8, 40}], [{8}, {5, 40}]),
        ([[1, 1, 1]], [["?", 1, "?"], [1, "?", 1]]),
        csp_vs.hitting_sets(CHAIN),
    ],
)
def test_claims_as_values(claim):
    assert csp_vs.verify(csp_vs.hitting_sets(CHAIN), claim)


@pytest.mark.parametrize(
    "text",
    [
        "8\n40 5\n",
        "{8}\n{5, 40}\n",
        "[[8], [5, 40]]",
        '{"G": [[8], [5, 40]]}',
        '{"S": [[5, 8, 40]], "G": [[8], [5, 40]]}',
        "S: {5, 8, 40}\nG: {{8}, {5, 40}}\n",
        "S: <1, 1, 1>\nG: {<?, 1, ?>, <1, ?, 1>}\n",
    ],
)
def test_claims_as_text(text, write):
    assert csp_vs.verify(csp_vs.hitting_sets(CHAIN), write(text, "claim.txt"))
    other = csp_vs.hitting_sets([*CHAIN, [5, 40]])
    assert csp_vs.verify(other, write(text, "claim.txt")).verdict == "refuted"


def test_a_stray_vertex_stops_with_its_place(write):
    sets = csp_vs.hitting_sets(CHAIN)
    with pytest.raises(csp_vs.InputError, match="line 3: 2 is not a vertex"):
        csp_vs.verify(sets, write("8\n5 40\n2\n0\n1\n1\n", "claim.txt"))
    with pytest.raises(csp_vs.InputError, match="set 2: 6 is not a vertex"):
        csp_vs.verify(sets, [{8}, {5, 6}])


def test_learn_prints_sets(cli, hypergraph):
    assert cli("learn", hypergraph(CHAIN)).out.endswith("G:\n  {8}\n  {5, 40}\n")
    data = cli("learn", hypergraph(CHAIN), "--json").json
    assert data["hitting_sets"] == [[8], [5, 40]]
    assert data["G"] == [{"8": "1"}, {"5": "1", "40": "1"}]
    assert cli("learn", hypergraph(CHAIN), "--json", "--limit", 1).json["hitting_sets"] == [[8]]


def test_faults_are_sets(cli, hypergraph, write):
    words = ["verify", hypergraph(CHAIN), "--claim", write("5\n8 40\n", "claim.txt")]
    text = cli(*words).out
    assert "{5} (line 1) in G is wrong on row 3 (negative): the edge {8, 40}" in text
    assert "{8, 40} (line 2) is in G, but the looser {8} is consistent" in text
    fault = next(f for f in cli(*words, "--json").json["faults"] if f["kind"] == "not_maximal")
    assert (fault["vertices"], fault["witness_vertices"]) == ([8, 40], [8])
    assert fault["witness"] == {"8": "1"}


def test_both_lists_in_json_are_checked(cli, hypergraph, write):
    path = hypergraph(CHAIN)
    data = cli("learn", path, "--json").json
    for key in ("G", "hitting_sets"):
        claim = write(json.dumps({**data, key: data[key][:1]}), "claim.json")
        assert cli("verify", path, "--claim", claim).status == 1


@pytest.mark.parametrize(
    "text",
    [
        "5 8\n8 40\n",
        "0 1 2\n1\n",
        "1\n",
        "# no edge\n",
        "4 5\n{}\n",
        "{}\n",
        'tap "main drain"\n"main drain" "7" host:80 "{x}" S G\n"a=b" "é \\"" "?"\n',
    ],
)
def test_all_that_learn_writes_is_a_claim(text, cli, write, tmp_path):
    given = [write(text, "h.dat"), "--format", "hypergraph"]
    printed = cli("learn", *given, "--out", tmp_path / "G.dat").out
    as_json = cli("learn", *given, "--json").out
    for claim in (write(printed, "G.txt"), write(as_json, "G.json"), tmp_path / "G.dat"):
        result = cli("verify", *given, "--claim", claim)
        assert result.status == 0, (claim.read_text(), result)
    sets = csp_vs.hitting_sets(given[0])
    assert set(csp_vs.hitting_sets(tmp_path / "G.dat")) == brute_force(list(sets))


def test_no_set_is_not_the_empty_set(write):
    no_edge, empty_edge = csp_vs.hitting_sets([]), csp_vs.hitting_sets([[1], []])
    assert (list(no_edge), list(empty_edge)) == ([frozenset()], [])
    for nothing in ([], write("", "none.txt")):
        assert csp_vs.verify(empty_edge, nothing)
        assert csp_vs.verify(no_edge, nothing).verdict == "refuted"
    assert csp_vs.verify(empty_edge, [set()]).verdict == "refuted"
