"""Measurements that need more than one call: `python probes.py NAME FILE`."""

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


def first_run(path):
    """The whole process of `count --of G`, with an empty cache of compiled kernels."""
    with tempfile.TemporaryDirectory() as cache:
        started = time.perf_counter()
        command = [sys.executable, "-m", "csp_vs", "count", path, "--of", "G"]
        output = subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": cache})
        seconds = time.perf_counter() - started
    return int(output.split(b"G: ")[1].split()[0]), seconds


if __name__ == "__main__":
    probes = {probe.__name__: probe for probe in (read_instances, read_and_predict, first_run)}
    answer, seconds = probes[sys.argv[1]](sys.argv[2])
    print(f"answer {answer}\nseconds {seconds}")
