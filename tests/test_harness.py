"""The one harness that runs programs and functions for `compare`, `bench` and `audit`."""

import os
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest

import csp_vs
from csp_vs.experiments.harness import PythonProcess, run_function, run_program
from csp_vs.experiments.outcome import Limits


def as_program(code, limits):
    return run_program([sys.executable, "-c", code], limits)


def as_function(code, limits):
    return run_function(lambda: exec(code), limits)


@pytest.mark.parametrize("run", [as_program, as_function])
@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("pass", "ok"),
        ("import time; time.sleep(999)", "timeout"),
        ("import time; x = b'x' * 300_000_000; time.sleep(999)", "memory"),
        ("raise MemoryError", "memory"),
        ("1 / 0", "crash"),
        ("import os; os._exit(3)", "crash"),
    ],
)
def test_programs_and_functions_end_in_the_same_ways(run, code, status):
    limits = Limits(0.3 if status == "timeout" else 60, 200_000_000)
    assert run(code, limits).status == status


def test_a_process_outlasts_an_exception_but_not_a_limit():
    with closing(PythonProcess()) as process:
        assert "ZeroDivisionError" in process.call(lambda: 1 / 0, Limits()).message
        assert process.call(lambda: 6 * 7, Limits()).value == 42
        assert process.call(lambda: time.sleep(999), Limits(0.1)).status == "timeout"
        assert not process.is_alive


@pytest.mark.parametrize(
    "call", ["run_program(words, Limits())", "run_function(lambda: call(words), Limits())"]
)
def test_children_do_not_outlive_a_killed_parent(call, tmp_path):
    note = tmp_path / "pid"
    sleeper = f"import os, time; print(os.getpid(), file=open({str(note)!r}, 'w'), flush=True)"
    words = [sys.executable, "-c", f"{sleeper}; time.sleep(120)"]
    code = (
        "from subprocess import call; from csp_vs.experiments.harness import *;"
        f"words = {words!r}; {call}"
    )
    with subprocess.Popen([sys.executable, "-c", code]) as parent:
        while not (note.exists() and note.read_text().endswith("\n")):
            assert parent.poll() is None
            time.sleep(0.02)
        child = psutil.Process(int(note.read_text()))
        parent.kill()
    deadline = time.monotonic() + 60
    with suppress(psutil.NoSuchProcess):
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_the_current_folder_does_not_shadow_our_modules(tmp_path, monkeypatch):
    problem = csp_vs.read([["a", "yes"], ["b", "no"]])
    compare = csp_vs.compare
    for name in ("csp_vs", "numpy", "random", "signal", "sitecustomize"):
        (tmp_path / f"{name}.py").write_text("import os; os._exit(9)")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", ["", *sys.path])
    assert compare(problem, ["boundaries"]).results["boundaries"]["count"]["answer"] == "1"
    assert run_function(os.getcwd, Limits()).value == str(tmp_path)
