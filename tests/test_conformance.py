"""The shared suites pass every kind and representation, and fail broken ones."""

import runpy

import pytest
from conftest import ENJOYSPORT, ROOT

import csp_vs
from csp_vs import representations
from csp_vs.conformance import check_kind, check_representation
from csp_vs.model.attribute import KINDS
from csp_vs.model.kinds import attribute_from_schema
from csp_vs.model.kinds.interval import Interval
from csp_vs.representations.hirsh import SpecificAndNegatives

TAXONOMIES = [
    {"a": "ab", "b": "ab", "ab": "same", "same": "top", "c": "only", "only": "top", "top": "root"},
    {"a": "left", "b": "left", "c": "right", "d": "right"},
    {"a": "root"},
]
ENTRIES = [{"kind": "tree", "parents": parents} for parents in TAXONOMIES] + [
    {"kind": kind, "values": values, "inferred": inferred}
    for kind in sorted(KINDS.keys() - {"tree"})
    for values, inferred in (([1], False), ([1, 2, 3, 4], False), ([], True), ([1, 2], True))
]


@pytest.mark.parametrize("entry", ENTRIES, ids=str)
def test_kinds(entry):
    check_kind(attribute_from_schema("x", entry))


def test_a_kind_from_outside(write):
    AtLeast = runpy.run_path(str(ROOT / "examples" / "threshold_kind.py"))["AtLeast"]
    check_kind(AtLeast("x", ["low", "mid", "high"]))
    schema = {"x": {"kind": "at_least", "values": ["low", "mid", "high"]}}
    problem = csp_vs.read(write("x,l\nhigh,yes\nlow,no\n"), schema=schema)
    assert [member.to_json() for member in csp_vs.learn(problem).G] == [{"x": "mid"}]
    del KINDS["at_least"]


def test_a_kind_with_wrong_clauses_fails():
    class Gappy(Interval):
        def add_clauses(self, cnf, accepts, is_any):
            cnf.add(is_any, *(-point for point in accepts))

    with pytest.raises((AssertionError, KeyError)):
        check_kind(Gappy("x", [1, 2, 3, 4]))


@pytest.mark.parametrize("name", representations.names())
def test_representations(name):
    check_representation(representations.representation_named(name), trials=80)


class OffByOne(SpecificAndNegatives):
    def count(self):
        return super().count() + 1


def test_a_wrong_representation_fails():
    with pytest.raises(AssertionError, match="count"):
        check_representation(OffByOne)


def test_compare(cli):
    result = cli("compare", ENJOYSPORT, "--json")
    assert (result.status, result.json["agree"], len(result.json["representations"])) == (
        0,
        True,
        7,
    )
    assert (result.json["collapsed"], result.json["collapsed_at"]) == (False, None)
    for own in result.json["representations"]:
        assert own["operations"]["count"]["answer"] == "6" and own["stored_size"] > 0


def test_compare_says_that_the_space_is_collapsed():
    comparison = csp_vs.compare(csp_vs.read(ROOT / "examples" / "picnic.csv"), only=["smirnov"])
    assert "collapses at row 3, so these are the times for an empty space" in repr(comparison)
    assert (comparison.to_json()["collapsed"], comparison.to_json()["collapsed_at"]) == (True, 3)


def test_an_outside_representation_that_disagrees(cli, tmp_path, monkeypatch):
    (tmp_path / "outside-1.dist-info").mkdir()
    (tmp_path / "outside-1.dist-info" / "METADATA").write_text("Name: outside\nVersion: 1\n")
    entry = "[csp_vs.representations]\nliar = test_conformance:OffByOne\n"
    (tmp_path / "outside-1.dist-info" / "entry_points.txt").write_text(entry)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PYTHONPATH", f"{tmp_path}:{ROOT / 'tests'}")
    status, out, _ = cli("compare", ENJOYSPORT, "--only", "hirsh", "--only", "liar")
    assert status == 1 and "DISAGREE on count" in out


def test_running_out_of_room_is_said(cli, write):
    result = cli("compare", write("a," * 30 + "yes\n"), "--only", "explicit", "--json")
    operations = result.json["representations"][0]["operations"]
    assert (operations["add"]["status"], operations["G"]["status"]) == ("out of room", "not run")


def test_compare_languages(cli, write):
    rows = "".join(f"{x},{c},{int(3 <= x <= 6)}\n" for x in range(9, 0, -1) for c in "abc")
    found = {
        x["language"]: x
        for x in cli("compare", write(rows), "--languages", "--json").json["languages"]
    }
    assert [found[name]["consistent"] for name in ("value", "set", "interval", "2-term DNF")] == [
        False,
        True,
        True,
        False,
    ]
    assert found["fewest-term DNF"]["terms"] == 4 and found["interval"]["accuracy"] == 1
