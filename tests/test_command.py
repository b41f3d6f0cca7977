"""The command's output, limits and signals."""

import io
import json
import signal
import subprocess
import sys

import pytest
from conftest import ENJOYSPORT, ENJOYSPORT_SCHEMA
from reference import same

import csp_vs
from csp_vs.experiments import generators
from csp_vs.runtime import progress


@pytest.fixture
def huge(write):
    return write(generators.haussler(100).data, "pairs.dat")


def test_learn_json(cli):
    result = cli("learn", ENJOYSPORT, "--json", "--trace")
    assert result.err.count("\n") == 1 and "header on line 1" in result.err
    data = result.json
    assert (data["format"], data["status"], data["rows"], data["G_complete"]) == (
        1,
        "open",
        4,
        True,
    )
    assert data["S"] == [{"Sky": "Sunny", "AirTemp": "Warm", "Wind": "Strong"}]
    assert [len(step["G"]) for step in data["trace"]] == [1, 1, 3, 2]


def test_whatever_is_cut_short_says_so(cli, huge):
    text = cli("learn", huge)
    assert text.status == 0 and len(text.out.splitlines()) < 50 and "and more" in text.out
    for limit, complete in ((1, False), (2, True), (0, True)):
        assert cli("learn", ENJOYSPORT, "--json", "--limit", limit).json["G_complete"] == complete
    assert not cli("learn", ENJOYSPORT, "--json", "--max-literals", 0).json["G_complete"]
    stopped = cli("learn", huge, "--json", "--limit", 0, "--timeout", 0.05)
    assert stopped.status == 3 and not stopped.json.get("G_complete")


def test_a_limit_that_ends_while_members_are_spelt_leaves_whole_output(cli, huge, monkeypatch):
    def still_compiling(work):
        raise csp_vs.Undecided("the time ran out")

    monkeypatch.setattr("csp_vs.render.members._spell.pick", still_compiling)
    stopped = cli("learn", huge, "--json")
    assert (stopped.status, stopped.json["G"], stopped.json["G_complete"]) == (3, [], False)
    assert stopped.json["stopped"] == "the time ran out"
    text = cli("learn", huge)
    assert text.status == 3 and text.out.endswith("stopped after 0 members\n")


@pytest.mark.parametrize("command", ["count", "verify", "ask", "sample"])
def test_a_timeout_is_undecided(command, cli, huge):
    result = cli(command, huge, "--timeout", 1e-9, "--json")
    assert (result.status, result.json["verdict"]) == (3, "undecided")


@pytest.mark.parametrize("kind", ["value", "set", "tree", "interval"])
def test_out_is_all_of_G_and_a_valid_claim(kind, cli, write, tmp_path):
    made = generators.random(7, 20, 4, kind, seed=1)
    entries = made.options["schema"]["attributes"].items()
    inline = (f"{name} = " + json.dumps(entry).replace('":', '" =') for name, entry in entries)
    data = [write(made.data), "--schema", write("\n".join(["[attributes]", *inline]), "s.toml")]
    assert cli("learn", *data, "--out", tmp_path / "G.json", "--limit", 1).status == 0
    G = csp_vs.learn(csp_vs.read(data[0], **made.options)).G
    assert same(json.loads((tmp_path / "G.json").read_text())["G"], G)
    assert cli("verify", *data, "--claim", tmp_path / "G.json").status == 0


def test_out_never_loses_a_file(cli, huge, write, hypergraph, tmp_path):
    kept = write("precious", "G.json")
    assert cli("learn", huge, "--out", kept).status == 2
    assert cli("learn", huge, "--out", huge).status == 2
    assert cli("learn", ENJOYSPORT, "--out", tmp_path / "no" / "G.json").status == 2
    assert kept.read_text() == "precious" and len(list(tmp_path.iterdir())) == 2
    cli("learn", hypergraph([[1, 5], [7]]), "--out", tmp_path / "G.dat")
    assert (tmp_path / "G.dat").read_text() == "1 7\n5 7\n"


def test_a_collapse_points_onwards_and_can_be_repaired(cli, write):
    path = write(ENJOYSPORT.read_text() + "Sunny,Warm,High,Strong,Cool,Same,no\n" * 3)
    status, out, _ = cli("learn", path)
    assert status == 0 and all(x in out for x in ("row 5", "explain", "--kind set", "--terms"))
    assert cli("predict", path, ENJOYSPORT).status == 2
    explained = cli("explain", path, "--json").json
    assert explained["conflict"][-1] == 5 and explained["drop"] == [4]
    assert cli("learn", path, "--repair", "--json").json["dropped"] == [4]


def test_a_count_of_over_4300_digits_prints(cli, write):
    path = write("a," * 14_400 + "yes\n")
    size = cli("count", path, "--json").json["size"]
    assert len(size) == 4335 and size[-9:] == str(pow(2, 14_400, 10**9)).zfill(9)
    assert cli("learn", path).status == cli("count", path).status == 0


def test_asking_at_the_terminal_saves_every_answer(cli, tmp_path, monkeypatch):
    saved, options = tmp_path / "answers.csv", ["--schema", ENJOYSPORT_SCHEMA]
    monkeypatch.setattr("sys.stdin", io.StringIO("what\nyes\n"))
    assert cli("ask", ENJOYSPORT, *options, "--interactive", "--out", saved).status == 0
    assert cli("count", saved, *options, "--json").json["size"] == "3"
    assert cli("ask", ENJOYSPORT, "--interactive", "--out", saved).status == 2
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n" * 9))
    result = cli("ask", saved, *options, "--interactive", "--out", tmp_path / "more.csv")
    assert "converged" in result.out


def test_dimacs_has_one_model_per_member(cli, write):
    from pysat.formula import CNF
    from pysat.solvers import Minisat22

    header_only = write(ENJOYSPORT.read_text().splitlines()[0])
    for path, members in ((header_only, 973), (ENJOYSPORT, 6)):
        text = cli("export", path, "--schema", ENJOYSPORT_SCHEMA, "--to", "dimacs").out
        assert "c 2 Sky accepts Sunny" in text
        with Minisat22(CNF(from_string=text).clauses) as solver:
            assert len(list(solver.enum_models())) == members
    assert cli("export", ENJOYSPORT, "--to", "hypergraph").out == "1 2\n"


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_ctrl_c_stops_an_endless_listing(huge):
    command = [sys.executable, "-m", "csp_vs", "learn", huge, "--limit", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(30_000_000)
        process.send_signal(signal.SIGINT)
        _, err = process.communicate()
    assert process.returncode == 130 and b"Traceback" not in err


@pytest.mark.parametrize("command", ["learn", "verify"])
def test_a_small_problem_loads_nothing_heavy(command):
    code = (
        f"import sys; from csp_vs.cli import main; main([{command!r}, {str(ENJOYSPORT)!r}]);"
        "assert not {'numba', 'sympy', 'matplotlib', 'loky', 'tqdm'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_shows_only_on_a_terminal(terminal, cli, huge, monkeypatch):
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    assert ("proving" in cli("verify", huge).err) == terminal


@pytest.mark.parametrize("kind", ["set", "interval"])
def test_questions_about_an_open_domain_come_to_an_end(kind, cli, write, tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n" * 50))
    saved = tmp_path / "answers.csv"
    result = cli("ask", write("10,no\n20,yes\n"), "--kind", kind, "--interactive", "--out", saved)
    assert result.status == 0 and 3 < len(saved.read_text().splitlines()) < 7


def test_unseen_values_in_instances_are_noticed(cli, write):
    result = cli("predict", ENJOYSPORT, write("Suny,Warm,High,Strong,Warm,Same\n"))
    assert "no example has, in 'Sky'" in result.err
