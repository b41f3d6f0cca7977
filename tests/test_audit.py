import shutil
import sys
from functools import partial
from itertools import product
from random import Random

import faulty_learners
import pytest
from conftest import ROOT

import csp_vs
from csp_vs.experiments.audit import drawing

SCRIPT = [sys.executable, faulty_learners.__file__, "{}"]
#: The most rows that a minimal table needs to show each fault.
FAULTS = {
    "negative first": 2,
    "one constraint": 3,
    "not maximal": 3,
    "unnoticed collapse": 3,
    "removes while iterating": 3,
}


def faulty(fault, **options):
    return csp_vs.audit(partial(faulty_learners.learn, fault=fault), timeout=30, **options)


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_found_and_shrunk(fault, monkeypatch):
    monkeypatch.setattr(drawing, "size_of", lambda number, count: "small")
    result = faulty(fault)
    assert (result.verdict, result.finding.kind) == ("refuted", "wrong")
    assert 0 < result.passed < result.tables == 100
    table = result.table
    assert len(table) <= FAULTS[fault] and len(table[0]) <= 4
    answer = faulty_learners.learn([r[:-1] for r in table], [r[-1] == "yes" for r in table], fault)
    assert csp_vs.verify(csp_vs.read(table), answer).verdict == "refuted"


def test_dropping_long_members_is_found():
    result = faulty("drops long members", tables=10)
    assert [found.table.shape for found in result.findings] == [(5, 4)]
    assert len(result.finding.faults[0].hypothesis.constraints) == 4


def test_a_fault_of_a_large_G_is_found(monkeypatch):
    monkeypatch.setattr(sys.modules[csp_vs.audit.__module__], "shrunk", lambda found, *_: found)
    assert faulty("keeps 100 members", tables=5).finding.faults[0].kind == "missing"


@pytest.mark.parametrize("seed", range(10))
def test_large_inputs_have_hundreds_of_members_and_long_ones(seed):
    for draw in (drawing.random_table, drawing.random_edges):
        sizes = csp_vs.learn(draw(Random(seed), "large", None).problem()).G.count_by_size()
        assert sum(sizes.values()) > 100 and max(sizes) >= 6


def test_each_kind_of_fault_has_its_table_and_output(cli):
    result = cli("audit", "--json", "--tables", 12, "--", *SCRIPT, "two faults")
    data = result.json
    assert result.status == 1 and data["pass_rate"] == data["passed"] / 12 < 1
    found = {finding["title"]: finding for finding in data["findings"]}
    assert data["table"] == data["findings"][0]["table"] and data["finding"] == "wrong"
    assert len(found["a member of G is repeated"]["table"]) == 1
    missing = found["a member of G with several constraints is missing"]
    assert len(missing["table"]) == 3 and missing["output"].endswith("G: []\n")


def test_hypergraphs(cli, write):
    program = write(
        f"import sys; sys.path.insert(0, {str(ROOT / 'tests')!r})\n"
        "from faulty_learners import dualize\n"
        "for found in dualize([line.split() for line in sys.stdin], *sys.argv[1:]):\n"
        "    print(*found)\n",
        "dual.py",
    )
    words = ["audit", "--format", "hypergraph", "--tables", 6, "--", sys.executable, program]
    assert cli(*words).out.startswith("verified: S and G were right on all 6 hypergraphs")
    assert "  1\n" in (text := cli(*words, "drops long members").out)
    assert "missing: {1, 2, 3, 4} belongs in G" in text
    assert csp_vs.audit(csp_vs.hitting_sets, format="hypergraph", tables=6, timeout=30)


@pytest.mark.parametrize("columns", [1, 2, 3, 7, 40])
def test_every_input_has_the_columns_asked_for(columns):
    for seed, size in product(range(20), ["small", "medium", "large"]):
        assert drawing.random_table(Random(seed), size, columns).shape[1] == columns
        edges = drawing.random_edges(Random(seed), size, columns).cells
        assert set().union(*edges) == set(range(1, columns + 1))


def test_shrinking_keeps_the_columns():
    result = faulty("one constraint", tables=10, columns=6)
    assert {found.table.shape[1] for found in result.findings} == {6}


@pytest.mark.parametrize("name", ["days.csv", "data/days.csv"])
def test_a_program_that_opens_a_fixed_name(name, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").mkdir()
    shutil.copy(faulty_learners.__file__, "learners.py")
    (tmp_path / "fixed.py").write_text(
        f"import csv, learners\nrows = list(csv.reader(open({name!r})))\n"
        "S, G = learners.learn([r[:-1] for r in rows], [r[-1] == 'yes' for r in rows])\n"
        "print('S:', S)\nprint('G:', G)\n"
    )
    command = ["--tables", 4, "--", sys.executable, "fixed.py"]
    for _ in ("with no such file", "with the user's own"):
        result = cli("audit", *command)
        assert result.status == 2 and "ignores its input" in result.err
        (tmp_path / name).write_text("dry,yes\nwet,no\n")
    assert cli("audit", "--file-name", name, "--no-header", *command).status == 0
    assert (tmp_path / name).read_text() == "dry,yes\nwet,no\n"


def test_one_wrong_answer_to_every_table_is_a_fault():
    program = "import sys; open(sys.argv[1]); print('S: []'); print('G: []')"
    assert csp_vs.audit([sys.executable, "-c", program, "{}"], tables=4).verdict == "refuted"


@pytest.mark.parametrize(
    "words",
    [
        ["--", "no-such-program", "{}"],
        ["--", sys.executable, "no_such_script.py", "{}"],
        ["--", sys.executable, "-m", "no_such_module", "{}"],
        ["--", "env", "no-such-program", "{}"],
        ["--file-name", "../table.csv", "--", *SCRIPT],
        ["--format", "hypergraph", "--no-header", "--", *SCRIPT],
    ],
)
def test_bad_usage(words, cli):
    assert cli("audit", *words).status == 2


def test_a_slow_learner_is_not_refuted():
    result = csp_vs.audit(partial(faulty_learners.learn, fault="slow"), tables=2, timeout=1)
    assert (result.verdict, result.passed) == ("undecided", 1) and "--timeout" in result.reason


@pytest.mark.parametrize("fault", ["crash", "hang"])
@pytest.mark.parametrize("as_command", [True, False])
def test_crashes_and_hangs_are_findings(fault, as_command):
    learner = [*SCRIPT, fault] if as_command else partial(faulty_learners.learn, fault=fault)
    result = csp_vs.audit(learner, tables=4, timeout=0.7 if fault == "hang" else 30)
    assert (result.verdict, result.finding.kind, len(result.table)) == ("refuted", fault, 2)


def test_right_learners_pass(cli):
    def ours(rows, labels):
        return csp_vs.learn(csp_vs.read([[*row, label] for row, label in zip(rows, labels)]))

    result = faulty(None, tables=40)
    assert (result.verdict, result.pass_rate) == ("verified", 1) and result.largest_G >= 200
    assert csp_vs.audit(ours, tables=20, timeout=30).verdict == "verified"
    command = [sys.executable, "-m", "csp_vs", "learn", "{}", "--limit", "0"]
    assert cli("audit", "--tables", 4, "--timeout", 30, "--", *command).status == 0


def test_S_alone_does_not_pass_an_audit():
    def without_G(rows, labels):
        return {"S": faulty_learners.learn(rows, labels)[0]}

    assert csp_vs.audit(without_G, tables=2, timeout=30).finding.kind == "unreadable"


def test_no_shell_is_involved(cli, tmp_path):
    result = cli("audit", "--json", "--tables", 2, "--", "echo", "{}", f"; touch {tmp_path}/made")
    assert result.json["finding"] == "unreadable" and not list(tmp_path.iterdir())
