"""Unpacking a certificate, and handing its parts to another checker."""

import json
import sys

import psutil
import pytest
from conftest import ENJOYSPORT, ROOT
from forging import edit_gzip
from pysat.formula import CNF
from test_propagation import follows_by_propagation

import csp_vs
from csp_vs.experiments import generators


@pytest.fixture
def folder(tmp_path):
    assert csp_vs.verify(csp_vs.read(ENJOYSPORT), certificate=tmp_path / "c")
    return tmp_path / "c"


@pytest.fixture
def mock_checker(write):
    def make(code):
        path = write(f"#!{sys.executable} -S\nimport os, sys, time\n{code}\n", "mock checker")
        path.chmod(0o755)
        return path

    return make


@pytest.mark.parametrize("options", [{}, {"max_negatives": 1}, None], ids=str)
def test_unpacked_parts_are_dimacs_and_drat(options, cli, tmp_path, write):
    certificate, out = ROOT / "tests" / "stored" / "certificate-1", tmp_path / "out"
    if options is not None:
        made, certificate = generators.random(8, 12, seed=2), tmp_path / "c.zip"
        problem = csp_vs.read(write(made.data), **made.options, **options)
        assert csp_vs.verify(problem, certificate=certificate)
    assert cli("check", certificate, "--unpack", out).status == 0
    assert len(list(out.glob("*.cnf"))) >= 2
    for path in out.glob("*.cnf"):
        header, *lines = path.read_text().splitlines()
        clauses = [list(map(int, line.split()[:-1])) for line in lines]
        assert header.split()[:2] == ["p", "cnf"] and int(header.split()[3]) == len(clauses)
        assert int(header.split()[2]) >= CNF(from_clauses=list(filter(None, clauses))).nv
        assert all(len(set(clause)) == len(clause) for clause in clauses)
        for line in path.with_suffix(".drat").read_text().splitlines():
            if not line.startswith("d"):
                step = list(map(int, line.split()[:-1]))
                assert follows_by_propagation(clauses, step)
                clauses.append(step)
        assert clauses[-1] == []
    assert csp_vs.check(certificate, claim=out / "claim.json")
    assert json.loads((out / "problem.json").read_text())["rows"]


def test_unpacking_replaces_nothing_and_needs_a_valid_certificate(folder, cli, tmp_path):
    assert cli("check", folder, "--unpack", folder).status == 2 and csp_vs.check(folder)
    edit_gzip(folder / "proofs.gz", lambda text: b"")
    status, _, err = cli("check", folder, "--unpack", tmp_path / "out")
    assert status == 1 and "nothing was unpacked" in err and list(tmp_path.iterdir()) == [folder]


def test_the_checker_gets_every_part(folder, mock_checker, tmp_path, monkeypatch):
    copying = "for f in sys.argv[1:]: open(os.path.basename(f), 'w').write(open(f).read())"
    checker = mock_checker(f"{copying}\nprint('c fine\\rs VERIFIED')")
    monkeypatch.chdir(tmp_path)
    verdict = csp_vs.check(folder, checker=checker.name, unpack="out")
    parts = [path for path in (tmp_path / "out").iterdir() if path.suffix != ".json"]
    assert verdict.certificate["checker"] == f"mock checker accepted {len(parts) // 2} parts"
    assert all(path.read_text() == (tmp_path / path.name).read_text() for path in parts)


@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        ("print('s VERIFIED UNSAT')", 0, "accepted"),
        ("print('s NOT VERIFIED' if 'G1-' in sys.argv[1] else 's VERIFIED')", 1, "part G1-000001"),
        ("print('s VERIFIED\\ns NOT VERIFIED')", 1, "rejects"),
        ("pass", 2, "status 0 and nothing"),
        ("print('c Checking failed', file=sys.stderr)", 2, "Checking failed"),
        ("print('s VERIFIED SAT')", 2, "no verdict"),
        ("print('s VERIFIED'); sys.exit(3)", 2, "status 3"),
    ],
)
def test_only_a_clear_acceptance_verifies(code, status, said, folder, mock_checker, cli):
    result = cli("check", folder, "--checker", mock_checker(code))
    assert result.status == status and said in result.out + result.err


def test_a_checker_cannot_vouch_for_a_bad_proof(folder, mock_checker):
    edit_gzip(folder / "proofs.gz", lambda text: b"x" + text)
    assert csp_vs.check(folder, checker=mock_checker("print('s VERIFIED')")).verdict == "refuted"


def test_a_checker_that_hangs_is_stopped(folder, mock_checker):
    before = psutil.Process().children()
    verdict = csp_vs.check(folder, checker=mock_checker("time.sleep(600)"), timeout=0.5)
    assert verdict.verdict == "undecided" and set(psutil.Process().children()) <= set(before)


def test_what_is_no_program_is_refused(folder, cli, tmp_path, write):
    text = write("no program", "text")
    text.chmod(0o755)
    for checker in (tmp_path / "absent", tmp_path, ENJOYSPORT, text):
        status, out, err = cli("check", folder, "--checker", checker)
        assert (status, out) == (2, "") and "run" in err
