"""The jobs `accuracy` and `curve`, from a suite file to its reports."""

import csv
import shutil
import subprocess

import pytest
from conftest import ROOT

from csp_vs.experiments.bench import records
from csp_vs.experiments.bench.suite import read_suite
from csp_vs.experiments.bench.validating import table_of
from csp_vs.experiments.validation.folds import stratified

#: One negative row is labelled positive, so a fold collapses unless it holds that row out.
NOISY = "a,b,y\n" + "p,u,yes\np,v,yes\nq,u,no\nq,v,no\n" * 3 + "q,u,yes\n"
SUITE = """
folds = 3
repeats = 2
[programs]
"<P> & 50%" = { min_positives = "50%" }
asking = { order = "ask" }
[[groups]]
name = "Scores"
job = "accuracy"
contestants = ["value", "<P> & 50%", "sklearn.tree.DecisionTreeClassifier"]
problems = ["noisy.csv"]
[[groups]]
name = "Curves"
job = "curve"
contestants = ["asking"]
problems = [{ name = "made", generator = "planted", attributes = 4, rows = 24, constraints = 1 }]
[[groups]]
contestants = ["hirsh"]
problems = ["{absent}"]
"""


def test_both_jobs_go_to_dask_reach_every_report_and_resume(cli, write, tmp_path):
    from distributed import LocalCluster

    write(NOISY, "noisy.csv")
    suite, out = write(SUITE, "suite.toml"), tmp_path / "out"
    shape = {"n_workers": 1, "processes": False, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**shape, protocol="tcp") as cluster:
        ran = cli("bench", suite, "--out", out, "--scheduler", cluster.scheduler_address)
    found = {r["contestant"]: r for r in records.read_records(out / "results.jsonl")}
    assert ran.status == 0 and len(found) == 4
    exact, tolerant = found["value"], found["<P> & 50%"]
    assert (exact["status"], exact["accuracy"], tolerant["status"]) == ("collapsed", None, "ok")
    # Only the noisy row is wrong, in a fold of four or five rows.
    assert sum(fold["right"] for fold in tolerant["points"][0]["folds"]) == 12
    assert found["sklearn.tree.DecisionTreeClassifier"]["accuracy"] == tolerant["accuracy"]

    page, tex = ((out / name).read_text("utf-8") for name in ("report.html", "tables.tex"))
    for text in (ran.out, page, tex):
        assert "collapsed 2/3" in text and "no hypothesis fits" in text and "on 1 core" in text
        assert "16 rows" in text and "3 stratified folds" in text
    assert "&lt;P&gt; &amp; 50%" in page and page.count("<svg") == 4
    assert len(list((out / "plots").glob("curves--made-*.pdf"))) == 4
    if shutil.which("pdflatex"):
        subprocess.check_output(["pdflatex", "-halt-on-error", "tables.tex"], cwd=out)

    lines = list(csv.DictReader((out / "results.csv").read_text("utf-8-sig").splitlines()))
    curve = [line for line in lines if line["job"] == "curve"]
    assert [line["rows"] for line in curve] == ["2", "4", "8", "16"]
    sizes = [int(line["size"]) for line in curve]
    assert sizes == sorted(sizes, reverse=True) and sizes[0] > sizes[-1] > 0

    before = (out / "results.jsonl").read_bytes()
    again = cli("bench", suite, "--out", out, "--json").json
    assert (out / "results.jsonl").read_bytes() == before
    assert [len(group["results"]) for group in again["groups"]] == [3, 4]


def test_other_folds_are_another_task(cli, write, tmp_path):
    write(NOISY)
    for keys in ("folds = 2", "folds = 2\nseed = 1"):
        suite = f'job = "accuracy"\ncontestants = ["rules"]\nproblems = ["table.csv"]\n{keys}'
        assert cli("bench", write(suite, "s.toml"), "--out", tmp_path / "out").status == 0
    found = records.read_records(tmp_path / "out" / "results.jsonl")
    assert [(record["fold_seed"], record["status"]) for record in found] == [(0, "ok"), (1, "ok")]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("folds = 14", "14 folds of 13 rows"),
        ("folds = 1", "at least 2"),
        ("folds = 2.5", "whole numbers"),
        ("repeats = 3", "`repeats` applies to none"),
        ("[[groups]]\nbaseline = ['x']", "`baseline` does not apply"),
        ("[[groups]]\njob = 'G'\nfolds = 3", "`folds` does not apply"),
        ("[[groups]]\njob = 'acuracy'", "accuracy, curve"),
        ("[[groups]]\ncontestants = ['hirsh']", "a kind, `rules` or"),
        ("[[groups]]\nproblems = ['colours.csv']", "`positive`"),
        ("[[groups]]\nproblems = [{file = 'table.csv', terms = 2}]", "belongs to a contestant"),
        ("[[groups]]\nproblems = [{file = 'table.csv', expected = 2}]", "`expected`"),
        ("programs.x = {kind = 'blob'}", "unknown kind"),
        ("programs.x = {terms = 2, min_positives = 1}", "DNF"),
        ("programs.x = {order = 'ask'}", "'order' does not apply"),
        ("programs.x = {order = 'ask', terms = 2}\n[[groups]]\njob = 'curve'", "`ask` is not"),
        ("programs.x = {command = ['true']}", "'command' does not apply"),
        ("programs.x = {run = 'rules', max_negatives = 1}", "'max_negatives' does not apply"),
        ("programs.x = {run = 'sklearn.tree.Shrub'}", "cannot make the estimator"),
        ("programs.x = {run = 'sklearn.svm.SVC', parameters = {depth = 1}}", "depth"),
        ("programs.x = {run = 'sklearn.svm.SVR'}", "not a scikit-learn classifier"),
    ],
)
def test_a_bad_suite_is_refused_before_anything_runs(keys, said, cli, write, tmp_path):
    write(NOISY)
    write("a,y\n" + "p,red\nq,green\nr,blue\n" * 4, "colours.csv")
    name = "x" if "programs" in keys else "value"
    suite = f'job = "accuracy"\ncontestants = ["{name}"]\nproblems = ["table.csv"]\n{keys}'
    status, _, err = cli("bench", write(suite, "s.toml"), "--out", tmp_path / "out")
    assert status == 2 and said in err and not (tmp_path / "out").exists()


def test_the_published_suite_has_ten_tables_that_can_be_folded(shared):
    groups = read_suite(ROOT / "benchmarks" / "languages.toml", {"data": str(shared / "data")})
    assert len(groups[0].problems) == 10 and "curve" in {group.job for group in groups}
    for case in groups[0].problems:
        table = table_of(case.file_name, case.content.data, case.content.options)
        assert all(0 < table.labels[rows].mean() < 1 for rows in stratified(table, 10, 0))
