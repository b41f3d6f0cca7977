"""The learner's tolerant boundaries and counts agree with brute force."""

from random import Random

import pytest
from reference import KINDS, same, tolerant_case

from csp_vs.learner.kernels import search
from csp_vs.learner.tolerant import TolerantG, TolerantS, partial_counts


@pytest.mark.parametrize("kinds", [*((kind,) for kind in KINDS), KINDS], ids="+".join)
@pytest.mark.parametrize("first_slice", [1, 1000])
def test_boundaries_and_counts(kinds, first_slice, both_ways, monkeypatch):
    monkeypatch.setattr(search, "_FIRST_SLICE", first_slice)
    monkeypatch.setattr(search, "_PASSES_IN_A_SLICE", 0)
    random, open_cases = Random(first_slice), 0
    for _ in range(80):
        case = tolerant_case(random, kinds)
        problem, cap = case.problem(), random.randint(0, 2)
        G, S = TolerantG(problem), TolerantS(problem)
        assert same(G, case.jsons(case.G)) and G.count() == len(case.G), case
        assert same(S, case.jsons(case.S)) and S.count() == len(case.S), case
        assert sum(partial_counts(problem)) == len(case.members), case
        assert same(G.at_most(cap), [h for h in case.jsons(case.G) if len(h) <= cap]), case
        open_cases += len(case.S) > 1
    assert open_cases > 10
