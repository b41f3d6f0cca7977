"""The exported SQL, run in SQLite, gives each row the class that `predict` does."""

import csv
import random
import sqlite3

import numpy as np
import pytest

import csp_vs
from csp_vs.api.dnf_model import examples_of
from csp_vs.formats.models.narrowing import narrowed
from csp_vs.formats.tables.table_origin import table_origin_of
from csp_vs.model.rule_search import RuleSearch
from csp_vs.model.rules import Rule, RuleList
from csp_vs.model.tolerance import Thresholds

#: For each column: its schema entry, the cells of the examples, and cells that only instances have.
COLUMNS = {
    "it's": ("value", ["red", "RED", "dark  blue", "dark blue", "o'er", 'a"b'], ["Red.", "new"]),
    'a "set"': ("set", ["été", "Été", "x');--", "100%", "cell"], ["ÉTÉ", " cell ", "other"]),
    "twins": (
        {"kind": "set", "values": ["Bold", "bold", "thin"]},
        ["Bold", "bold"],
        ["THIN", "BOLD"],
    ),
    "code": ("set", ["1", "2.5", "007", "3.0", "1e3"], ["1.0", "3", "4"]),
    "cell": ("interval", ["-3", "0.1", "9", "10", "1e20"], ["9.0", "+9.5", "-1e3", "0.10", "100"]),
    "clock": (
        "interval",
        ["2024-01-05", "2024/1/31", "2024-01-31 09:05", "1969-12-31T23:59:59.5"],
        ["2024/1/5 0:00", "2024-1-31T9:05:00", "2024-01-31 09:05:00.001", "2024-10-01"],
    ),
    "zone": (
        "interval",
        [
            "2024-03-01T12:00Z",
            "2024-03-01T12:00+01:00",
            "2024-03-01 12:00:00 UTC",
            "2024-03-02T01:00-0330",
        ],
        [
            "2024-03-01T13:00+01",
            "2024-03-01T11:30:00-00:30",
            "2024-03-02T04:30Z",
            "2024-03-01T17:31+0530",
        ],
    ),
    "moment": ("interval", ["9:05", "10:00", "100:00:01", "-0:30:00"], ["09:05:00", "9:59:59.9"]),
    "animal": (
        {"kind": "tree", "parents": {"cat": "pet", "dog": "pet", "pet": "all", "wolf": "all"}},
        ["cat", "dog", "wolf"],
        ["CAT", "pet", "yak"],
    ),
    "size": (
        {"kind": "interval", "values": ["low", "mid", "top"]},
        ["low", "mid", "top"],
        ["vast"],
    ),
    "grade": ({"kind": "interval", "values": [1, 2, 10]}, ["1", "2", "10"], ["1.5", "11"]),
}
SCHEMA = {
    "attributes": {
        name: entry if isinstance(entry, dict) else {"kind": entry}
        for name, (entry, _, _) in COLUMNS.items()
    }
}


def in_sqlite(expression, names, rows, affinity):
    database = sqlite3.connect(":memory:")
    columns = ", ".join('"' + name.replace('"', '""') + f'" {affinity}' for name in names)
    database.execute(f"CREATE TABLE t ({columns})")
    database.executemany(f"INSERT INTO t VALUES ({', '.join('?' * len(names))})", rows)
    found = database.execute(f"SELECT {expression} FROM t ORDER BY rowid").fetchall()
    database.close()
    return [label for (label,) in found]


def model_of(problem, hypotheses):
    """Each rule has a class of its own, so that agreeing on classes is agreeing on rules."""
    classes = ("it's the default", *(f"rule {n}" for n in range(len(hypotheses))))
    rules = tuple(Rule(n, hypothesis, 1, 0) for n, hypothesis in enumerate(hypotheses, 1))
    decided = np.zeros((len(classes), len(classes)), np.int8)
    listed = RuleList(examples_of(problem).language, classes, rules, 0, decided)
    search = RuleSearch("top", (Thresholds(1, 0),) * len(rules))
    return csp_vs.RuleModel(narrowed(listed, search, table_origin_of(problem)))


@pytest.mark.parametrize("seed", range(40))
def test_sqlite_agrees_with_predict_on_every_kind(seed, tmp_path):
    rng = random.Random(seed)
    mark = rng.choice(["?", "NA", "-999"])
    seen = [
        {name: cells[row % len(cells)] for name, (_, cells, _) in COLUMNS.items()} | {"y": "yes"}
        for row in range(6)
    ]
    problem = csp_vs.read(seen, schema=SCHEMA, missing=mark)
    language, hypotheses = problem.language, []
    for _ in range(rng.randint(0, 8)):
        chosen = rng.sample(range(len(language)), rng.randint(1, 2))
        picks = {at: rng.randrange(language[at].constraint_count) for at in chosen}
        constraints = {at: language[at].constraint_at(index) for at, index in picks.items()}
        hypotheses.append(csp_vs.Hypothesis(language, constraints))
    model_of(problem, hypotheses).save(tmp_path / "model.json")
    model = csp_vs.load_model(tmp_path / "model.json")

    # Making the model small has changed no answer on the examples.
    first = [next((n for n, h in enumerate(hypotheses, 1) if h.covers(row)), None) for row in seen]
    assert [answer.rule for answer in model.predict(seen)] == first

    pools = [[*cells, *unseen, None, "", mark] for _, cells, unseen in COLUMNS.values()]
    rows = [[rng.choice(pool) for pool in pools] for _ in range(200)]
    with open(tmp_path / "rows.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(COLUMNS), *rows])
    expected = [answer.label for answer in model.predict(tmp_path / "rows.csv")]
    for affinity in ("TEXT", "NUMERIC", "REAL", ""):
        assert in_sqlite(model.export("sql"), COLUMNS, rows, affinity) == expected, affinity


def test_a_long_rule_and_a_long_list_stay_within_sqlites_limits():
    names = [f"c{at}" for at in range(1500)]
    problem = csp_vs.read([dict.fromkeys(names, "on") | {"y": "yes"}], kind="set")
    longest = csp_vs.find_s(problem)
    short = [problem.language.hypothesis({name: {"not": ["on"]}}) for name in names * 2]
    model = model_of(problem, [longest, *short])
    rows = [["on"] * 1500, ["on"] * 1499 + ["off"], ["on"] * 1499 + [None]]
    found = in_sqlite(model.export("sql"), names, rows, "TEXT")
    assert found == ["rule 0", "rule 1500", "it's the default"]


def test_truth_values_and_decimal_commas():
    seen = [{"on": True, "x": "1,5", "y": "yes"}, {"on": False, "x": "1,7", "y": "no"}]
    problem = csp_vs.read(seen, kind="interval")
    model = model_of(problem, [problem.language.hypothesis({"on": True, "x": {"le": 1.5}})])
    rows = [[True, "1,5"], [True, "1,6"], [False, "1,5"], [True, 1.25]]
    expected = [answer.label for answer in model.predict(rows)]
    assert expected == ["rule 0", "it's the default", "it's the default", "rule 0"]
    assert in_sqlite(model.export("sql"), ["on", "x"], rows, "") == expected


def test_a_dnf_is_exported_with_its_own_labels(cli, write):
    rows = [["a", "c", "sick"], ["b", "d", "sick"], ["a", "d", "well"], ["b", "c", "well"]]
    table = write("p,q,state\n" + "".join(",".join(row) + "\n" for row in rows))
    options = ("--positive", "sick", "--terms")
    sql = cli("export", table, *options, 2, "--to", "sql").out
    assert in_sqlite(sql, ["p", "q", "state"], rows, "TEXT") == [row[2] for row in rows]
    assert cli("export", table, *options, 2, "--to", "csv").out.endswith("default,well,,2,0\n")
    result = table.with_name("result.json")
    cli("learn", table, *options, 2, "--out", result)
    assert cli("export", result, "--to", "sql").out == sql
    assert cli("verify", table, *options, 2, "--claim", result).status == 0
    assert "no DNF" in cli("export", table, *options, 1, "--to", "sql").err


def test_a_mark_among_numbers_stays_a_value_among_words(write):
    rows = [("NA" if n % 11 == 0 else str(n), ["NA", "EU", "AS"][n % 3]) for n in range(1, 121)]
    labels = [
        "yes" if area == "NA" and age != "NA" and int(age) < 60 else "no" for age, area in rows
    ]
    lines = [",".join((*row, label)) for row, label in zip(rows, labels)]
    path = write("\n".join(["age,area,class", *lines]))
    model = csp_vs.rules(path)
    assert [answer.label for answer in model.predict(path)] == labels
    with sqlite3.connect(":memory:") as database:
        database.execute("CREATE TABLE t (age, area)")
        database.executemany("INSERT INTO t VALUES (?, ?)", rows)
        found = database.execute(f"SELECT {model.export('sql')} FROM t").fetchall()
    assert [label for (label,) in found] == labels
