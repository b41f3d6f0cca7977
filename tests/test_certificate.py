"""A certificate passes only while it proves its claim."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pytest
from conftest import ENJOYSPORT, ENJOYSPORT_SCHEMA, ROOT
from forging import edit, edit_gzip, forge, reseal
from reference import random_case, tolerant_case

import csp_vs
from csp_vs.api import examination
from csp_vs.experiments import generators
from csp_vs.formats.certificates import archive
from csp_vs.prover import certificate, checking, proof

STORED = ROOT / "tests" / "stored"


@pytest.fixture
def problem(write, monkeypatch):
    """Its proof has several parts."""
    monkeypatch.setattr(examination, "prove", partial(proof.prove, part_size=12))
    made = generators.random(12, 14, seed=2)
    return csp_vs.read(write(made.data), **made.options)


@pytest.fixture
def folder(problem, tmp_path):
    assert csp_vs.verify(problem, certificate=tmp_path / "c") and csp_vs.check(tmp_path / "c")
    assert json.loads((tmp_path / "c/partition.json").read_text())["goals"]["G1"].count(-1) > 4
    return tmp_path / "c"


def outcome(path):
    try:
        return csp_vs.check(path).verdict
    except csp_vs.InputError:
        return "bad input"


def with_G(rows):
    return lambda claim: replace(claim, factors=[claim.factors[0].select(rows)])


@pytest.mark.parametrize(("solver", "ending"), [("glucose4", ".zip"), ("cadical195", "")])
def test_certificates_of_every_kind_check(solver, ending, tmp_path):
    random = Random(1)
    for number in range(30):
        case, path = random_case(random), tmp_path / f"{number}{ending}"
        assert csp_vs.verify(case.problem(), certificate=path, solver=solver)
        assert path.is_file() == (ending == ".zip")
        claim = {"S": case.jsons(case.S), "G": case.jsons(case.G)}
        verdict = csp_vs.check(path, data=case.problem(), claim=claim)
        assert (verdict.verdict, verdict.G_size) == ("verified", len(case.G)), (case, verdict)


def test_a_factored_certificate(tmp_path, write):
    problem = csp_vs.read(write(generators.haussler(100).data, "pairs.dat"))
    assert csp_vs.verify(problem, certificate=tmp_path / "c")
    assert csp_vs.check(tmp_path / "c").G_size == 2**100

    def lose_one(claim):
        *others, last = claim.factors
        return replace(claim, factors=[*others, last.select(slice(1))])

    forge(tmp_path / "c", claim=lose_one)
    assert csp_vs.check(tmp_path / "c").verdict == "refuted"


@pytest.mark.parametrize("make", [random_case, tolerant_case])
def test_certificates_up_to_a_size_check(make, tmp_path):
    random = Random(3)
    for number in range(20):
        case, cap, path = make(random), number % 3, tmp_path / f"{number}.zip"
        assert csp_vs.verify(case.problem(), max_literals=cap, certificate=path)
        short = [member for member in case.jsons(case.G) if len(member or {}) <= cap]
        verdict = csp_vs.check(path, claim={"S": case.jsons(case.S), "G": short})
        assert verdict and (verdict.max_literals, verdict.G_size) == (cap, len(short))


@pytest.mark.parametrize("cap", [4, None])
def test_a_size_cannot_be_raised(cap, problem, tmp_path):
    assert csp_vs.verify(problem, max_literals=3, certificate=tmp_path / "c")
    forge(tmp_path / "c", claim=lambda claim: replace(claim, max_literals=cap))
    assert "does not refute" in csp_vs.check(tmp_path / "c").reason


def test_what_a_certificate_records(cli, tmp_path):
    claim = STORED / "result-1.json"
    files = ["--schema", ENJOYSPORT_SCHEMA, "--claim", claim, "--certificate", tmp_path / "c.zip"]
    assert cli("verify", ENJOYSPORT, *files).status == 0
    manifest = json.loads(zipfile.ZipFile(tmp_path / "c.zip").read("certificate.json"))
    assert (manifest["format"], manifest["version"]) == (2, csp_vs.__version__)
    sizes = {"rows": 4, "positives": 3, "attributes": 6, "S_size": "1", "G_size": "2"}
    assert manifest["summary"] == sizes
    for role, path in {"data": ENJOYSPORT, "schema": ENJOYSPORT_SCHEMA, "claim": claim}.items():
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        assert manifest["inputs"][role] == {"name": path.name, "sha256": digest}


def test_a_changed_problem_is_not_recorded_as_its_file(tmp_path):
    assert csp_vs.verify(csp_vs.read(ENJOYSPORT).select(slice(3)), certificate=tmp_path / "c")
    assert json.loads((tmp_path / "c" / "certificate.json").read_text())["inputs"] == {}


def test_a_large_certificate_is_small(tmp_path, write):
    made = generators.random(28, 60, seed=1)
    verdict = csp_vs.verify(
        csp_vs.read(write(made.data), **made.options), certificate=tmp_path / "c.zip"
    )
    assert verdict.G_size > 5000 and (tmp_path / "c.zip").stat().st_size < 20 * verdict.G_size


@pytest.mark.parametrize("workers", ["none", "threads", "processes"])
def test_each_kind_of_worker_finds_a_dropped_member(folder, workers, monkeypatch):
    monkeypatch.setattr(checking, "_RUN_LOAD", 3000)
    monkeypatch.setattr(checking, "_WORTH_PROCESSES", 0 if workers == "processes" else 10**9)
    check = partial(csp_vs.check, folder, jobs=1 if workers == "none" else 2)
    assert check()
    forge(folder, claim=with_G(slice(-1)))
    assert "does not refute" in check().reason


def test_files_are_read_across_their_blocks(folder, monkeypatch):
    for size in (1, 2, 7):
        monkeypatch.setattr(archive, "_BLOCK", size)
        assert csp_vs.check(folder)


def test_no_member_can_be_dropped(folder, tmp_path):
    size = csp_vs.check(folder).G_size
    for dropped in range(0, size, 5):
        copy = shutil.copytree(folder, tmp_path / str(dropped))
        forge(copy, claim=with_G(np.arange(size) != dropped))
        assert "does not refute" in csp_vs.check(copy).reason


@pytest.mark.parametrize("format", [1, 2])
def test_any_missing_emptied_or_truncated_file_fails(format, folder, tmp_path):
    if format == 1:
        folder = shutil.copytree(STORED / "certificate-1", tmp_path / "old")
    for path in [path for path in folder.rglob("*") if path.is_file()]:
        whole = path.read_bytes()
        for content in (None, b"", whole[: len(whole) // 2], whole[:-2]):
            path.unlink(missing_ok=True) if content is None else path.write_bytes(content)
            assert csp_vs.check(folder).verdict == "refuted", (path.name, content)
        path.write_bytes(whole)
    assert csp_vs.check(folder)


def test_any_changed_byte_fails(folder):
    random = Random(1)
    for path in sorted(folder.iterdir()):
        whole = path.read_bytes()
        for at in random.sample(range(len(whole)), 20):
            path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
            assert outcome(folder) in ("refuted", "bad input"), (path.name, at)
        path.write_bytes(whole)


def test_a_damaged_zip_file_passes_only_with_its_files_whole(problem, tmp_path):
    path, random = tmp_path / "c.ZIP", Random(2)
    assert csp_vs.verify(problem, certificate=path)
    whole = path.read_bytes()

    def files():
        with zipfile.ZipFile(path) as zipped:
            return {name: zipped.read(name) for name in zipped.namelist()}

    original = files()
    for at in random.sample(range(len(whole)), 150):
        path.write_bytes(whole[:at])
        assert outcome(path) == "bad input"
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << at % 8]) + whole[at + 1 :])
        assert outcome(path) != "verified" or files() == original


def test_any_malformed_json_is_an_answer_and_no_crash(tmp_path):
    def places(data):
        for key in data.keys() if isinstance(data, dict) else range(min(len(data), 1)):
            yield data, key
            if isinstance(data[key], dict | list):
                yield from places(data[key])

    folder = tmp_path / "c"
    problem = csp_vs.read(ENJOYSPORT, schema=ENJOYSPORT_SCHEMA, positive="Yes")
    assert csp_vs.verify(problem, certificate=folder)
    for path in sorted(folder.glob("*.json")):
        data = json.loads(path.read_text())
        for parent, key in list(places(data)):
            right = parent[key]
            for parent[key] in (None, 10**30, "x", [{}], right):
                path.write_text(json.dumps(data))
                reseal(folder)
                try:
                    verdict = csp_vs.check(folder, data=ENJOYSPORT, claim=STORED / "result-1.json")
                except csp_vs.InputError:
                    continue
                assert not verdict or verdict.G_size == 2
    assert verdict


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("certificate", lambda x: x["summary"].update(G_size="1"), "summary"),
        ("claim", lambda x: x["G_factors"][0].update(members=3), "too long"),
        ("claim", lambda x: x["G_factors"][0].update(members=9999), "cut short"),
        ("claim", lambda x: x["G_factors"][0]["constraints"].pop(), "no constraint"),
        ("claim", lambda x: x["G_factors"][0]["constraints"][0].clear(), "exactly one"),
        ("claim", lambda x: x.update(G_factors=[]), "too long"),
        ("claim", lambda x: x.update(empty_in_G=True), "inconsistent"),
        ("claim", lambda x: x.update(empty_in_S=True), "inconsistent"),
        ("problem", lambda x: x.update(rows=3), "rows.gz"),
        ("partition", lambda x: x["goals"]["G1"].pop(), "do not cover"),
        ("partition", lambda x: x["goals"]["G1"].append(-1), "splits nothing"),
        ("partition", lambda x: x["goals"]["G1"].insert(0, x["goals"]["G1"][0]), "twice"),
        ("partition", lambda x: x["goals"].update(G1=[]), "do not cover"),
        ("partition", lambda x: x["goals"].update(G1=[-1]), "more proofs"),
        ("partition", lambda x: x["goals"].pop("G1"), "does not match"),
        ("partition", lambda x: x["goals"].pop("S"), "does not match"),
    ],
)
def test_edits_fail(folder, name, change, said):
    edit(folder / f"{name}.json", change)
    verdict = csp_vs.check(folder)
    assert verdict.verdict == "refuted" and said in repr(verdict)


@pytest.mark.parametrize(
    ("name", "change", "said"),
    [
        ("proofs", lambda text: b"0\n\n" * text.count(b"\n\n"), "does not refute"),
        ("proofs", lambda text: text[: text.rindex(b"\n\n", 0, -2) + 2], "is missing"),
        ("proofs", lambda text: text[:-1], "cut short"),
        ("proofs", lambda text: text + b"0\n\n", "more proofs"),
        ("rows", lambda cells: cells[:-1] + b"\x09", "no value"),
        ("rows", lambda cells: b"\x02" + cells[1:], "no value"),
    ],
)
def test_edits_of_compressed_files_fail(folder, name, change, said):
    edit_gzip(folder / f"{name}.gz", change)
    verdict = csp_vs.check(folder)
    assert verdict.verdict == "refuted" and said in verdict.reason


@pytest.mark.parametrize(
    "change",
    [
        {"claim": with_G(np.array([0, 0, 1]))},
        {"claim": lambda claim: replace(claim, S=[claim.factors[0][0]])},
        {"claim": lambda claim: with_G(slice(0))(replace(claim, S=[]))},
        {"problem": lambda problem: problem.select(slice(-1))},
    ],
)
def test_a_wrong_claim_is_refuted_with_its_faults(folder, change):
    forge(folder, **change)
    assert csp_vs.check(folder).faults


def test_what_is_no_certificate_is_bad_input(cli, tmp_path, write):
    for name in ("empty", "other"):
        (tmp_path / name).mkdir()
    write("{}", "other/certificate.json")
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as zipped:
        zipped.writestr("notes.txt", "")
    paths = [tmp_path / name for name in ("empty", "other", "other.zip", "absent")]
    for path in (*paths, ENJOYSPORT, write("", "empty.zip"), os.devnull):
        status, out, err = cli("check", path)
        assert (status, out) == (2, "") and "is not a certificate" in err


def test_a_folder_may_be_zipped_or_given_other_line_ends(folder, tmp_path):
    for path in [*folder.glob("*.json"), folder / "SHA256SUMS"]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert csp_vs.check(folder)
    assert csp_vs.check(shutil.make_archive(tmp_path / "mine", "zip", tmp_path, folder.name))


@pytest.mark.parametrize("name", ["c", "c.zip"])
def test_an_interrupted_write_leaves_nothing(name, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(certificate, "write_claim", interrupt)
    with pytest.raises(KeyboardInterrupt):
        csp_vs.verify(csp_vs.read(ENJOYSPORT), certificate=tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_name_in_use_and_a_solver_without_proofs_are_refused(folder, cli, tmp_path, write):
    for used in (folder, write("mine", "used.zip")):
        assert cli("verify", ENJOYSPORT, "--certificate", used).status == 2
    assert csp_vs.check(folder).G_size > 2 and (tmp_path / "used.zip").read_text() == "mine"
    result = cli("verify", ENJOYSPORT, "--certificate", tmp_path / "new", "--solver", "minisat22")
    assert result.status == 2 and "writes no proofs" in result.err


def test_checking_keeps_to_its_time(folder):
    assert csp_vs.check(folder, timeout=0).verdict == "undecided"


def test_checking_loads_no_solver_and_no_learner(folder):
    code = (
        f"import sys, csp_vs; assert csp_vs.check({str(folder)!r});"
        "banned = ('pysat', 'pysolvers', 'csp_vs.learner', 'csp_vs.oracle.solver',"
        " 'csp_vs.formats.claims.text', 'csp_vs.formats.tables', 'csp_vs.space', 'sympy');"
        "assert not [m for m in sys.modules if m.startswith(banned)]"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_stored_files_of_format_1_still_open(cli, tmp_path):
    for folder in (STORED / "certificate-1", STORED / "certificate-1-no-positives"):
        assert cli("check", folder).status == 0
    assert cli("verify", ENJOYSPORT, "--claim", STORED / "result-1.json").status == 0
    shutil.copytree(STORED / "certificate-1", tmp_path / "c")
    edit(tmp_path / "c" / "certificate.json", lambda manifest: manifest.update(format=99))
    assert cli("check", tmp_path / "c").status == 2


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("claim", lambda claim: claim["G"].pop()),
        ("claim", lambda claim: claim.update(G_size="1")),
        ("claim", lambda claim: claim.update(size="7")),
        ("claim", lambda claim: claim.pop("G")),
        ("problem", lambda problem: problem.update(rows=[3])),
        ("partition", lambda partition: partition.update(factors=[])),
        ("certificate", lambda manifest: manifest["proofs"].popitem()),
    ],
)
def test_edits_of_format_1_fail(name, change, tmp_path):
    folder = shutil.copytree(STORED / "certificate-1", tmp_path / "c")
    edit(folder / f"{name}.json", change)
    assert csp_vs.check(folder).verdict == "refuted"


def test_a_forged_proof_of_format_1_fails(tmp_path):
    folder = shutil.copytree(STORED / "certificate-1", tmp_path / "c")
    for path in folder.glob("parts/*.drat"):
        path.write_bytes(b"x 0\n")
    digest = hashlib.sha256(b"x 0\n").hexdigest()
    edit(folder / "certificate.json", lambda x: x.update(proofs=dict.fromkeys(x["proofs"], digest)))
    assert "does not refute" in csp_vs.check(folder).reason


@pytest.mark.parametrize(
    ("name", "G_size"),
    [
        ("plain", 29),
        ("up-to-size", 11),
        ("factored", 2**20),
        ("intervals", 19),
        ("no-positives", 9),
        ("tolerant", 74),
        ("tolerant-up-to-size", 4),
    ],
)
def test_stored_certificates_of_format_2_still_open(name, G_size):
    """Between them they have each formula, so a change to one shows here."""
    verdict = csp_vs.check(STORED / "certificate-2" / f"{name}.zip")
    assert (verdict.verdict, verdict.G_size) == ("verified", G_size), verdict
    assert verdict.certificate["format"].startswith("2")
