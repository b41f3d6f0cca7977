"""A cell is one value everywhere, and ordered cells compare exactly."""

import json
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from random import Random

import numpy as np
import pandas
import polars
import pytest

import csp_vs
from csp_vs.model.kinds.interval import Interval
from csp_vs.sklearn import VersionSpaceClassifier
from csp_vs.text.cells import cell_text


def learned(cells, labels, **options):
    rows = [{"x": cell, "y": label} for cell, label in zip(cells, labels)]
    return csp_vs.learn(csp_vs.read(rows, id_column=False, **options))


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        (
            "",
            [None, np.float32("nan"), pandas.NA, pandas.NaT, np.datetime64("NaT"), Decimal("nan")],
        ),
        ("3", [3, 3.0, np.float32(3), np.int8(3), Decimal("3.00")]),
        ("2.5", [2.5, np.float16(2.5), Decimal("2.50")]),
        ("True", [True, np.True_]),
        ("2031-05-06", [date(2031, 5, 6), datetime(2031, 5, 6), np.datetime64("2031-05-06", "ns")]),
        ("01:30:00", [time(1, 30), timedelta(minutes=90), np.timedelta64(90, "m")]),
    ],
)
def test_spellings_of_one_value(text, cells):
    assert {cell_text(cell) for cell in cells} == {text}


@pytest.mark.parametrize("cell", [b"a", [1], (1,), {"a": 1}, np.arange(2)])
def test_bytes_and_nested_cells_are_refused(cell):
    with pytest.raises(csp_vs.InputError, match="plain value"):
        learned([cell, "b"], [True, False])
    with pytest.raises(csp_vs.InputError, match="plain value"):
        learned("ab", [True, False]).classify([cell])


@pytest.mark.parametrize("kind", ["value", "interval"])
@pytest.mark.parametrize("library", [pandas, polars])
@pytest.mark.parametrize(
    "column",
    [
        np.array([0.3, 0.7], np.float32),
        np.array(["2031-05-06", "2031-05-07T08:00"], "datetime64[us]"),
        np.array(["2031-05-06T00:00:00.00000001", "2031-05-06"], "datetime64[ns]"),
        np.array([5, 90_000_000], "timedelta64[ms]"),
    ],
)
def test_every_call_reads_a_training_row_alike(column, library, kind):
    X = library.DataFrame({"x": column})
    table = library.DataFrame({"x": column, "y": [True, False]})
    space = csp_vs.learn(csp_vs.read(table, kind=kind))
    expected = ["positive", "negative"]
    for instances in (X, column[:, None], [[cell] for cell in column]):
        assert [answer.label for answer in space.predict(instances)] == expected
    assert [space.classify([cell]) for cell in column] == expected
    assert space.S[0].covers([column[0]])
    assert list(VersionSpaceClassifier(kind=kind).fit(X, [1, 0]).classify(X)) == expected
    assert space.add([column[0]], True).status != "collapsed"
    assert len(space.retract([column[1]]).problem) == 2


def test_true_is_not_one_whatever_the_other_rows():
    assert learned([True, 1], [True, False]).status != "collapsed"
    mixed = pandas.DataFrame({"x": [1, True], "y": [True, False]})
    assert csp_vs.learn(csp_vs.read(mixed)).classify([True]) == "negative"
    model = VersionSpaceClassifier().fit([[True, 7], [False, 7]], [1, 0])
    assert model.predict([[True, 7]])[0] == model.predict([[True, 7], [False, None]])[0] == 1


@pytest.mark.parametrize(
    "ascending",
    [
        ["18014398509481984", "18014398509481985.0", "18014398509481986"],
        ["0.3", "0.30000000000000000001", "0.30000000000000000002"],
        ["0", "1e-500", "2e-500"],
        ["1e308", "1e500", "1.5e500"],
        ["0001-01-01", "2031-05-06 00:00:00.5", "9999-12-31"],
        ["2031-05-06T09:00+05:30", "2031-05-06T04:00Z", "2031-05-05T23:30-05:00"],
        ["00:00", "9:15", "10:00:00.25"],
    ],
)
def test_bounds_are_exact_and_read_back(ascending, cli, write, tmp_path):
    low, middle, high = ascending
    path = write(f"x,y\n{high},no\n{middle},yes\n{low},no\n")
    options = [path, "--kind", "interval"]
    assert cli("count", *options, "--json").json["size"] == "4"
    for printed in (cli("learn", *options).out, cli("learn", *options, "--json").out):
        assert cli("verify", *options, "--claim", write(printed, "claim.txt")).status == 0
    assert cli("verify", *options, "--certificate", tmp_path / "proof").status == 0
    assert cli("check", tmp_path / "proof").status == 0
    space = csp_vs.learn(csp_vs.read(path, kind="interval"))
    assert json.loads(json.dumps(space.S[0].to_json())) in space
    attribute = space.problem.attributes[0]
    assert [attribute.point(attribute.example(point)) for point in range(7)] == list(range(7))


def test_numbers_are_ordered_as_fractions_are():
    random = Random(4)
    for _ in range(200):
        stem = random.choice(["0.", "-7.", "9007199254740992.", "0.1000000000000000", "1" * 25])
        exponent = random.choice(["", "e0", "e-330", "E20"])
        texts = [f"{stem}{random.randrange(30)}{exponent}" for _ in range(6)]
        attribute = Interval("x", texts, declared=False)
        exact = sorted(set(map(Fraction, texts)))
        assert [attribute.point(x) for x in texts] == [
            2 * exact.index(Fraction(x)) + 1 for x in texts
        ]
        examples = [Fraction(attribute.example(point)) for point in range(attribute.size)]
        assert examples[1::2] == exact and all(a < b for a, b in pairwise(examples))


def test_ordinary_bounds_are_json_numbers():
    space = learned(["2.50", "4.0"], [True, True], kind="interval")
    assert json.dumps(space.S[0].to_json()) == '{"x": {"ge": 2.5, "le": 4}}'


def test_a_power_is_not_its_digits():
    assert learned(["2³", "23"], [True, False]).status != "collapsed"
    assert learned(["２３", "23"], [True, False], kind="interval").status == "collapsed"


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["2³", "22", "24"], "not a plain number"),
        (["03/04/2031", "04/04/2031", "05/04/2031"], "ambiguous"),
        (["2031-02-30", "2031-02-01", "2031-02-02"], "impossible"),
        (["2031-02-03T10:00Z", "2031-02-01", "2031-02-02"], "time zone"),
    ],
)
def test_cells_that_cannot_be_ordered_are_refused(cells, cause):
    with pytest.raises(csp_vs.InputError, match=cause):
        learned(cells, [True, False, False], kind="interval")


def test_ordered_categories_are_intervals_on_request():
    order, cells, y = ["cold", "mild", "warm", "hot"], ["cold", "warm", "hot"], [1, 1, 0]
    for library, column in (
        (pandas, pandas.Categorical(cells, order, ordered=True)),
        (polars, polars.Series(cells, dtype=polars.Enum(order))),
    ):
        table, X = library.DataFrame({"x": column, "y": y}), library.DataFrame({"x": column})
        assert csp_vs.learn(csp_vs.read(table)).status == "collapsed"
        assert csp_vs.learn(csp_vs.read(table, kind="interval")).classify(["mild"]) == "positive"
        model = VersionSpaceClassifier(kind="interval").fit(X, y)
        assert list(model.predict(library.DataFrame({"x": ["mild", "hot"]}))) == [1, 0]


def test_a_table_is_not_one_instance():
    space = learned("ab", [True, False])
    calls = (space.classify, space.S[0].covers, space.votes, space.retract, space.__contains__)
    for given in (pandas.DataFrame({"x": ["a"]}), polars.DataFrame({"x": ["a"]}), "rows.csv"):
        for call in (*calls, space.intersection, space.issubset, space.sample, space.S[0].__and__):
            with pytest.raises(csp_vs.InputError):
                call(given)


def test_hypotheses_meet_across_a_widened_domain():
    space = learned("mz", [True, False])
    old = space.S[0]
    new = space.add(["a"], False).S[0]
    assert old & new == new & old == old
    assert (old & learned("a", [True]).S[0]).is_empty


def test_a_cap_on_g_only_tightens():
    G = learned("ab", [True, False]).G
    assert (G.at_most(2).count(), G.at_most(0).at_most(2).count()) == (1, 0)


def test_a_dnf_is_a_member_by_its_concept():
    schema = {"a": ["u", "v", "w"], "b": ["p", "q"]}
    space = csp_vs.learn(csp_vs.read([["u", "p", "yes"]], schema=schema, terms=1))
    assert [{"a": "u"}, {"a": "u", "b": "p"}] in space
    assert [{"a": "u", "b": "p"}, {"a": "u", "b": "q"}] in space
    assert [{"a": "u"}, {"a": "v"}] not in space
