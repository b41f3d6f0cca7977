"""The benchmark runner, on this machine and on a Dask cluster."""

import json
import subprocess
import sys
import threading
import time

import pytest
from conftest import ROOT

import csp_vs
from csp_vs.experiments import generators
from csp_vs.experiments.bench import records
from csp_vs.experiments.bench.suite import BUILT_IN, read_suite
from csp_vs.prover import proof


def program(name, code):
    return f"[programs.{json.dumps(name)}]\ncommand = {json.dumps(['{python}', '-c', code])}\n"


def test_smoke_end_to_end(cli, tmp_path):
    result = cli("bench", "smoke", "--out", tmp_path, "--json", "--jobs", 2)
    assert (result.status, result.json["agree"]) == (0, True)
    found = records.read_records(tmp_path / "results.jsonl")
    assert len(found) == 24 and {record["status"] for record in found} == {"ok"}
    assert found[0]["versions"]["numpy"] and found[0]["hardware"]["cores"] and found[0]["seed"] == 0
    page = (tmp_path / "report.html").read_text()
    assert all(x in page for x in ("Cactus plot", "Scaling:", "row by row", "PAR-2"))
    assert "<script" not in page and "src=" not in page
    assert len((tmp_path / "results.csv").read_text().splitlines()) == 25
    assert "\\begin{tabular}" in (tmp_path / "tables.tex").read_text()


def test_contestants_that_hang_hog_crash_and_lie(cli, write, tmp_path):
    liar = "=<script>$_"
    suite = (
        'seconds = 3\nmemory_mb = 200\nproblems = [{ generator = "threshold", vertices = 6 }]\n'
        f'contestants = ["hirsh", "cnf", "hang", "hog", "crash", "{liar}"]\n'
        + program("hang", "import time; time.sleep(999)")
        + program("hog", "import time; x = b'x' * 400_000_000; time.sleep(999)")
        + program("crash", "import os; os.abort()")
        + program(liar, "print(41)")
    )
    result = cli("bench", write(suite, "suite.toml"), "--out", tmp_path / "out", "--json")
    (group,) = result.json["groups"]
    statuses = [status for own in group["statuses"].values() for status in own.values()]
    assert (result.status, statuses) == (1, ["ok", "ok", "timeout", "memory", "crash", "wrong"])
    assert liar not in [entry["contestant"] for entry in group["ranking"]]
    assert "<script>" not in (tmp_path / "out" / "report.html").read_text()
    assert ",=" not in (tmp_path / "out" / "results.csv").read_text()


def test_a_killed_run_resumes_with_nothing_lost_or_repeated(cli, write, tmp_path):
    suite = 'contestants = ["slow"]\n'
    suite += 'problems = [{ generator = "detour", pairs = [1, 2, 3, 4, 5, 6] }]\n'
    path = write(suite + program("slow", "import time; time.sleep(0.3); print(1)"), "suite.toml")
    results = tmp_path / "out" / "results.jsonl"
    with subprocess.Popen(
        [sys.executable, "-m", "csp_vs", "bench", path, "--out", results.parent]
    ) as run:
        while run.poll() is None and len(records.read_records(results)) < 2:
            time.sleep(0.02)
        run.kill()
    before = records.read_records(results)
    with results.open("a") as file:
        file.write('{"format": 1, "id": "cut sho')
    assert cli("bench", path, "--out", results.parent).status == 0
    after = records.read_records(results)
    assert 2 <= len(before) < 6 and after[: len(before)] == before
    assert len(after) == len({record["problem"] for record in after}) == 6


def test_records_of_format_1_still_open():
    (record,) = records.read_records(ROOT / "tests" / "stored" / "results-1.jsonl")
    assert (record["status"], record["answer"]) == ("ok", "8")


@pytest.mark.parametrize(
    "suite", [*BUILT_IN, *sorted((ROOT / "benchmarks").glob("*.toml"))], ids=str
)
def test_every_suite_reads(suite):
    assert all(group.problems and group.contestants for group in read_suite(suite, {}))


@pytest.mark.parametrize(
    "text", ["= =", "problems = 3", 'contestants = ["x"]', "secs = 1", "[programs]\nx = 1"]
)
def test_bad_suites(text, cli, write, tmp_path):
    status, _, err = cli("bench", write(text, "suite.toml"), "--out", tmp_path / "out")
    assert (status, err.count("\n")) == (2, 1)


def test_generators_have_their_stated_shape(write):
    def problem(made):
        return csp_vs.read(write(made.data), **made.options)

    for made in (generators.haussler(5), generators.detour(5), generators.dual_matching(5)):
        assert csp_vs.learn(problem(made)).G.count() == made.G_size
    assert (
        max(b.size_of_G for b in csp_vs.candidate_elimination(problem(generators.detour(5)))) == 32
    )
    assert csp_vs.learn(problem(generators.planted(10, 200))).status == "converged"
    assert [problem(generators.monks(rule, 432)).labels.sum() for rule in (1, 2, 3)] == [
        216,
        142,
        228,
    ]


@pytest.fixture
def cluster():
    from distributed import LocalCluster

    shape = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with LocalCluster(**shape) as local:
        yield local


def test_a_proof_survives_the_death_of_a_dask_worker(cluster, write, monkeypatch, cli, tmp_path):
    made = generators.random(34, 80, seed=1)
    problem = csp_vs.read(write(made.data), **made.options)
    honest, killed = proof._batches, threading.Event()

    def batches(*arguments):
        for number, batch in enumerate(honest(*arguments)):
            if number == 9:
                cluster.workers[0].process.process._process.kill()
                killed.set()
            yield batch

    monkeypatch.setattr(proof, "_batches", batches)
    verdict = csp_vs.verify(problem, scheduler=cluster.scheduler_address)
    assert killed.is_set()
    assert (verdict.verdict, verdict.G_size) == ("verified", csp_vs.learn(problem).G.count())

    suite = write(
        'contestants = ["hirsh", "cnf"]\nproblems = ["table.csv"]\njob = "count"', "s.toml"
    )
    write("a,b,yes\na,c,no\n")
    assert (
        cli(
            "bench", suite, "--out", tmp_path / "out", "--scheduler", cluster.scheduler_address
        ).status
        == 0
    )
    assert [r["answer"] for r in records.read_records(tmp_path / "out" / "results.jsonl")] == [
        "2",
        "2",
    ]


def test_the_fastest_of_several_programs_counts(cli, write, tmp_path):
    suite = write(
        """
        contestants = ["best"]
        problems = [{ generator = "haussler", pairs = 2 }]
        [programs.best]
        command = ["{mode}", "{hypergraph}"]
        seconds = 'took (.+)'
        modes.slow = ["{python}", "-c", "print(4, 'took 0.9')"]
        modes.quick = ["{python}", "-c", "print(4, 'took {time}')"]
        modes.broken = ["{python}", "-c", "1 / 0"]
        """,
        "suite.toml",
    )
    ran = cli("bench", suite, "--out", tmp_path / "out", "--set", "time=0.25")
    assert "250 ms" in ran.out and "[quick]" in (tmp_path / "out/report.html").read_text()


def test_a_misspelt_setting_is_refused(cli, tmp_path):
    ran = cli("bench", "smoke", "--out", tmp_path / "out", "--set", "corpos=here")
    assert ran.status == 2 and "'corpos'" in ran.err
