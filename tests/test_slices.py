"""`verify --max-literals`: the part of G up to a size, against brute force."""

from dataclasses import replace
from itertools import combinations
from random import Random

import pytest
from conftest import ENJOYSPORT
from reference import KINDS, random_case, tolerant_case

import csp_vs
from csp_vs.checker.partition import LEAF, split
from csp_vs.checker.tolerant_inspection import inspect
from csp_vs.formats.claims import read_claim
from csp_vs.prover import enumeration, proof
from csp_vs.prover.strategies import splitter

PATH = [[1, 2], [2, 3]]


def cases(seed, count):
    random = Random(seed)
    for number in range(count):
        case = tolerant_case(random, KINDS, 200) if number % 2 else random_case(random, noise=0)
        sizes = [len(member or ()) for member in case.jsons(case.G)]
        cap = random.randint(0, max(sizes, default=0))
        short = [member for member, size in zip(case.jsons(case.G), sizes) if size <= cap]
        yield case, cap, {"S": case.jsons(case.S), "G": short}


def test_a_slice_is_verified_and_each_dropped_member_is_missing():
    for case, cap, claim in cases(1, 50):
        problem, G = case.problem(), claim["G"]
        for given in (None, claim, claim | {"G": case.jsons(case.G)}):
            verdict = csp_vs.verify(problem, given, max_literals=cap)
            assert (verdict.verdict, verdict.G_size) == ("verified", len(G)), (case, cap)
            assert f"at most {cap} constraint" in verdict.scope
        assert ("longer member" in verdict.scope) == (len(G) < len(case.G))
        for at in range(len(G)):
            rest = claim | {"G": G[:at] + G[at + 1 :]}
            (fault,) = csp_vs.verify(problem, rest, max_literals=cap).faults
            assert fault.kind == "missing" and fault.hypothesis == problem.language.hypothesis(
                G[at]
            )


@pytest.mark.parametrize("part_size", [1, 10**9])
def test_the_proof_alone_notices_each_dropped_member(part_size):
    def faults(problem, claim):
        inspection = inspect(problem, read_claim(claim, problem))
        assert inspection.passed
        return proof.prove(inspection, "minisat22", part_size=part_size)

    for case, cap, claim in cases(2, 100):
        problem, G, claim = case.problem(), claim["G"], claim | {"max_literals": cap}
        assert faults(problem, claim) == [], (case, cap)
        for at in range(len(G)):
            (fault,) = faults(problem, claim | {"G": G[:at] + G[at + 1 :]})
            assert fault.hypothesis == problem.language.hypothesis(G[at]), (case, cap)


def test_a_wide_part_is_split_until_the_cap_allows_one_more_literal(hypergraph):
    random = Random(4)
    edges = [set(random.sample(range(1, 81), 40)) for _ in range(16)]
    pairs = [{a, b} for a, b in combinations(range(1, 81), 2) if all({a, b} & e for e in edges)]
    problem = csp_vs.read(hypergraph(edges))

    def inspected(sets):
        return inspect(problem, replace(read_claim(sets, problem), max_literals=2))

    goal = inspected(pairs).goals()[-1]
    steps = split(goal.whole, splitter(goal.encoding, 1000))
    assert [len(part.cube.present) for step, part in steps if step == LEAF] == [1] * 40 + [0]
    assert proof.prove(inspected(pairs), "minisat22") == [] and len(pairs) > 10
    for gone in pairs[::3]:
        (fault,) = proof.prove(inspected([pair for pair in pairs if pair != gone]), "minisat22")
        assert set(map(int, fault.hypothesis.to_json())) == gone


def test_check_gives_the_scope_of_the_proof(tmp_path, monkeypatch):
    monkeypatch.setattr(enumeration, "MAX_MEMBERS", -1)
    for number, (case, cap, claim) in enumerate(cases(3, 12)):
        path = tmp_path / f"{number}.zip"
        proved = csp_vs.verify(case.problem(), max_literals=cap, certificate=path)
        checked = csp_vs.check(path, claim=claim)
        assert checked and (checked.scope, checked.G_size) == (proved.scope, len(claim["G"]))
        assert f"at most {cap} constraint" in checked.certificate["claim"]


def test_with_no_positive_row_an_empty_slice_is_not_an_empty_G():
    schema, nothing = {"a": [0, 1], "b": [0, 1]}, {"S": [None], "G": []}
    rows = [[0, 0, "no"], [0, 1, "no"], [1, 0, "no"], [1, 1, "no"]]
    some, every = (csp_vs.read(rows[:count], schema=schema) for count in (3, 4))
    assert csp_vs.verify(some, nothing, max_literals=1)
    (fault,) = csp_vs.verify(some, nothing | {"G": [None]}, max_literals=1).faults
    assert (fault.kind, fault.witness.to_json()) == ("not_maximal", {"a": "1", "b": "1"})
    assert csp_vs.verify(every, nothing, max_literals=1).faults[0].hypothesis.is_empty
    assert csp_vs.verify(every, max_literals=1)


def test_a_longer_member_must_still_belong(hypergraph):
    problem = csp_vs.read(hypergraph(PATH))
    assert "1 longer member" in csp_vs.verify(problem, [{2}, {1, 3}], max_literals=1).scope
    assert csp_vs.verify(problem, [{2}, {1, 2}], max_literals=1).faults[0].kind == "not_maximal"


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_what_learn_prints_under_a_cap_reads_back(form, cli, hypergraph, write):
    data = hypergraph(PATH)
    claim = write(cli("learn", data, "--max-literals", 1, *form).out, "claim.txt")
    verdict = cli("verify", data, "--claim", claim, "--json").json
    assert (verdict["verdict"], verdict["max_literals"], verdict["G_size"]) == ("verified", 1, "1")
    further = cli("verify", data, "--claim", claim, "--max-literals", 2)
    assert further.status == 2 and "only up to 1 constraint" in further.err


def test_a_whole_slice_is_told_from_one_that_the_limit_cut(cli):
    for limit, is_whole in ((1, False), (2, True)):
        learned = cli("learn", ENJOYSPORT, "--json", "--max-literals", 1, "--limit", limit).json
        assert learned["slice_complete"] is is_whole


def test_a_claim_that_calls_G_complete_is_held_to_that(cli, hypergraph):
    data = hypergraph(PATH)
    learned = cli("learn", data, "--max-literals", 1, "--json").json
    assert csp_vs.verify(csp_vs.read(data), learned | {"G_complete": True}).verdict == "refuted"


def test_the_cap_applies_to_each_step():
    assert "4 numbered" in csp_vs.verify(csp_vs.read(ENJOYSPORT), max_literals=0, trace=True).scope


@pytest.mark.parametrize(
    "options, claim, cap, message",
    [
        ({"terms": 2}, None, 1, "not supported for DNF"),
        ({}, {"S": [{}]}, 1, "S alone"),
        ({}, {"S": [{}], "G_factors": [[{}], [{}]]}, 1, "G_factors"),
        ({}, {"S": [{}], "G": [], "max_literals": "few"}, None, "number from 0"),
        ({}, None, -1, "cannot be -1"),
    ],
)
def test_a_cap_with_no_meaning_is_refused(options, claim, cap, message):
    with pytest.raises(csp_vs.InputError, match=message):
        csp_vs.verify(csp_vs.read(ENJOYSPORT, **options), claim, max_literals=cap)
