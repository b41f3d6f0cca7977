"""`check --data` and `--claim` compare what the files hold with what is proved."""

import hashlib
import json
import shutil

import pandas
import pytest
from conftest import ENJOYSPORT, ENJOYSPORT_SCHEMA, ROOT
from forging import edit

import csp_vs

TABLE = ENJOYSPORT.read_text()
S = "S: <Sunny, Warm, ?, Strong, ?, ?>\n"
SKY, AIR = "<Sunny, ?, ?, ?, ?, ?>", "<?, Warm, ?, ?, ?, ?>"


@pytest.fixture
def proved(cli, tmp_path):
    def prove(*words):
        assert cli("verify", *words, "--certificate", tmp_path / "c").status == 0
        return tmp_path / "c"

    return prove


def test_the_same_files(cli, proved, write):
    claim = write(f"{S}G: {SKY}, {AIR}", "claim.txt")
    folder = proved(ENJOYSPORT, "--claim", claim)
    result = cli("check", folder, "--data", ENJOYSPORT, "--claim", claim, "--json")
    assert result.status == 0
    assert all(
        "has the recorded SHA-256" in result.json["certificate"][k] for k in ("data", "claim")
    )


def test_the_same_problem_in_other_bytes(proved, write):
    header, *rows = TABLE.splitlines()
    folder = proved(ENJOYSPORT)
    for text in (TABLE.replace("\n", "\r\n").replace(",", ";"), "\n".join([header, *rows[::-1]])):
        verdict = csp_vs.check(folder, data=write(text))
        assert verdict and "not those recorded" in verdict.certificate["data"]
    assert csp_vs.check(folder, data=pandas.read_csv(ENJOYSPORT))


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        (TABLE.replace("yes", "no", 1), {}, "row 1 has"),
        (TABLE.replace("Normal", "x").replace("High", "Normal").replace("x", "High"), {}, "row 3"),
        (TABLE.replace("Rainy", "Snowy"), {}, "'Sky' has other values"),
        (TABLE + TABLE.splitlines()[1], {}, "4 rows, and not 5"),
        (TABLE.replace("Sky", "Air"), {}, "attribute 1 is 'Sky'"),
        (TABLE, {"ignore": "Sky"}, "6 attributes, and not 5"),
        (TABLE, {"kind": "set"}, "kind value"),
        (TABLE, {"schema": ENJOYSPORT_SCHEMA}, "inferred in the certificate"),
        (TABLE, {"positive": "No"}, "row 1 has"),
        (TABLE, {"max_negatives": 1}, "--max-negatives 0"),
        (TABLE, {"terms": 2}, "DNF"),
    ],
)
def test_another_problem_is_refuted_though_its_hash_is_recorded(text, options, said, proved, write):
    folder, path = proved(ENJOYSPORT), write(text)
    digest = hashlib.sha256(path.read_bytes()).hexdigest()
    edit(folder / "certificate.json", lambda x: x["inputs"]["data"].update(sha256=digest))
    verdict = csp_vs.check(folder, data=path, **options)
    assert verdict.verdict == "refuted" and said in verdict.reason


def test_repeated_rows_count(proved, write):
    folder = proved(write("a,y\nu,yes\nu,yes\nv,no\n"))
    assert "row 3" in csp_vs.check(folder, data=write("a,y\nu,yes\nv,no\nv,no\n")).reason


def test_recorded_options_are_used_and_shown(cli, proved, tmp_path):
    schema = shutil.copy(ENJOYSPORT_SCHEMA, tmp_path / "schema.toml")
    options = ["--positive", "No", "--min-positives", "50%", "--missing", "Cool", "--header"]
    folder = proved(ENJOYSPORT, "--schema", schema, *options)
    schema.unlink()
    status, out, _ = cli("check", folder, "--data", ENJOYSPORT)
    assert status == 0 and f"read with a schema {' '.join(options)}," in out
    assert cli("check", folder, "--data", ENJOYSPORT, "--positive", "No").status == 0
    assert cli("check", folder, "--data", ENJOYSPORT, "--positive", "Yes").status == 1


def test_a_recorded_schema_is_never_a_path(proved):
    folder = proved(ENJOYSPORT, "--schema", ENJOYSPORT_SCHEMA)
    edit(folder / "certificate.json", lambda x: x["options"].update(schema=str(ENJOYSPORT_SCHEMA)))
    assert "schema is malformed" in csp_vs.check(folder, data=ENJOYSPORT).reason


@pytest.mark.parametrize("data", [None, ENJOYSPORT])
@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            f"{S}G: {AIR}, {SKY}".lower().replace("s:", "S:").replace("g:", "G:"),
            "the S and G proved",
        ),
        (S, "has the S proved"),
        (f"{S}G: {SKY}", "refuted"),
        (f"{S}G: {SKY}, {SKY}", "duplicate"),
        (f"{S}G: {SKY}, <?, ?, ?, Strong, ?, ?>", "inconsistent"),
        (f"S: {SKY}\nG: {SKY}, {AIR}", "not_minimal"),
    ],
)
def test_a_claim_is_compared_by_its_members(text, said, data, proved, write):
    verdict = csp_vs.check(proved(ENJOYSPORT), data=data, claim=write(text, "claim.txt"))
    assert said in repr(verdict) and bool(verdict) == ("proved" in said)


def test_the_empty_hypothesis_does_not_stand_in_for_a_member(tmp_path):
    problem = csp_vs.read(ENJOYSPORT).select(slice(0))
    assert csp_vs.verify(problem, certificate=tmp_path / "c")
    assert csp_vs.check(tmp_path / "c", claim={"S": [None], "G": [{}]})
    assert "other members" in csp_vs.check(tmp_path / "c", claim={"S": [None], "G": [None]}).reason


def test_a_claim_is_compared_up_to_the_proved_size(proved, hypergraph, write, tmp_path):
    edges = hypergraph([(1, 2), (1, 3), (4, 1), (4, 5)])
    folder = proved(edges, "--max-literals", 2, "--claim", write("1 4\n1 5\n2 3 4\n", "all.dat"))
    verdict = csp_vs.check(folder, claim=tmp_path / "all.dat")
    assert verdict.max_literals == 2 and "at most 2 constraints" in verdict.certificate["claim"]
    assert not csp_vs.check(folder, claim=write("1 4\n2 3 4\n", "few.dat"))
    shorter = {"S": [dict.fromkeys("12345", "1")], "G": [], "max_literals": 1}
    assert "ends at 1 constraint" in csp_vs.check(folder, claim=shorter).reason


def test_a_longer_member_does_not_stand_in_for_a_short_one(proved, hypergraph, write):
    folder = proved(hypergraph([(1, 2), (1, 3)]), "--max-literals", 1)
    assert csp_vs.check(folder, claim=write("1\n", "short.dat"))
    assert "and not 0" in csp_vs.check(folder, claim=write("2 3\n", "long.dat")).reason


def test_what_else_a_claim_states_must_be_true(proved):
    folder = proved(ENJOYSPORT)
    claim = json.loads((ROOT / "tests/stored/result-1.json").read_text("utf-8"))
    assert csp_vs.check(folder, claim=claim)
    assert csp_vs.check(folder, claim=claim | {"rows": 5}).faults[0].key == "rows"


def test_hitting_sets_are_compared_with_a_factored_claim(cli, proved, hypergraph, tmp_path):
    edges = hypergraph([(n, n + 1) for n in range(1, 25, 2)])
    folder, sets = proved(edges), tmp_path / "sets.dat"
    assert len(json.loads((folder / "claim.json").read_text())["G_factors"]) == 12
    assert cli("learn", edges, "--out", sets).status == 0
    assert csp_vs.check(folder, claim=sets)
    sets.write_text(sets.read_text().partition("\n")[2])
    assert "4,096 members, and not 4,095" in csp_vs.check(folder, claim=sets).reason


@pytest.mark.parametrize("edges", [[[1, 2], [2, 3]], [["a", "b"], ["b", "c"]]])
def test_hitting_sets_may_be_python_values(edges, tmp_path):
    (a, b), (_, c) = edges
    assert csp_vs.verify(csp_vs.read(edges, format="hypergraph"), certificate=tmp_path / "c")
    assert csp_vs.check(tmp_path / "c", claim=[{b}, {a, c}])
    assert csp_vs.check(tmp_path / "c", data=edges, claim=[{b}, {a, c}])
    assert not csp_vs.check(tmp_path / "c", claim=[{b}, {a}])


def test_format_1_is_compared_too(tmp_path):
    folder = ROOT / "tests" / "stored" / "certificate-1"
    assert csp_vs.check(folder, claim=folder / "claim.json")
    assert "another problem" in csp_vs.check(folder, data=ENJOYSPORT).reason


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--positive", "No"], "needs one as --data"),
        (["--data", "absent.csv"], "cannot read absent.csv"),
        (["--claim", "absent.txt"], "cannot read absent.txt"),
        (["--data", "-", "--claim", "-"], "only one file"),
    ],
)
def test_bad_usage(words, said, cli, proved):
    status, out, err = cli("check", proved(ENJOYSPORT), *words)
    assert (status, out) == (2, "") and said in err
