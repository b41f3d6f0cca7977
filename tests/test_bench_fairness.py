"""What `bench` compares, what makes a task new, and what its reports say about the times."""

import csv
import json
import random
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from conftest import ROOT

import csp_vs
from csp_vs.experiments import generators
from csp_vs.experiments.bench import identity, plots, records
from csp_vs.experiments.bench.contestants import Contestant
from csp_vs.experiments.bench.digest import digest_of, digest_of_packed
from csp_vs.experiments.bench.exchange import Exchange
from csp_vs.experiments.bench.section import Plot, Point
from csp_vs.experiments.bench.standings import Standings
from csp_vs.experiments.bench.suite import Case, Group, read_suite

#: The attributes w and y are in no edge, so that x, z and v are the vertices 1, 2 and 3.
TABLE = "w,x,y,z,v,label\na,a,a,a,a,yes\na,b,a,b,a,no\na,a,a,b,b,no\n"


def writer(name, lines, given="{hypergraph}", keys=""):
    command = ["sh", "-c", 'printf "$1" > "$2"', "sh", lines, "{out}", given]
    return f"[programs.{json.dumps(name)}]\ncommand = {json.dumps(command)}\n{keys}\n"


def csv_rows(folder):
    with open(folder / "results.csv", newline="") as file:
        return {row["contestant"]: row for row in csv.DictReader(file)}


@pytest.mark.parametrize(
    "shape",
    [
        {"attributes": 70, "negatives": 2},
        {"attributes": 3, "negatives": 12, "values": 90, "kind": "interval"},
        {"attributes": 4, "negatives": 9, "values": 4, "kind": "set"},
        {"attributes": 5, "negatives": 9, "values": 8, "kind": "tree"},
        {"attributes": 5, "negatives": 9, "positives": 0},
    ],
    ids=str,
)
def test_a_digest_depends_on_the_members_alone(shape, write):
    made = generators.random(**shape, seed=1)
    G = csp_vs.learn(csp_vs.read(write(made.data), **made.options)).G
    members = list(G)
    random.Random(1).shuffle(members)
    assert digest_of_packed(G.packed()) == digest_of(members)
    first, second, *others = members
    changed = [[first, first], [second, second], [first, first & second], [first], [first, second]]
    assert len({digest_of([*own, *others]) for own in changed}) == len(changed)


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        ("3 1\n2\n", None),
        ("2\n2\n", "twice"),
        ("2\n1 2\n", "not a member"),
        ("2\n1\n", "not a member"),
        ("3\n2 5\n", "5 is not a vertex"),
        ("2\nnonsense\n", "'nonsense'"),
    ],
)
def test_written_sets_are_judged_in_the_numbers_that_the_program_was_given(lines, fault, write):
    exchange = Exchange(str(write(TABLE)), {}, by_hypergraph=True)
    assert (exchange.hypergraph(), exchange.free_vertices) == ("1 2\n2 3\n", 2)
    judged = exchange.judge(write(lines, "out.dat"))
    if fault is None:
        assert judged == {"answer": "2", "digest": digest_of(csp_vs.learn(exchange.problem).G)}
    else:
        assert judged["status"] == "wrong" and fault in judged["message"]


@pytest.mark.parametrize(
    ("name", "problem", "right", "wrong"),
    [
        ("t.csv", TABLE, "<?, ?, ?, a, ?>\n<?, a, ?, ?, a>\n", "<?, ?, ?, a, ?>\n<a, ?, ?, ?, ?>"),
        ("h.dat", "0 7\n7 30\n", "7\n30 0\n", "2\n1 3\n"),
        ("h.dat", "p q\nq r\n", "q\np r\n", "q\np q\n"),
    ],
)
def test_a_program_that_reads_the_file_answers_in_its_terms(name, problem, right, wrong, write):
    exchange = Exchange(str(write(problem, name)), {}, by_hypergraph=False)
    ours = digest_of(csp_vs.learn(exchange.problem).G)
    assert exchange.judge(write(right, "out.dat")) == {"answer": "2", "digest": ours}
    assert exchange.judge(write(wrong, "out.dat"))["status"] == "wrong"
    assert exchange.judge(write("", "out.dat"))["answer"] == "0"


def test_a_report_on_liars_counters_and_hostile_names(cli, write, tmp_path):
    write(TABLE)
    name = r"=$\frac{a$ <i>&_%"
    suite = f'name = {json.dumps(name)}\nproblems = ["table.csv"]\nrepeats = 2\n'
    suite += f"contestants = {json.dumps(['csp-vs', 'cold', name, 'liar', 'echo', 'counter'])}\n"
    suite += '[programs.cold]\nrun = "explicit"\nwhole_process = true\ncores = 1\n'
    suite += writer(name, "1 3\n2\n") + writer("liar", "1\n2\n") + writer("echo", "1\n2\n")
    suite += writer("counter", "one\ntwo\n", keys="sets = false\ncores = 1")
    out = tmp_path / "out"
    ran = cli("bench", write(suite, "suite.toml"), "--out", out)
    rows = list(csv_rows(out).values())
    assert ran.status == 1
    assert [(row["status"], row["compared"], row["timing"]) for row in rows] == [
        ("ok", "sets", "in process"),
        *[("ok", "sets", "whole process")] * 2,
        *[("wrong", "", "whole process")] * 2,
        ("ok", "count only", "whole process"),
    ]
    assert [len(row["times"].split()) for row in rows] == [2, 2, 2, 0, 0, 2]
    assert len({row["digest"] for row in rows[:3]}) == 1

    (svg,), (pdf,) = out.glob("plots/*.svg"), out.glob("plots/*.pdf")
    drawn = list(ElementTree.parse(svg).getroot().itertext())
    assert name in drawn and pdf.read_bytes().startswith(b"%PDF")
    page, tex = ((out / file).read_text() for file in ("report.html", "tables.tex"))
    assert "<i>" not in page
    for text in (ran.out, page, tex, " ".join(drawn)):
        assert "cold: timed as a whole process, on 1 core." in text and "timed in process" in text
    assert all("Count only" in text and "count only" in text for text in (ran.out, page, tex))
    if shutil.which("pdflatex"):
        paper = r"\documentclass{article}\begin{document}\input{tables}\typeout{ON}\end{document}"
        (out / "paper.tex").write_text(paper)
        for file in ("tables.tex", "paper.tex"):
            log = subprocess.check_output(["pdflatex", "-halt-on-error", file], cwd=out)
        assert b"\nON\n" in log


def test_a_count_from_the_hypergraph_gets_its_free_vertices_back(cli, write, tmp_path):
    size = csp_vs.learn(csp_vs.read(write(TABLE))).count()
    write("a,label\n1,yes\n2,yes\n3,no\n", "ranges.csv")
    suite = """
        job = "count"
        contestants = ["peer"]
        problems = ["table.csv", { file = "ranges.csv", kind = "set" }]
        programs.peer.command = ["sh", "-c", "echo 5", "{hypergraph}"]
    """
    ran = cli("bench", write(suite, "suite.toml"), "--out", tmp_path / "out")
    table, ranges = records.read_records(tmp_path / "out" / "results.jsonl")
    assert (table["answer"], ranges["status"]) == (str(size), "unsupported")
    assert "multiplied by 2^2" in ran.out


def test_an_edited_script_is_a_new_task_and_no_record_or_file_is_lost(cli, write, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    stored = ROOT / "tests" / "stored" / "results-1.jsonl"
    results = shutil.copy(stored, out / "results.jsonl")
    suite = """
        contestants = ["mine"]
        problems = [{ generator = "haussler", pairs = 2 }]
        programs.mine = { command = ["sh", "{mode}"], modes = ["{suite}/mine.sh"] }
    """
    path = write(suite, "suite.toml")
    for script, status in [("echo 4", 0), ("echo 5", 1), ("echo 4", 0)]:
        write(script, "mine.sh")
        assert cli("bench", path, "--out", out).status == status
    assert [record["answer"] for record in records.read_records(results)] == ["8", "4", "5"]
    assert results.read_bytes().startswith(stored.read_bytes())

    mine = out / "plots" / "main--cactus-plot.pdf"
    mine.write_text("mine")
    assert (cli("bench", path, "--out", out).status, mine.read_text()) == (2, "mine")


@pytest.mark.parametrize(
    "contestant",
    [
        {"run": "csp-vs"},
        {"command": ["{python}", "-c", "import csp_vs"]},
        {"command": ["{python}", "-m", "mine"]},
        {"command": ["./mine.py"]},
        {"command": ["sh", "--rules=mine.py"]},
        {"command": ["sh", "-c", "python mine.py > log"]},
    ],
    ids=str,
)
def test_a_contestant_changes_with_its_code(contestant, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(identity, "_PACKAGE", str(tmp_path))
    found = []
    for code, log in [("1", "a"), ("1", "b"), ("2", "b")]:
        write(code, "mine.py").chmod(0o755)
        write(log, "log")
        found.append(identity.fingerprint(Contestant("x", **contestant)))
    assert found[0] == found[1] != found[2]


def test_a_contestant_keeps_its_place_and_colour(write):
    suite = """
        problems = ["table.csv"]
        whole_process = true
        groups = [
            { name = "A", contestants = ["cnf", "hirsh"] },
            { name = "B", contestants = ["diagram", "hirsh"], whole_process = false },
        ]
    """
    _, second = read_suite(write(suite, "suite.toml"), {})
    assert [(c.name, c.whole_process) for c in second.contestants] == [
        ("hirsh", False),
        ("diagram", False),
    ]
    lines = {"diagram": [Point(1, 1)], "hirsh": [Point(1, 2)]}
    svg = plots.draw(Plot("t", "x", "y", lines), ["cnf", "hirsh", "diagram"]).svg.decode()
    assert svg.index("hirsh") < svg.index("diagram")
    assert "#0072b2" not in svg and svg.index("#d55e00") < svg.index("#009e73")


@pytest.mark.parametrize("keys", ["cores = 0", 'whole_process = "yes"', 'seconds = "took"'])
def test_bad_keys(keys, write):
    suite = 'problems = ["table.csv"]\ncontestants = ["x"]\n' + writer("x", "", keys=keys)
    with pytest.raises(csp_vs.InputError, match=keys.split()[0]):
        read_suite(write(suite, "suite.toml"), {})


@pytest.mark.parametrize(
    ("digests", "statuses"),
    [("aab", ["ok", "ok", "wrong"]), (["a", "b", None], ["disputed", "disputed", "ok"])],
)
def test_equal_counts_of_different_sets_do_not_agree(digests, statuses):
    common = {"problem": "p", "expected": "2", "answer": "2", "status": "ok", "seconds": 1}
    raw = [common | {"contestant": name, "digest": own} for name, own in zip("xyz", digests)]
    standings = Standings(Group([Case("p", {})], list(map(Contestant, "xyz"))), raw)
    assert [record["status"] for record in standings.records.values()] == statuses
    assert len(standings.ranked) == statuses.count("ok")


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ('programs.x = {run = "hirsh", command = ["true"]}', "both `run` and `command`"),
        ('programs.x = {run = "hirsh", answer = "(.)"}', "`answer` is for a program"),
        ('programs.x = {run = "hirsh:fast"}', "unknown contestant"),
        ('programs.x = {command = ["true"], modes = ["a", "b"]}', "both `modes` and"),
        ('programs.x = {command = ["true", "{mode}"]}', "both `modes` and"),
        ('groups = [{problems = [{file = "t.csv", postive = "a"}]}]', "'postive' is not an option"),
        ("repeats = 1.5", "whole numbers"),
        ('above = "1"', "`above` must be a number"),
        ("seconds = nan", "`seconds` must be a number"),
        ("memory_mb = inf", "finite"),
        ("name = 1", "`name` must be a text"),
    ],
)
def test_a_key_that_could_not_take_effect_is_refused(keys, said, write):
    name = "x" if "programs" in keys else "hirsh"
    suite = f'problems = ["table.csv"]\ncontestants = ["{name}"]\n{keys}'
    with pytest.raises(csp_vs.InputError, match=said):
        read_suite(write(suite, "suite.toml"), {})


def test_a_kind_applies_to_a_classic_schema_in_a_suite_too(write):
    table, schema = write("x,label\na,yes\nb,yes\nc,no\n"), write("1\nx 3 a b c\n", "schema.txt")
    case = Case("p", {"file": str(table), "schema": str(schema), "kind": "set"})
    carried = json.loads(json.dumps(case.content.options))
    assert [attribute.kind for attribute in csp_vs.read(table, **carried).attributes] == ["set"]


def test_short_lists_and_unsteady_answers_are_not_ranked(cli, write, tmp_path):
    write(TABLE)
    suite = 'problems = ["table.csv"]\ncontestants = ["whole", "half", "echo", "moody"]\n'
    suite += writer("whole", "1 3\n2\n") + writer("half", "2\n") + writer("echo", "2\n")
    suite += '[programs.moody]\ncommand = ["echo", "{mode}"]\nmodes = ["2", "3"]'
    ran = cli("bench", write(suite, "suite.toml"), "--out", tmp_path / "out")
    statuses = [row["status"] for row in csv_rows(tmp_path / "out").values()]
    assert (ran.status, statuses) == (1, ["ok", "wrong", "wrong", "wrong"])


def test_a_lone_answer_is_called_unconfirmed_and_a_new_ending_is_a_new_task(cli, write, tmp_path):
    for ending in ("csv", "tsv"):
        write(TABLE, f"table.{ending}")
        suite = f"""
            problems = [{{ name = "t", file = "table.{ending}" }}]
            contestants = ["guess", "broken"]
            programs = {{ guess.command = ["echo", "42"], broken.command = ["false"] }}
        """
        ran = cli("bench", write(suite, "suite.toml"), "--out", tmp_path / "out")
        assert "Only guess gave an answer, so nothing confirms it, on: t." in ran.out
    assert len(records.read_records(tmp_path / "out" / "results.jsonl")) == 4
