"""Smirnov's sets and the ZDD, on more attributes and rows than the conformance suite has."""

import subprocess
import sys
from random import Random

import pytest
from conftest import ENJOYSPORT, ENJOYSPORT_SCHEMA
from reference import random_case, same

import csp_vs
from csp_vs.experiments import generators
from csp_vs.representations import representation_named, zdd


def holding(name, problem):
    held = representation_named(name)(problem.language)
    for instance, positive in zip(problem.points, problem.labels.tolist()):
        held.add(instance, positive)
    return held


@pytest.mark.parametrize("name", ["smirnov", "zdd"])
def test_every_step_matches_brute_force(name):
    random = Random(6)
    for _ in range(60):
        case = random_case(random, most_hypotheses=200)
        problem = case.problem()
        held = representation_named(name)(problem.language)
        for count, instance in enumerate(problem.points, 1):
            held.add(instance, bool(problem.labels[count - 1]))
            seen = case.select(range(count))
            assert same(held.S(), seen.jsons(seen.S)) and same(held.G(), seen.jsons(seen.G))
            assert (held.count(), held.converged()) == (len(seen.members), len(seen.members) == 1)


def test_each_row_has_a_set_that_later_rows_prune():
    problem = csp_vs.read(ENJOYSPORT, schema=ENJOYSPORT_SCHEMA)
    # The negative's set is Mitchell's G3, of three members, until the last row removes one.
    sizes = [holding("smirnov", problem.select(slice(n))).stored_size() for n in range(5)]
    assert sizes == [0, 1, 2, 2 + 3, 3 + 2]


def test_both_stay_small_while_G_is_exponential(write):
    problem = csp_vs.read(write(generators.haussler(40).data, "pairs.dat"))
    sets, diagram = holding("smirnov", problem), holding("zdd", problem)
    assert (sets.stored_size(), sets.converged()) == (1 + 2 * 40, False)
    assert (diagram.stored_size(), diagram.count()) == (2 * 40 + 2, 3**40)


def test_a_full_zdd_is_undecided(write, monkeypatch):
    made = generators.random(20, 40, seed=1)
    problem = csp_vs.read(write(made.data), **made.options)
    monkeypatch.setattr(zdd, "MAX_NODES", 256)
    with pytest.raises(csp_vs.Undecided, match="out of room"):
        holding("zdd", problem)


def test_a_deep_zdd_fits_whatever_the_callers_stack():
    code = """
import threading, csp_vs
from csp_vs.representations import representation_named
problem = csp_vs.read([["a"] * 6000 + ["yes"]])
def work():
    held = representation_named("zdd")(problem.language)
    # Rows would take long to build so deep a family. This one is all sets of 6,000 literals.
    held._G = held._manager.true()
    row = problem.points[0].copy()
    row[-1] += 1
    held.add(row, True)
    print(held.stored_size() > 5000, held.classify(row))
threading.stack_size(256 << 10)
thread = threading.Thread(target=work)
thread.start()
thread.join()
"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"True", b"positive"]
