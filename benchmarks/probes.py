"""Measurements that need more than one call: `python probes.py NAME FILE`."""

import json
import os
import subprocess
import sys
import tempfile
import time

import csp_vs
from csp_vs.experiments import generators


def read_instances(path, then_predict=False):
    """A million uniform instances over the attributes of the problem."""
    problem = csp_vs.read(path)
    with tempfile.NamedTemporaryFile(suffix=".csv") as instances:
        instances.write(generators.random(len(problem.attributes), 10**6 - 1, seed=9).data)
        instances.flush()
        started = time.perf_counter()
        space = csp_vs.learn(problem)
        encoded = space.read_instances(instances.name)
        answers = space.predict(encoded) if then_predict else encoded.points
        return len(answers), time.perf_counter() - started


def read_and_predict(path):
    return read_instances(path, then_predict=True)


def _timed_command(*words):
    """The size of G that a whole process of ours reports, and its time."""
    started = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-m", "csp_vs", *words, "--json"])
    return json.loads(output)["G_size"], time.perf_counter() - started


def prove(path):
    """Without writing a certificate, which is the harder time for `check` to match."""
    return _timed_command("verify", path)


def check(path):
    with tempfile.TemporaryDirectory() as folder:
        certificate = os.path.join(folder, "proof.zip")
        _timed_command("verify", path, "--certificate", certificate)
        return _timed_command("check", certificate)


def first_run(path):
    """The whole process of `count --of G`, with an empty cache of compiled kernels."""
    with tempfile.TemporaryDirectory() as cache:
        started = time.perf_counter()
        command = [sys.executable, "-m", "csp_vs", "count", path, "--of", "G"]
        output = subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": cache})
        seconds = time.perf_counter() - started
    return int(output.split(b"G: ")[1].split()[0]), seconds


if __name__ == "__main__":
    probes = (read_instances, read_and_predict, prove, check, first_run)
    answer, seconds = {probe.__name__: probe for probe in probes}[sys.argv[1]](sys.argv[2])
    print(f"answer {answer}\nseconds {seconds}")
