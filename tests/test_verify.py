"""Right claims are proved, and every spoilt one is refuted with a witness that holds."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from reference import KINDS, Case, at_least, covers, minimal_hitting_sets, random_case

import csp_vs
from csp_vs.api.own_claim import learned_claim
from csp_vs.checker import matrix
from csp_vs.checker.inspection import Inspection
from csp_vs.experiments import generators
from csp_vs.formats.claims import read_claim
from csp_vs.learner.general import GeneralBoundary
from csp_vs.model.claim import Claim
from csp_vs.prover import enumeration, proof, workers


@pytest.fixture(params=["enumeration", "partition"])
def method(request, monkeypatch):
    if request.param == "partition":
        monkeypatch.setattr(enumeration, "MAX_MEMBERS", -1)
    return request.param


def spoilings(case, members, random):
    yield [*members, random.choice(case.hypotheses)]
    for at, member in list(enumerate(members))[:3]:
        rest = members[:at] + members[at + 1 :]
        yield rest
        yield [*members, member]
        for related in (at_least, lambda a, b: at_least(b, a)):
            if others := [h for h in case.hypotheses if h != member and related(h, member)]:
                yield [*rest, random.choice(others)]


def assert_valid(fault, case, claim):
    member, claimed = case.parse(fault.hypothesis), claim[fault.boundary]
    if fault.kind == "missing":
        assert member in getattr(case, fault.boundary) and member not in claimed
    elif fault.kind == "duplicate":
        assert claimed.count(member) > 1
    elif fault.kind == "inconsistent":
        assert member in claimed
        assert covers(member, case.rows[fault.row - 1]) != case.labels[fault.row - 1]
    else:
        witness = case.parse(fault.witness)
        assert member in claimed and witness in case.members and witness != member
        looser = (fault.kind, fault.boundary) == ("not_maximal", "G")
        assert at_least(witness, member) if looser else at_least(member, witness)


def test_right_and_spoilt_claims(method, both_ways):
    random = Random(1)
    for _ in range(70):
        case = random_case(random)
        problem, right = case.problem(), {"S": case.S, "G": case.G}
        for claim in (None, {side: case.jsons(right[side]) for side in "SG"}):
            verdict = csp_vs.verify(problem, claim)
            assert (verdict.verdict, verdict.G_size) == ("verified", len(case.G)), case
            assert verdict.method == method
        wrong = [right | {side: x} for side in "SG" for x in spoilings(case, right[side], random)]
        for claim in wrong + [{"S": [], "G": []}] * bool(case.members):
            verdict = csp_vs.verify(problem, {side: case.jsons(claim[side]) for side in "SG"})
            assert verdict.verdict == "refuted" and verdict.faults, (case, claim)
            for fault in verdict.faults:
                assert_valid(fault, case, claim)


def proved_in_single_members(problem, S, G):
    inspection = Inspection(problem, read_claim({"S": S, "G": G}, problem))
    assert inspection.passed
    return proof.prove(inspection, "minisat22", part_size=1)


def test_the_finest_partition_notices_each_dropped_member():
    random = Random(2)
    for _ in range(250):
        case = random_case(random, noise=0)
        if len(case.G) > 1:
            problem, S, G = case.problem(), case.jsons(case.S), case.jsons(case.G)
            assert proved_in_single_members(problem, S, G) == [], case
            for at in range(len(G)):
                (fault,) = proved_in_single_members(problem, S, G[:at] + G[at + 1 :])
                assert (fault.kind, case.parse(fault.hypothesis)) == ("missing", case.G[at])


@pytest.mark.parametrize("positives", [0, 1])
@pytest.mark.parametrize("kind", ["value", "set", "tree", "interval"])
def test_the_finest_partition_on_deeper_problems(kind, positives, write):
    made = generators.random(4 + 3 * (kind == "value"), 7, 5, kind, positives, seed=4)
    problem = csp_vs.read(write(made.data), **made.options)
    space = csp_vs.learn(problem)
    S, G = list(space.S), list(space.G)
    assert proved_in_single_members(problem, S, G) == []
    for at in Random(3).sample(range(len(G)), min(len(G), 6)):
        (fault,) = proved_in_single_members(problem, S, G[:at] + G[at + 1 :])
        assert fault.hypothesis == G[at]


def test_a_claim_cannot_widen_the_language_that_judges_it():
    problem = csp_vs.read([{"a": "x", "label": "no"}])
    assert csp_vs.verify(problem, {"S": [None], "G": [None]})
    with pytest.raises(csp_vs.InputError, match="no row has"):
        csp_vs.verify(problem, {"S": [None], "G": [{"a": "zzz"}]})


def test_dropping_implied_rows_changes_no_verdict(monkeypatch):
    monkeypatch.setattr(matrix, "_LONG_RANGE", 0)
    random = Random(5)
    for _ in range(200):
        case = random_case(random, noise=0)
        if case.members:
            problem, S, G = case.problem(), case.jsons(case.S), case.jsons(case.G)
            assert proved_in_single_members(problem, S, G) == [], case
            assert proved_in_single_members(problem, S, G[1:])[0].kind == "missing"


@pytest.fixture
def wide(write):
    made = generators.random(32, 70, seed=1)
    return csp_vs.read(write(made.data), **made.options)


@pytest.mark.parametrize("most_for_threads", [0, 10**9], ids=["processes", "threads"])
def test_workers_prove_and_refute(wide, most_for_threads, monkeypatch):
    monkeypatch.setattr(workers, "_TOO_MUCH_FOR_THREADS", most_for_threads)
    claim = learned_claim(wide)
    assert csp_vs.verify(wide, claim, jobs=2).verdict == "verified"
    (G,) = claim.factors
    verdict = csp_vs.verify(wide, Claim(claim.language, claim.S, [G.select(slice(-1))]), jobs=2)
    assert [fault.hypothesis for fault in verdict.faults] == [G[len(G) - 1]]


def test_a_faulty_learner_is_caught(wide, monkeypatch):
    honest = GeneralBoundary.packed
    monkeypatch.setattr(
        GeneralBoundary, "packed", lambda G, **how: honest(G, **how).select(slice(1, None))
    )
    assert csp_vs.verify(wide).faults[0].kind == "missing"


def test_any_one_member_removed_from_a_large_G_is_caught(wide):
    claim = learned_claim(wide)
    (G,) = claim.factors
    assert len(G) > 2 * proof.SMALL_PART
    for gone in [0, *Random(1).sample(range(len(G)), 4)]:
        rest = G.select(np.arange(len(G)) != gone)
        (fault,) = csp_vs.verify(wide, Claim(claim.language, claim.S, [rest])).faults
        assert (fault.kind, fault.hypothesis) == ("missing", G[gone])


def test_a_wrong_guess_at_S_is_refuted_by_its_goal(monkeypatch):
    problem = csp_vs.read([{"a": "x", "label": "yes"}])
    anything = problem.language.hypothesis({})
    monkeypatch.setattr("csp_vs.checker.inspection._least_cover", lambda _: anything)
    (fault,) = proved_in_single_members(problem, [{}], [{}])
    assert (fault.kind, fault.witness.to_json()) == ("not_minimal", {"a": "x"})


def test_a_timeout_is_undecided(wide, tmp_path):
    verdict = csp_vs.verify(wide, timeout=0, certificate=tmp_path / "proof")
    assert verdict.verdict == "undecided" and not verdict
    assert not (tmp_path / "proof").exists()


def factored(*factors):
    S = [{str(vertex): "1" for vertex in range(1, 5)}]
    return {"S": S, "G_factors": [[{str(v): "1"} for v in factor] for factor in factors]}


def test_factored_claims(hypergraph):
    problem = csp_vs.read(hypergraph([[1, 2], [3, 4], [1, 2, 3]]))
    assert csp_vs.verify(problem, factored([1, 2], [3, 4])).method == "factored"
    assert csp_vs.verify(problem, factored([1, 2], [3, 4])).verdict == "verified"
    for wrong in (factored([1], [3, 4]), factored([1, 3], [2, 4]), factored([1, 2], [3, 3, 4])):
        assert csp_vs.verify(problem, wrong).verdict == "refuted"
    linked = csp_vs.read(hypergraph([[1, 2], [3, 4], [1, 3]]))
    (fault,) = csp_vs.verify(linked, factored([1, 2], [3, 4])).faults
    assert (fault.kind, fault.row) == ("inconsistent", 4)


def test_every_wrong_product_is_refuted_with_a_member(hypergraph):
    random = Random(7)
    for _ in range(150):
        edges = [[1, 2, 3, 4], *(random.sample(range(1, 5), random.randint(2, 3)) for _ in "abc")]
        first, second, third, fourth = random.sample(range(1, 5), 4)
        factors = [first, second][: random.randint(1, 2)], [third, fourth][: random.randint(1, 2)]
        members = {frozenset([a, b]) for a in factors[0] for b in factors[1]}
        verdict = csp_vs.verify(csp_vs.read(hypergraph(edges)), factored(*factors))
        assert verdict.verdict == (
            "verified" if members == minimal_hitting_sets(edges) else "refuted"
        )
        assert all(fault.hypothesis is not None for fault in verdict.faults)


def test_factors_may_not_share_a_bound_that_no_member_of_G_has(tmp_path):
    """Their product is G, though the second factor is wrong by itself."""
    rows = [{"x": x, "label": x > 1} for x in (1, 2, 3)]
    problem = csp_vs.read(rows, schema={"x": {"kind": "interval", "values": [0, 1, 2, 3]}})
    claim = {"S": [{"x": {"ge": 2}}], "G_factors": [[{"x": {"ge": 2}}], [{"x": {"ge": 1}}]]}
    with pytest.raises(csp_vs.InputError, match="may not share a literal"):
        csp_vs.verify(problem, claim, certificate=tmp_path / "proof")


def test_a_member_that_is_wrong_in_two_factors_is_one_fault(hypergraph):
    problem = csp_vs.read(hypergraph([[1, 2], [3, 4], [1, 3]]))
    claim = factored() | {"G_factors": [[{"1": "0"}], [{"3": "0"}]]}
    kinds = [fault.kind for fault in csp_vs.verify(problem, claim).faults]
    assert kinds == ["inconsistent", "missing", "missing", "missing"]


def side_by_side(random, kind):
    """Two problems on separate attributes. Each one's negatives borrow the other's positive."""
    halves = []
    while len(halves) < 2:
        case = random_case(random, (kind,), most_hypotheses=24, noise=0)
        if any(case.labels) and not all(case.labels) and case.G:
            halves.append(case)
    left, right = halves
    for column in right.columns:
        column.name += "_right"
    left_positive, right_positive = (case.rows[case.labels.index(True)] for case in halves)
    rows = [row + right_positive for row in left.rows] + [left_positive + row for row in right.rows]
    labels = left.labels + right.labels
    # A negative row across both halves may or may not leave G a product.
    if random.random() < 0.5:
        rows.append(random.choice(left.rows) + random.choice(right.rows))
        labels.append(False)
    return left, right, Case(left.columns + right.columns, rows, labels)


@pytest.mark.parametrize("kind", KINDS)
def test_factored_proofs_agree_with_brute_force(kind):
    random, outcomes = Random(9), set()
    for _ in range(25):
        left, right, case = side_by_side(random, kind)
        problem = case.problem()
        for first in [left.G, *spoilings(left, left.G, random)]:
            if not first or None in first:
                continue
            factors = [left.jsons(first), right.jsons(right.G)]
            verdict = csp_vs.verify(problem, {"S": case.jsons(case.S), "G_factors": factors})
            claimed = [a + b for a in first for b in right.G]
            is_right = Counter(claimed) == Counter(case.G)
            assert verdict.verdict == ("verified" if is_right else "refuted"), (case, factors)
            for fault in verdict.faults:
                assert_valid(fault, case, {"S": case.S, "G": claimed})
            outcomes.add((verdict.verdict, verdict.method))
    assert {("verified", "factored"), ("refuted", "inspection")} <= outcomes


def test_two_to_the_hundred_members(write):
    verdict = csp_vs.verify(csp_vs.read(write(generators.haussler(100).data, "pairs.dat")))
    assert (verdict.verdict, verdict.G_size) == ("verified", 2**100)
