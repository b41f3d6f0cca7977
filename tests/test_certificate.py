"""A certificate passes only while it proves its claim."""

import json
import shutil
import subprocess
import sys
from functools import partial
from importlib import import_module
from random import Random

import pytest
from conftest import ENJOYSPORT, ROOT
from reference import random_case

import csp_vs
from csp_vs.checker import goals, plain_formula
from csp_vs.checker.certificate import digest, part_name, replay
from csp_vs.checker.inspection import Inspection
from csp_vs.experiments import generators
from csp_vs.formats.claims import read_claim
from csp_vs.formats.stored import problem_from_json
from csp_vs.prover import certificate, proof


@pytest.fixture
def folder(tmp_path, write, monkeypatch):
    """A certificate of several parts."""
    verifying = import_module("csp_vs.api.verify")
    monkeypatch.setattr(verifying, "prove", partial(proof.prove, part_size=12))
    made = generators.random(12, 14, seed=2)
    assert csp_vs.verify(csp_vs.read(write(made.data), **made.options), certificate=tmp_path / "c")
    assert csp_vs.check(tmp_path / "c") and len(list((tmp_path / "c").glob("parts/*.cnf"))) > 4
    return tmp_path / "c"


def edit(path, change):
    data = json.loads(path.read_text())
    change(data)
    path.write_text(json.dumps(data))


@pytest.mark.parametrize("solver", ["glucose4", "cadical195"])
def test_certificates_of_every_kind_check(solver, tmp_path):
    random = Random(1)
    for number in range(50):
        case = random_case(random)
        assert csp_vs.verify(case.problem(), certificate=tmp_path / str(number), solver=solver)
        verdict = csp_vs.check(tmp_path / str(number))
        assert (verdict.verdict, verdict.G_size) == ("verified", len(case.G)), (case, verdict)


def test_a_factored_certificate(tmp_path, write):
    problem = csp_vs.read(write(generators.haussler(100).data, "pairs.dat"))
    assert csp_vs.verify(problem, certificate=tmp_path / "c")
    assert csp_vs.check(tmp_path / "c").G_size == 2**100
    edit(tmp_path / "c" / "claim.json", lambda claim: claim["G_factors"][7].pop())
    assert csp_vs.check(tmp_path / "c").verdict == "refuted"


def test_any_missing_emptied_or_truncated_file_fails(folder):
    for path in [path for path in folder.rglob("*") if path.is_file()]:
        whole = path.read_bytes()
        for content in (None, b"", whole[: len(whole) // 2], whole[:-2]):
            path.unlink(missing_ok=True) if content is None else path.write_bytes(content)
            assert csp_vs.check(folder).verdict == "refuted", (path.name, content)
        path.write_bytes(whole)
    assert csp_vs.check(folder)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("claim", lambda claim: claim["G"].pop()),
        ("claim", lambda claim: claim["G"].append(claim["G"][0])),
        ("claim", lambda claim: claim["S"][0].popitem()),
        ("claim", lambda claim: claim.update(S=[], G=[])),
        ("claim", lambda claim: claim.update(G_size="1")),
        ("claim", lambda claim: claim.update(status="converged")),
        ("claim", lambda claim: claim.update(size="7")),
        ("claim", lambda claim: claim.pop("G")),
        ("claim", lambda claim: claim.pop("S")),
        ("problem", lambda problem: problem.update(rows=[3])),
        ("problem", lambda problem: (problem["rows"].pop(), problem["labels"].pop())),
        ("partition", lambda partition: partition["factors"][0].pop()),
        ("partition", lambda partition: partition.update(factors=[[]])),
        ("partition", lambda partition: partition.update(factors=[])),
        ("partition", lambda partition: partition["factors"][0].append(-1)),
        ("partition", lambda partition: partition.update(factors=[[-1]])),
    ],
)
def test_edits_fail(folder, name, change):
    edit(folder / f"{name}.json", change)
    assert csp_vs.check(folder).verdict == "refuted"


@pytest.mark.parametrize("forge", ["formula", "proof"])
def test_a_thorough_forgery_fails(folder, forge):
    """A member is dropped, and the part that shows it is rewritten with its digest."""
    edit(folder / "claim.json", lambda claim: claim["G"].pop())
    problem = problem_from_json(json.loads((folder / "problem.json").read_text()))
    _, goal = Inspection(problem, read_claim(folder / "claim.json", problem)).goals()
    (steps,) = json.loads((folder / "partition.json").read_text())["factors"]
    for number, part in enumerate(replay(goal, steps)):
        name, honest = part_name(goal, number), goal.encoding.formula(part).dimacs()
        if (folder / f"{name}.cnf").read_text() != honest and forge == "proof":
            (folder / f"{name}.cnf").write_text(honest)
            (folder / f"{name}.drat").write_text("0\n")
            edit(
                folder / "certificate.json",
                lambda c, n=name: c["proofs"].update({n: digest(b"0\n")}),
            )
    expected = "does not refute" if forge == "proof" else "is not the formula"
    assert expected in csp_vs.check(folder).reason


def test_an_interrupted_write_leaves_nothing(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(certificate, "problem_to_json", interrupt)
    with pytest.raises(KeyboardInterrupt):
        csp_vs.verify(csp_vs.read(ENJOYSPORT), certificate=tmp_path / "c")
    assert not list(tmp_path.iterdir())


def test_a_folder_in_use_and_a_solver_without_proofs_are_refused(folder, cli, tmp_path):
    assert cli("verify", ENJOYSPORT, "--certificate", folder).status == 2
    assert csp_vs.check(folder).G_size > 2
    result = cli("verify", ENJOYSPORT, "--certificate", tmp_path / "new", "--solver", "minisat22")
    assert result.status == 2 and "writes no proofs" in result.err


def test_checking_loads_no_solver_and_no_learner(folder):
    code = (
        f"import sys, csp_vs; assert csp_vs.check({str(folder)!r});"
        "banned = ('pysat', 'pysolvers', 'csp_vs.learner', 'csp_vs.oracle.solver',"
        " 'csp_vs.formats.claims.text', 'csp_vs.formats.tables', 'csp_vs.space', 'sympy');"
        "assert not [m for m in sys.modules if m.startswith(banned)]"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("name", ["certificate-1", "certificate-1-no-positives"])
def test_the_plain_formula_checks_stored_certificates(name, monkeypatch):
    monkeypatch.setattr(goals, "unclaimed_in", plain_formula.unclaimed_in)
    assert csp_vs.check(ROOT / "tests" / "stored" / name).verdict == "verified"


def test_stored_files_of_format_1_still_open(cli, tmp_path):
    stored = ROOT / "tests" / "stored"
    for folder in (stored / "certificate-1", stored / "certificate-1-no-positives"):
        assert cli("check", folder).status == 0
    assert cli("verify", ENJOYSPORT, "--claim", stored / "result-1.json").status == 0
    shutil.copytree(stored / "certificate-1", tmp_path / "c")
    edit(tmp_path / "c" / "certificate.json", lambda manifest: manifest.update(format=99))
    assert cli("check", tmp_path / "c").status == 2
