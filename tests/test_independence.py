"""No bug in the code that the learner shares with the checker ends in "verified"."""

import runpy
from random import Random

import numpy as np
import pytest
from conftest import ROOT
from reference import random_case

import csp_vs
from csp_vs.api.own_claim import learned_claim
from csp_vs.api.shortfall import Shortfall
from csp_vs.checker import meaning, shapes
from csp_vs.checker.ranges import Ranges
from csp_vs.learner.general import GeneralBoundary
from csp_vs.model.cnf import Cnf
from csp_vs.model.kinds import attribute_from_schema
from csp_vs.model.kinds.interval import Interval
from csp_vs.model.kinds.set import Set
from csp_vs.model.kinds.tree import Tree
from csp_vs.model.kinds.value import Value
from csp_vs.model.literals import Literals
from csp_vs.prover import enumeration

TAXONOMY = {leaf: f"pair{leaf // 2}" for leaf in range(8)}
TAXONOMY |= {f"pair{pair}": f"half{pair // 2}" for pair in range(4)}
SCHEMA = {
    "value": list(range(8)),
    "set": {"kind": "set", "values": list(range(8))},
    "tree": {"kind": "tree", "parents": TAXONOMY},
    "interval": {"kind": "interval", "values": list(range(8))},
}


def table(constants=13, **thresholds):
    """Each constant column doubles the space. The kinds' columns all matter to G."""
    rows = [(7, 3, 7, 3), (7, 4, 7, 4), (7, 3, 7, 4), (0, 0, 0, 0), (1, 7, 4, 7), (2, 7, 6, 2)]
    padding = {f"c{number}": "x" for number in range(constants)}
    rows = [dict(zip(SCHEMA, row)) | padding | {"label": at < 3} for at, row in enumerate(rows)]
    return csp_vs.read(rows, schema=SCHEMA | {name: ["x"] for name in padding}, **thresholds)


def changed(owner, name, change):
    """A bug, as a change to what a method returns."""
    honest = getattr(owner, name)
    return owner, name, lambda *arguments: change(honest(*arguments), *arguments)


def without(index):
    def change(literals, _):
        parent = np.where(literals.parent == index, literals.parent[index], literals.parent)
        columns = literals.low, literals.high, parent - (parent > index), literals.inside
        return Literals(literals.size, *(np.delete(column, index) for column in columns))

    return lambda literals, attribute: (
        change(literals, attribute) if len(literals) > 1 else literals
    )


def with_column(name, index, value):
    def change(literals, _):
        getattr(literals, name)[index] = value
        return literals

    return change


IN_TABLES = {
    "a bound is left out": changed(Interval, "make_literals", without(0)),
    "a value is left out": changed(Value, "make_literals", without(7)),
    "a value cannot be excluded": changed(Set, "make_literals", without(0)),
    "a node is left out": changed(Tree, "make_literals", without(7)),
    "a bound is off by one": changed(Interval, "make_literals", with_column("low", 0, 2)),
    "a node is too narrow": changed(Tree, "make_literals", with_column("low", 7, 6)),
    "a bound has no parent": changed(Interval, "make_literals", with_column("parent", 1, -1)),
    "a literal has a false parent": changed(Set, "make_literals", with_column("parent", 1, 0)),
    "a literal is inside out": changed(Set, "make_literals", with_column("inside", 0, True)),
}
IN_METHODS = {
    "containing loses a literal": changed(Literals, "containing", lambda found, *_: found[:-1]),
    "tightest loses a literal": changed(Literals, "tightest", lambda found, *_: found[1:]),
    "a constraint loses a point": changed(Literals, "constraint", lambda c, *_: c & ~2),
    "one rejection too many": changed(Literals, "rejection_counts", lambda n, *_: n + 1),
}
BUGS = IN_TABLES | IN_METHODS


def boundaries(problem):
    space = csp_vs.learn(problem)
    return [sorted(map(repr, side)) for side in (space.S, space.G)]


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_never_verified(bug, monkeypatch, tmp_path):
    monkeypatch.setattr(enumeration, "MAX_MEMBERS", -1)
    monkeypatch.setattr("csp_vs.model.kinds.value._single_points", fresh_points)
    assert csp_vs.verify(table()).verdict == "verified"
    right = boundaries(table())
    monkeypatch.setattr(*BUGS[bug])
    assert bug in IN_TABLES or boundaries(table()) != right
    assert not csp_vs.verify(table())
    assert not csp_vs.verify(table(), certificate=tmp_path / "proof")
    assert not (tmp_path / "proof").exists()


def fresh_points(size, named):
    """The real ones are shared between attributes, and remember their closures."""
    return Literals(size, range(named), range(named))


@pytest.mark.parametrize("bug", IN_TABLES)
def test_nor_with_thresholds(bug, monkeypatch):
    monkeypatch.setattr(enumeration, "MAX_MEMBERS", -1)
    monkeypatch.setattr(*BUGS[bug])
    assert not csp_vs.verify(table(min_positives=2))


@pytest.mark.parametrize("thresholds", [{}, {"min_positives": 2}])
def test_check_does_not_pass_a_certificate_that_such_a_bug_made(thresholds, monkeypatch, tmp_path):
    monkeypatch.setattr(*BUGS["a bound is left out"])
    with monkeypatch.context() as unguarded:
        unguarded.setattr(meaning, "_disagreement", lambda *_: None)
        unguarded.setattr(meaning, "_by_content", {})
        unguarded.setattr(enumeration, "MAX_MEMBERS", -1)
        assert csp_vs.verify(table(**thresholds), certificate=tmp_path / "proof")
    assert csp_vs.check(tmp_path / "proof").verdict == "undecided"
    assert "of the kind 'interval'" in csp_vs.verify(table(1000, **thresholds)).reason


def test_the_clauses_refute_what_broken_literals_left_out(monkeypatch):
    monkeypatch.setattr(*BUGS["a bound is left out"])
    verdict = csp_vs.verify(table())
    assert verdict.verdict == "refuted" and verdict.faults[0].kind == "missing"


def test_a_bug_in_rejects_cannot_vouch_for_a_claim(monkeypatch):
    problem = table()
    claim = {"S": list(csp_vs.learn(problem).S), "G": [{}]}
    monkeypatch.setattr(*changed(Literals, "rejects", lambda flags, *_: flags | True))
    assert csp_vs.verify(problem, claim).verdict == "refuted"


@pytest.mark.parametrize("constants", [0, 400])
@pytest.mark.parametrize("thresholds", [{}, {"min_positives": 1}])
def test_a_small_space_is_always_enumerated(constants, thresholds, monkeypatch, tmp_path):
    """With the proof in parts made blind, only the solver's list can notice the loss."""
    monkeypatch.setattr("csp_vs.api.examination.prove", lambda *_: [])
    monkeypatch.setattr("csp_vs.api.examination.shortfall", lambda _: Shortfall([], []))
    rows = [
        ["x"] * constants + list(row) for row in ("aa+", "bb+", "cc-")[:: 1 if thresholds else 2]
    ]
    problem = csp_vs.read(rows, **thresholds)
    space = csp_vs.learn(problem)
    whole = {"S": list(space.S), "G": list(space.G)}
    for side in "SG" if thresholds else "G":
        claim = whole | {side: whole[side][1:]}
        fault = csp_vs.verify(problem, claim, certificate=tmp_path / "proof").faults[0]
        assert (fault.kind, fault.hypothesis) == ("missing", whole[side][0])


def test_a_product_is_not_verified_if_learn_prints_other_members(hypergraph, monkeypatch):
    problem = csp_vs.read(hypergraph([[2 * pair, 2 * pair + 1] for pair in range(1, 14)]))
    assert len(learned_claim(problem).factors) == 13 and csp_vs.verify(problem)
    lose_last = changed(GeneralBoundary, "blocks", lambda blocks, _: [*blocks][:-1])
    monkeypatch.setattr(*lose_last)
    assert "`learn` prints" in csp_vs.verify(problem).reason


def described(attribute):
    cnf = Cnf(attribute.size + 1)
    attribute.add_clauses(cnf, list(range(1, attribute.size + 1)), attribute.size + 1)
    return Ranges(attribute.size, attribute.literals), cnf


def attributes():
    random = Random(1)
    for size in range(2, 9):
        for kind in ("value", "set", "interval"):
            for inferred in ({}, {"inferred": True}):
                yield {"kind": kind, "values": list(range(size)), **inferred}
    for size in range(4, 40):
        parents = {node: random.randrange(node) for node in range(3, size)}
        yield {"kind": "tree", "parents": {1: 0, 2: 0} | parents}


def test_each_known_shape_is_right_where_it_can_be_listed():
    for entry in attributes():
        literals, cnf = described(attribute_from_schema("a", entry))
        assert shapes.has_known_shape(literals, cnf), entry
        assert meaning.listed_disagreement(literals, cnf) is None, entry


def test_no_change_to_a_table_or_a_clause_keeps_a_shape_and_loses_the_meaning():
    random, refused = Random(2), 0
    for entry in [*attributes()] * 3:
        literals, cnf = described(attribute_from_schema("a", entry))
        column = random.choice([literals.low, literals.high, literals.parent, *cnf.clauses[-1:]])
        column[random.randrange(len(column))] = random.randrange(1, literals.size)
        if meaning._disagreement(literals, cnf):
            refused += 1
        else:
            assert meaning.listed_disagreement(literals, cnf) is None, entry
    assert refused > 100


def test_literals_may_not_make_a_constraint_that_the_clauses_forbid():
    literals, cnf = described(attribute_from_schema("a", {"kind": "set", "values": [0, 1, 2]}))
    cnf.add(-1, -2, 3)
    assert "which its clauses forbid" in meaning._disagreement(literals, cnf)


def test_a_long_attribute_of_another_kind():
    kind = runpy.run_path(ROOT / "examples" / "threshold_kind.py")["AtLeast"]
    assert len(meaning.literals_of(kind("grade", list(range(60))))) == 59


def test_the_two_readings_of_literals_agree():
    random = Random(3)
    for _ in range(30):
        for attribute in random_case(random).problem().language:
            ours, theirs = meaning.literals_of(attribute), attribute.literals
            every, points = np.arange(len(ours)), np.arange(attribute.size + 1)
            assert (ours.rejects(every, points) == theirs.rejects(every, points)).all()
            for constraint in attribute.constraints():
                assert (
                    ours.containing(constraint).tolist() == theirs.containing(constraint).tolist()
                )
                assert ours.closure(constraint) == constraint
