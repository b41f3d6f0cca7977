"""Candidate elimination against brute force, and against the book's own steps."""

from random import Random

import pytest
from conftest import ENJOYSPORT, ENJOYSPORT_SCHEMA
from reference import random_case, same

import csp_vs
from csp_vs.experiments import generators
from csp_vs.textbook import candidate_elimination as algorithm
from csp_vs.textbook.conjunctions import LiteralIndex
from csp_vs.textbook.maximality import CriticalRows


def test_the_trace_of_enjoysport():
    problem = csp_vs.read(ENJOYSPORT, schema=ENJOYSPORT_SCHEMA)
    trace = [[g.to_json() for g in step.G] for step in csp_vs.candidate_elimination(problem)]
    sunny, warm = {"Sky": "Sunny"}, {"AirTemp": "Warm"}
    assert trace == [[{}], [{}], [sunny, warm, {"Forecast": "Same"}], [sunny, warm]]


def test_every_step_matches_brute_force():
    random = Random(25)
    for _ in range(150):
        case = random_case(random, most_hypotheses=200)
        for count, step in enumerate(csp_vs.candidate_elimination(case.problem()), 1):
            seen = case.select(range(count))
            assert same(step.S, seen.jsons(seen.S)) and same(step.G, seen.jsons(seen.G))
            assert step.size_of_G == len(seen.G)


@pytest.mark.parametrize("kind", ["value", "set", "tree", "interval"])
def test_critical_rows_agree_with_comparing_every_pair(kind, write):
    made = generators.random(4, 7, values=4, kind=kind, positives=0, seed=3)
    problem = csp_vs.read(write(made.data), **made.options)
    literals = LiteralIndex(problem.language)
    critical_rows = CriticalRows(literals)
    G, removed = [()], 0
    for negative in problem.negatives:
        rejecting = literals.rejecting(negative)
        critical_rows.add_negative(rejecting)
        additions = literals.loosest(rejecting)
        kept = [g for g in G if not rejecting.isdisjoint(g)]
        candidates, G_by_rows = list(kept), list(kept)
        for g in filter(rejecting.isdisjoint, G):
            specialisations = list(algorithm.minimal_specialisations(g, additions, literals))
            candidates += specialisations
            G_by_rows += critical_rows.maximal(g, specialisations)
        hypotheses = [literals.hypothesis(h) for h in candidates]
        by_pairs = {h for h in hypotheses if not any(other > h for other in hypotheses)}
        assert same(map(literals.hypothesis, G_by_rows), by_pairs)
        removed += len(candidates) - len(by_pairs)
        G = G_by_rows
    assert removed > 0


def test_a_G_past_the_limit_is_refused(write, monkeypatch):
    made = generators.haussler(5)
    problem = csp_vs.read(write(made.data), **made.options)
    monkeypatch.setattr(algorithm, "MAX_MEMBERS", 31)
    with pytest.raises(csp_vs.TooLarge):
        list(csp_vs.candidate_elimination(problem))
