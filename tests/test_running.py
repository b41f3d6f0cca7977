"""Exit statuses, options, workers, written files and the cache of kernels."""

import json
import os
import shutil
import signal
import stat
import subprocess
import sys
import time

import pandas
import psutil
import pytest
from conftest import ENJOYSPORT, ROOT

import csp_vs
from csp_vs.checker import format_1
from csp_vs.experiments import generators
from csp_vs.render import latex
from csp_vs.render.spreadsheet import csv_text

COMMAND = [sys.executable, "-m", "csp_vs"]
WRONG = ["verify", ENJOYSPORT, "--claim", ROOT / "examples" / "claim.txt"]
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's devices and signals")


def run(*words, **streams):
    return subprocess.run([*COMMAND, *words], **({"stderr": subprocess.PIPE} | streams))


@linux_only
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_keeps_the_verdict_and_a_full_disk_is_none(unbuffered):
    settings = {"env": os.environ | {"PYTHONUNBUFFERED": unbuffered}}
    reading, writing = os.pipe()
    os.close(reading)
    assert run(*WRONG, stdout=writing, stderr=writing, **settings).returncode == 1
    assert run("verify", ENJOYSPORT, stdout=writing, stderr=writing, **settings).returncode == 0
    with open("/dev/full", "w") as full:
        result = run("verify", ENJOYSPORT, stdout=full, **settings)
    assert result.returncode == 2 and b"No space" in result.stderr
    assert result.stderr.count(b"\n") == 1


@pytest.mark.parametrize("bug", [TypeError, KeyError, ValueError, SystemExit])
def test_a_bug_of_ours_is_not_a_verdict(bug, cli, monkeypatch):
    def broken(*_):
        raise bug(1)

    monkeypatch.setattr(format_1, "unclaimed_in", broken)
    status, out, err = cli("check", ROOT / "tests" / "stored" / "certificate-1")
    assert (status, out, err.count("\n")) == (4, "", 1)


def test_a_kind_that_is_not_installed_is_not_a_verdict(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "stored" / "certificate-1", tmp_path / "c")
    problem = json.loads((folder / "problem.json").read_text())
    problem["attributes"][0]["kind"] = "elsewhere"
    (folder / "problem.json").write_text(json.dumps(problem))
    with pytest.raises(csp_vs.InputError, match="unknown kind 'elsewhere'"):
        csp_vs.check(folder)


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("learn --positive yes --positive no", "--positive"),
        ("learn --header --no-header", "--header"),
        ("verify --claim a --claim b", "--claim"),
        ("compare --test other.csv", "--test"),
        ("compare --languages --only cnf", "--only"),
        ("compare --folds 3", "--folds"),
        ("export --to latex --json", "--json"),
        ("export --to dimacs --limit 3", "--limit"),
        ("draw --json", "--json"),
        ("learn --out G.csv", ".csv"),
        ("learn --terms 2 --out G.dat", ".dat"),
    ],
)
def test_an_option_that_would_be_ignored_is_refused(words, named, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command, *options = words.split()
    status, _, err = cli(command, ENJOYSPORT, *options)
    assert status == 2 and named in err and not list(tmp_path.iterdir())


@pytest.mark.parametrize("given", [str(ENJOYSPORT), pandas.read_csv(ENJOYSPORT)], ids=type)
def test_calls_that_need_a_problem_say_so(given):
    plain = ["learn", "verify", "find_s", "candidate_elimination", "list_then_eliminate"]
    plain += ["Oracle", "DnfOracle", "VersionSpace", "DnfSpace", "compare", "compare_languages"]
    for name, *more in [*([name] for name in plain), ["export", "latex"], ["draw", "a.svg"]]:
        with pytest.raises(csp_vs.InputError, match=r"csp_vs\.read"):
            getattr(csp_vs, name)(given, *more)
    with pytest.raises(csp_vs.InputError):
        csp_vs.check(given)


def test_out_never_replaces_the_file_on_standard_input(write):
    path = write("1 2\n3 4\n", "edges.dat")
    words = ["learn", "-", "--format", "hypergraph", "--out", path]
    with path.open() as redirected:
        assert run(*words, stdin=redirected).returncode == 2
    assert run(*words, input=path.read_bytes()).returncode == 2
    assert path.read_text() == "1 2\n3 4\n"
    assert run(*words, input=b"5\n").returncode == 0 and path.read_text() == "5\n"


@linux_only
def test_out_keeps_a_mode_and_writes_through_to_a_device(cli, write):
    path = write("old", "G.json")
    path.chmod(0o600)
    assert cli("learn", ENJOYSPORT, "--out", path).status == 0
    assert stat.S_IMODE(path.stat().st_mode) == 0o600 and json.loads(path.read_text())["G"]
    log = write("earlier\n", "log")
    with log.open("a") as appended:
        run("export", ENJOYSPORT, "--to", "hypergraph", "--out", "/dev/stdout", stdout=appended)
    assert log.read_text() == "earlier\n1 2\n"


@pytest.mark.parametrize("name", ["results.csv", "tables.tex", "report.html", "results.jsonl"])
def test_bench_overwrites_no_file_of_the_user(name, cli, write):
    path = write("mine", name)
    assert cli("bench", "smoke", "--out", path.parent).status == 2
    assert [file.read_text() for file in path.parent.iterdir()] == ["mine"]


@linux_only
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGKILL"])
@pytest.mark.parametrize("jobs, processes", [(2, 0), (4, 4)], ids=["threads", "processes"])
def test_a_stopped_proof_leaves_nothing_behind(ending, jobs, processes, write, tmp_path):
    path = write(generators.random(44, 130, seed=1).data)
    words = [*COMMAND, "verify", path, "--jobs", str(jobs), "--certificate", tmp_path / "proof"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, start_new_session=True) as process:
        # The draft of the certificate appears when the proof begins.
        workers = []
        while len(workers) < processes or list(tmp_path.iterdir()) == [path]:
            workers = psutil.Process(process.pid).children()
            assert process.poll() is None
            time.sleep(0.01)
        os.killpg(process.pid, getattr(signal, ending))
        # The workers share this pipe, so it ends only when they have.
        assert b"Traceback" not in process.stderr.read()
    if ending != "SIGKILL":
        assert process.returncode == 130 and list(tmp_path.iterdir()) == [path]
        assert not any(worker.is_running() for worker in workers)


KERNEL = """
from csp_vs.runtime import kernel
from helpers import STEP, doubled

@kernel.Kernel
def answer(x):
    return doubled(x) + STEP

print(answer.pick(10**9)(10))
"""
HELPERS = """
from csp_vs.runtime.instructions import helper
STEP = {}

@helper
def doubled(x):
    return {} * x
"""


def test_a_compiled_kernel_is_never_stale_or_damaged(write, tmp_path):
    def answer(step, factor):
        write(HELPERS.format(step, factor), "helpers.py")
        settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        words = [sys.executable, "-B", write(KERNEL, "script.py")]
        return int(subprocess.check_output(words, env=settings))

    assert answer(1, 2) == 21
    (stored,) = tmp_path.rglob("*.nbc")
    written = stored.stat().st_mtime_ns
    assert (answer(1, 2), stored.stat().st_mtime_ns) == (21, written)
    assert (answer(1, 3), answer(5, 3)) == (31, 35)
    stored.write_bytes(stored.read_bytes()[:-99] + bytes(99))
    assert answer(5, 3) == 35
    stored.unlink()
    stored.mkdir()
    assert answer(5, 3) == 35


def test_python_ends_only_after_a_compilation_that_was_left_behind(write, tmp_path):
    write(HELPERS.format(1, 2), "helpers.py")
    ending = """
from numba.core import event
import threading

class Started(event.Listener):
    on_start, on_end = lambda *_: started.set(), lambda *_: None

started = threading.Event()
event.register("numba:compile", Started())
threading.Thread(target=answer.pick(10**9), args=[10], daemon=True).start()
started.wait()
"""
    script = write(KERNEL.replace("print(answer.pick(10**9)(10))", ending), "script.py")
    settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    subprocess.run([sys.executable, "-B", script], env=settings, check=True)
    assert list(tmp_path.rglob("*.nbc"))


def test_a_deep_diagram_fits_whatever_the_callers_stack():
    code = """
import threading, csp_vs
from csp_vs.representations import representation_named
problem = csp_vs.read([["a"] * 6000 + ["yes"]])
def count():
    held = representation_named("diagram")(problem.language)
    held.add(problem.points[0] + 1, False)
    print(held.count() == 2**6000, held.stored_size() > 6000)
threading.stack_size(256 << 10)
thread = threading.Thread(target=count)
thread.start()
thread.join()
"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"True", b"True"]


@pytest.mark.parametrize("to", ["sympy", "latex", "dimacs", "hypergraph"])
def test_exports_look_at_the_clock(to):
    problem = csp_vs.read(ENJOYSPORT)
    with pytest.raises(csp_vs.Undecided), csp_vs.budget(0):
        csp_vs.export(problem, to)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_latex_compiles_and_fits_its_pages(write, tmp_path):
    texts = ['"q"', "好瓜", "a_b%#&$", "\\x{", "~^<|>", "[1]", "ą€→", *map(chr, range(0xA1, 0x180))]
    odd = csp_vs.read(write(csv_text([[*texts, "yes"]])), header=False)
    long = csp_vs.read(write(generators.random(24, 30, seed=1).data))
    table = latex.table(["name", "n"], [[text, "1×"] for text in texts])
    body = csp_vs.export(odd, "latex") + csp_vs.export(long, "latex", 300) + table
    preamble = "\\documentclass{article}\\usepackage{amsmath}\\begin{document}\n"
    page = write(preamble + body + "\\end{document}\n", "page.tex")
    result = subprocess.run(["pdflatex", "-halt-on-error", page], cwd=tmp_path, capture_output=True)
    assert result.returncode == 0 and b"Overfull" not in result.stdout, result.stdout[-900:]
