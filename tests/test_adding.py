"""Rows added one at a time, and the change of case that they can bring."""

from copy import copy
from random import Random

import pytest

import csp_vs

HEADER = ["size", "code", "label"]


def learned(rows, **options):
    return csp_vs.learn(csp_vs.read([HEADER, *rows], header=True, kind="interval", **options))


def test_added_rows_join_the_table_once(monkeypatch):
    random = Random(0)
    sizes = random.sample(range(1000), 60)
    rows = [[n, random.choice(["red", "blue"]), "yes" if 200 < n < 700 else "no"] for n in sizes]
    space, whole = learned(rows[:10]), learned(rows)
    with monkeypatch.context() as patch:
        joined, honest = [], csp_vs.Problem.with_points
        patch.setattr(
            csp_vs.Problem, "with_points", lambda p, *a: joined.append(len(p)) or honest(p, *a)
        )
        for *cells, label in rows[10:]:
            space.add(cells, label == "yes")
        assert (space.count(), list(space.G)) == (whole.count(), list(whole.G))
    assert [size for size in joined if size] == [10]


@pytest.mark.parametrize(
    ("row", "label"), [(["big", "red"], True), ([4, "AB"], True), ([4], True), ([4, "red"], "yes")]
)
def test_a_bad_row_is_refused_at_its_own_add(row, label):
    space = learned([[1, "red", "yes"], [9, "blue", "no"]]).add([2, "ab"], True)
    with pytest.raises(csp_vs.InputError):
        space.add(row, label)
    assert space == learned([[1, "red", "yes"], [9, "blue", "no"], [2, "ab", "yes"]])


def test_the_case_follows_the_rows():
    space = learned([[1, "red", "yes"], [9, "blue", "no"]]).retract(1)
    assert space.S[0].is_empty
    assert copy(space).add([1, "red"], True).classify([1, "red"]) == "positive"
    assert space.classify([1, "red"]) == "unknown"


def test_what_dnf_lacks_is_unsupported():
    rows = [[1, "red", "yes"], [9, "blue", "no"]]
    a, b = learned(rows, terms=2), learned(rows, terms=2)
    for call in (lambda: a == b, lambda: a <= b, lambda: a & b, lambda: a.votes([1, "red"])):
        with pytest.raises(csp_vs.Unsupported, match="DNF"):
            call()


def test_a_new_word_costs_no_pass_over_the_others(monkeypatch):
    rows = [[n, f"name{n}", "yes" if n < 5 else "no"] for n in range(300)]
    space, whole = learned(rows[:10]), learned(rows)
    kind, built = type(space.problem.language[1]), []
    honest = kind.widened
    monkeypatch.setattr(kind, "widened", lambda a, x: built.append(len(a.values)) or honest(a, x))
    for *cells, label in rows[10:]:
        space.add(cells, label == "yes")
    assert space.count() == whole.count() and 0 < sum(built) < len(rows)
