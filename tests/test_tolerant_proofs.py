"""Verifying the S and G of tolerant spaces, against brute force."""

from dataclasses import replace
from random import Random

import pytest
from forging import edit, edit_gzip, forge
from reference import KINDS, at_least, tolerant_case

import csp_vs
from csp_vs.api.own_claim import learned_claim
from csp_vs.checker.partition import Cube, Part
from csp_vs.checker.tolerant_inspection import TolerantInspection
from csp_vs.errors import InputError, Unsupported
from csp_vs.formats.claims import read_claim
from csp_vs.oracle.solver import Solver
from csp_vs.prover import proof, tolerant_enumeration, workers
from csp_vs.runtime import bits

#: The finest partition, and one formula for each boundary, in which the counters do all the work.
PART_SIZES = (0, 10**9)


def cases(seed, count, kinds=KINDS):
    random = Random(seed)
    while count:
        case = tolerant_case(random, kinds, most_hypotheses=300)
        if case.problem().is_tolerant:
            count -= 1
            yield case


def as_json(case, claim):
    return {side: case.jsons(members) for side, members in claim.items()}


def noisy(kind="value", seed=0, **thresholds):
    """Too large for brute force, and with deep partitions."""
    random = Random(seed)
    rows = [
        {name: random.choice([0, 1, 2, 3] * 4 + ["?"]) for name in "abcde"}
        | {"label": random.random() < 0.6}
        for _ in range(45)
    ]
    return csp_vs.read(rows, kind=kind, **({"min_positives": 2, "max_negatives": 1} | thresholds))


def learned_json(problem):
    claim = learned_claim(problem)
    return {"S": [h.to_json() for h in claim.S], "G": [h.to_json() for h in claim.factors[0]]}


def assert_valid(fault, case, claim):
    member, listed = case.parse(fault.hypothesis), claim[fault.boundary]
    true = getattr(case, fault.boundary)
    assert (member in listed) != (fault.kind == "missing")
    if fault.kind == "missing":
        assert member in true
    elif fault.kind == "duplicate":
        assert listed.count(member) > 1
    elif fault.kind == "inconsistent":
        positives, negatives = case.covered(member)
        too_few = positives < case.thresholds[0]
        assert not case.fits(member)
        counted = f"{positives} positive" if too_few else f"{negatives} negative"
        assert f"covers {counted} row" in fault.describe(None)
    else:
        witness = case.parse(fault.witness)
        assert fault.kind == {"S": "not_minimal", "G": "not_maximal"}[fault.boundary]
        assert case.fits(member) and witness in true and witness != member
        assert at_least(witness, member) == (fault.boundary == "G") != at_least(member, witness)


@pytest.mark.parametrize("method", ["enumeration", "partition"])
def test_right_claims_are_verified_and_spoilt_ones_get_valid_witnesses(method, monkeypatch):
    if method == "partition":
        monkeypatch.setattr(tolerant_enumeration, "claimed_space", lambda inspection: None)
    random, kinds_seen = Random(1), set()
    for case in cases(1, 50):
        problem, right = case.problem(), {"S": case.S, "G": case.G}
        for claim in (None, as_json(case, right)):
            verdict = csp_vs.verify(problem, claim)
            assert (verdict.verdict, verdict.method) == ("verified", method), case
            assert (verdict.S_size, verdict.G_size) == (len(case.S), len(case.G))
        wrong = [{"S": [], "G": []}] if case.members else []
        for side, true in right.items():
            added = [None, *true[:1], *case.members[:2], *random.choices(case.hypotheses, k=2)]
            wrong += [right | {side: [*true, extra]} for extra in added]
            wrong += [right | {side: true[:at] + true[at + 1 :]} for at in range(len(true))]
        for claim in wrong:
            verdict = csp_vs.verify(problem, as_json(case, claim))
            assert verdict.verdict == "refuted" and verdict.faults, (case, claim)
            for fault in verdict.faults:
                assert_valid(fault, case, claim)
                kinds_seen.add((fault.kind, fault.boundary))
    assert len(kinds_seen) == 8


def assert_each_dropped_member_is_noticed(problem, right, part_size, most=None):
    def faults(claim):
        inspection = TolerantInspection(problem, read_claim(claim, problem))
        assert inspection.passed
        return proof.prove(inspection, "minisat22", part_size=part_size)

    assert faults(right) == []
    for side, true in right.items():
        for at in Random(0).sample(range(len(true)), min(len(true), most or len(true))):
            (fault,) = faults(right | {side: true[:at] + true[at + 1 :]})
            assert (fault.kind, fault.boundary) == ("missing", side)
            assert fault.hypothesis == problem.language.hypothesis(true[at])


@pytest.mark.parametrize("part_size", PART_SIZES)
def test_a_proof_in_parts_notices_each_dropped_member(part_size):
    for case in cases(2, 120):
        right = as_json(case, {"S": case.S, "G": case.G})
        assert_each_dropped_member_is_noticed(case.problem(), right, part_size)


@pytest.mark.parametrize("part_size", PART_SIZES)
@pytest.mark.parametrize(("kind", "least"), [("value", 2), ("set", 9), ("interval", 5)])
def test_dropped_members_of_deeper_problems(kind, least, part_size):
    problem = noisy(kind, min_positives=least, max_negatives=least // 2)
    right = learned_json(problem)
    assert min(map(len, right.values())) > 5
    assert_each_dropped_member_is_noticed(problem, right, part_size, most=4)


@pytest.mark.parametrize("kinds", [("interval",), ("tree",), KINDS], ids="+".join)
def test_each_member_is_a_model_of_every_cube_that_holds_it(kinds):
    """Whatever the splits, and with every other member claimed."""
    random = Random(3)
    for case in cases(3, 80, kinds):
        problem = case.problem()
        claim = read_claim(as_json(case, {"S": case.S, "G": case.G}), problem)
        inspection = TolerantInspection(problem, claim)
        for goal in inspection.goals():
            size, members = goal.encoding.literal_count, goal.whole.members
            for at, has in enumerate(bits.unpack(members, size).tolist()):
                others = members[[i for i in range(len(members)) if i != at]]
                encoding = goal.encoding.of(inspection.coverage, others)
                for share in (0.2, 0.5, 0.8):
                    fixed = [x for x in range(size) if random.random() < share]
                    present = tuple(x for x in fixed if has[x])
                    cube = Cube(present, tuple(x for x in fixed if not has[x]))
                    with Solver(encoding.formula(Part(cube, others[:0])).clauses) as solver:
                        assert solver.solve([x + 1 if on else -x - 1 for x, on in enumerate(has)])


def test_the_other_keys_of_a_claim():
    problem = noisy()
    right = learned_json(problem)
    stated = {"min_positives": 2, "max_negatives": 1, "S_complete": True, "status": "open"}
    verdict = csp_vs.verify(problem, right | stated | {"S_size": len(right["S"])})
    assert verdict and verdict.scope == "S and G"
    for key, value in {"min_positives": 3, "max_negatives": 0, "status": "converged"}.items():
        (fault,) = csp_vs.verify(problem, right | {key: value}).faults
        assert (fault.kind, fault.key) == ("misstated", key)
    with pytest.raises(InputError, match="S is cut short"):
        csp_vs.verify(problem, right | {"S_complete": False})
    plain = noisy(min_positives=None, max_negatives=None)
    assert csp_vs.verify(plain, {"S": [], "G": []})
    assert not csp_vs.verify(plain, {"S": [], "G": [], "min_positives": 2})


def test_S_alone():
    problem = noisy()
    S = learned_json(problem)["S"]
    verdict = csp_vs.verify(problem, {"S": S})
    assert verdict and verdict.scope == "S alone"
    assert [fault.kind for fault in csp_vs.verify(problem, {"S": S[1:]}).faults] == ["missing"]


def test_what_has_no_meaning_is_refused_by_name():
    with pytest.raises(Unsupported, match="--trace is not supported with --min-positives"):
        csp_vs.verify(noisy(), trace=True)
    with pytest.raises(Unsupported, match="G_factors is not supported with --min-positives"):
        csp_vs.verify(noisy(), {"S": [], "G_factors": [[{"a": 0}], [{"b": 0}]]})
    negatives = noisy(min_positives=None)
    with pytest.raises(InputError, match="needs a positive row"):
        csp_vs.verify(negatives.select(~negatives.labels), {"S": [None], "G": []})


def test_a_value_that_no_row_has_covers_too_few():
    problem = noisy()
    right = learned_json(problem)
    (fault,) = csp_vs.verify(problem, right | {"S": [*right["S"], {"a": "other"}]}).faults
    assert "covers 0 positive rows, and must cover at least 2" in fault.describe(problem)


def test_certificates_of_all_kinds_check(tmp_path):
    for number, case in enumerate(cases(4, 30)):
        assert csp_vs.verify(case.problem(), certificate=tmp_path / str(number))
        verdict = csp_vs.check(tmp_path / str(number))
        assert verdict and verdict.thresholds == case.thresholds
        assert (verdict.S_size, verdict.G_size) == (len(case.S), len(case.G))


@pytest.fixture
def certificate(tmp_path):
    assert csp_vs.verify(noisy(min_positives="5%"), certificate=tmp_path / "proof")
    return tmp_path / "proof"


def test_check_states_the_thresholds(certificate):
    verdict = csp_vs.check(certificate)
    assert "at least 2 positive rows and at most 1 negative row" in repr(verdict)
    assert (verdict.to_json()["min_positives"], verdict.to_json()["max_negatives"]) == (2, 1)


@pytest.mark.parametrize("in_the_summary_too", [False, True])
@pytest.mark.parametrize(
    ("key", "value"),
    [("min_positives", x) for x in (0, 1, 3, "2", None)]
    + [("max_negatives", x) for x in (-1, 0, 2, True)],
)
def test_an_edited_threshold_fails(certificate, key, value, in_the_summary_too):
    edit(certificate / "problem.json", lambda x: x["thresholds"].update({key: value}))
    if in_the_summary_too:
        edit(certificate / "certificate.json", lambda x: x["summary"].update({key: value}))
    assert csp_vs.check(certificate).verdict == "refuted"


@pytest.mark.parametrize("change", [{"min_positives": 0}, {"max_negatives": -1}])
def test_a_threshold_out_of_range_is_blamed_on_the_problem(certificate, change):
    edit(certificate / "problem.json", lambda x: x["thresholds"].update(change))
    assert "problem.json: the thresholds must be" in csp_vs.check(certificate).reason


@pytest.mark.parametrize(
    "drop",
    [
        lambda claim: replace(claim, S=claim.S.select(slice(1, None))),
        lambda claim: replace(claim, factors=[claim.factors[0].select(slice(1, None))]),
    ],
)
def test_a_certificate_with_a_member_dropped_fails(certificate, drop):
    forge(certificate, claim=drop)
    assert "does not refute" in csp_vs.check(certificate).reason


def test_only_the_empty_clause_may_go_without_a_proof(certificate):
    edit(certificate / "partition.json", lambda x: x.update(goals={"S": [-1], "G": [-1]}))
    edit_gzip(certificate / "proofs.gz", lambda text: b"0\n\n" * 2)
    assert "part S-000001 does not refute" in csp_vs.check(certificate).reason


def test_on_worker_processes(tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_WORTH_PROCESSES", 0)
    problem = noisy("interval", min_positives=5)
    assert csp_vs.verify(problem, certificate=tmp_path / "proof", jobs=2)
    assert csp_vs.check(tmp_path / "proof", jobs=2)
    claim = learned_claim(problem)
    lacking = replace(claim, S=claim.S.select(slice(1, None)))
    (fault,) = csp_vs.verify(problem, lacking, certificate=tmp_path / "none", jobs=2).faults
    assert fault.hypothesis == claim.S[0]
