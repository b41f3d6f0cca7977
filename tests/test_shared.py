"""The textbook cases, files from the wild, data sets and corpus that lie beside the checkout."""

import csv
import json

import pytest
from reference import same

import csp_vs


def test_textbook_cases(shared, cli):
    paths = sorted((shared / "cases" / "textbook").glob("*.csv"))
    assert paths
    for path in paths:
        expected = json.loads(path.with_suffix(".expected.json").read_text("utf-8"))
        data = [path, "--schema", path.with_suffix(".toml"), "--json"]
        learned, counts = (
            cli("learn", *data, "--trace", "--limit", 0).json,
            cli("count", *data).json,
        )
        for found, wanted in [
            (learned, expected),
            *zip(learned["trace"], expected.get("trace", [])),
        ]:
            assert same(found["S"], wanted["S"]) and same(found["G"], wanted["G"]), path.name
        assert (learned["collapsed_at"] is None) == bool(expected["S"]), path.name
        if "collapsed_at" in expected:
            assert learned["collapsed_at"] == expected["collapsed_at"], path.name
        assert (counts["hypotheses"], counts["size"]) == (expected["hypotheses"], expected["size"])
        assert cli("verify", *data).json["method"] == "enumeration"
        assert cli("verify", *data, "--claim", path.with_suffix(".expected.json")).status == 0


def test_classic_formats(shared, cli):
    folder = shared / "cases" / "classic"
    indexed = [folder / "samples.txt", "--schema", folder / "hypothesis.txt"]
    trace = cli("learn", *indexed, "--trace", "--json").json["trace"]
    assert [(len(step["S"]), len(step["G"])) for step in trace] == [(1, 1), (1, 1), (1, 3), (1, 2)]
    out = cli("learn", folder / "swimming.txt").out
    assert out.endswith(
        "⟨Sunny, Warm, High, Strong, ?⟩\nG:\n  ⟨Sunny, ?, High, ?, ?⟩\n  ⟨?, Warm, High, ?, ?⟩\n"
    )
    assert cli("verify", *indexed).status == cli("verify", folder / "swimming.txt").status == 0


def test_wild_files(shared, cli):
    folder = shared / "cases" / "wild"
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items():
        data = [folder / name, *expected["options"], "--json"]
        result = cli("learn", *data)
        assert result.status == (2 if "refused" in expected else 0), name
        if result.status == 0:
            names = result.json["attributes"]
            assert (result.json["rows"], len(names)) == (expected["rows"], expected["attributes"])
            assert cli("count", *data).json["size"] == expected["size"]
            for side in "SG":
                shown = [
                    " | ".join(h.get(x, "?").lower() for x in names) for h in result.json[side]
                ]
                assert sorted(shown) == sorted(expected[side]), name


DATA = {
    "agaricus": {"target": 1, "positive": "e"},
    "mushroom": {"positive": "e"},
    "zoo.data": {"ignore": 1, "positive": 5},
    "zoo.arff": {"positive": "bird"},
    "vote": {"positive": "republican"},
    "soybean": {"positive": "brown-spot"},
    "iris": {"positive": "Iris-setosa", "kind": "interval"},
    "splice": {"positive": "EI"},
    "monks": {"target": "class"},
}


def data_set(shared, name, **more):
    options = next((own for start, own in DATA.items() if name.startswith(start)), {})
    return csp_vs.read(shared / "data" / name, **options | more)


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines(), delimiter="\t"))


def test_data_sets_load_whole(shared):
    for entry in rows_of(shared / "data" / "SOURCES.tsv"):
        assert len(data_set(shared, entry["file"])) == int(entry["rows"]), entry["file"]


def test_known_results_on_data_sets(shared):
    assert csp_vs.learn(data_set(shared, "zoo.data")).G.count() == 24
    assert csp_vs.verify(data_set(shared, "iris.csv"))
    for name, terms in (("monks-1.train.arff", 4), ("tic-tac-toe.arff", 8)):
        assert csp_vs.learn(data_set(shared, name, terms="min")).terms == terms
    mushrooms = data_set(shared, "mushroom.arff", positive="p", terms=8)
    assert mushrooms.first_error(csp_vs.learn(mushrooms).hypothesis) is None


@pytest.mark.parametrize(
    ("name", "fewest"),
    [("weather.nominal.arff", 4), ("vote.arff", 19), ("soybean.arff", 47), ("mushroom.arff", 920)],
)
def test_fewest_rows_to_drop(shared, name, fewest):
    assert len(csp_vs.learn(data_set(shared, name)).explain().drop) == fewest


def test_corpus_sizes(shared):
    for entry in rows_of(shared / "corpus" / "expected.tsv"):
        space = csp_vs.learn(csp_vs.read(shared / "corpus" / entry["file"]))
        assert space.G.count() == int(entry["G_size"]), entry["file"]
        assert not entry["size"] or space.count() == int(entry["size"]), entry["file"]


def test_a_wide_proof(shared):
    verdict = csp_vs.verify(csp_vs.read(shared / "corpus" / "splice-1-100.csv"))
    assert (verdict.verdict, verdict.G_size) == ("verified", 48_632)
