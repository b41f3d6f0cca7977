"""`rules`, and what can be done with its model: save, load, predict and export."""

import csv
import io
import json
import random
import subprocess
import sys

import pandas as pd
import pytest
import sympy
from conftest import ENJOYSPORT, ROOT

import csp_vs

STORED = ROOT / "tests" / "stored" / "model-1.json"


def fruit(rows=120):
    """Sorted by class, with an id in the second column, numbers, and gaps in an idle column."""
    rng, lines = random.Random(0), ["colour,fruit_id,grams,shop,class"]
    for row in range(rows):
        name = ["cherry", "apple", "lime"][3 * row // rows]
        grams = rng.uniform(3, 9) if name == "cherry" else rng.uniform(80, 200)
        colour = "green" if name == "lime" else "red"
        lines.append(f"{colour},{7 * row},{grams:.3f},{rng.choice(['east', 'west', ''])},{name}")
    return "\n".join(lines) + "\n"


@pytest.fixture
def saved(cli, write, tmp_path):
    assert cli("rules", write(fruit()), "--out", tmp_path / "model.json").status == 0
    return tmp_path / "model.json"


def test_a_model_of_three_classes_fits_and_is_small(cli, write, saved):
    table = write(fruit(900))
    printed = cli("rules", table, "--json")
    assert len(printed.out) < 1500 and len(printed.json["rules"]) == 2
    assert {name for r in printed.json["rules"] for name in r["hypothesis"]} <= {"colour", "grams"}
    answers = cli("predict", write(printed.out, "model.txt"), table, "--json").json["predictions"]
    assert (pd.read_csv(table)["class"] == [answer["label"] for answer in answers]).mean() > 0.99
    for number, rule in enumerate(printed.json["rules"], 1):
        decided = [answer["label"] for answer in answers if answer["rule"] == number]
        assert decided == [rule["class"]] * sum(rule["decides"].values())
    assert csp_vs.load_model(saved).to_json() == json.loads(saved.read_text())


def test_every_source_gives_the_same_rules(write):
    table = write(fruit())
    frame = pd.read_csv(table)
    found = [csp_vs.rules(data).rules for data in (table, frame, frame.to_dict("records"))]
    assert found[0] == found[1] == found[2] != []
    one = csp_vs.rules(csp_vs.read(table, positive="lime"), smallest="rules")
    assert ([label for _, label in one.rules], one.default) == (["lime"], "not lime")
    assert one.optimal and one.uncovered == () and "(proved)" in repr(one)
    assert csp_vs.rules(ENJOYSPORT, positive="no", top=1).default == "yes"


def test_options_are_honoured(cli, write):
    table = write("a,b,class\n" + "1,p,u\n" * 5 + "1,p,v\n" + "2,p,v\n" * 4 + "3,q,v\n4,q,u\n")
    found = cli("rules", table, "--smallest", "rules", "--positive", "v", "--json").json
    assert (found["uncovered"], len(found["rules"])) == ([6], 2)
    strict = cli("rules", table, "--max-negatives", 0, "--min-positives", 2, "--json").json
    assert all(r["negatives"] == 0 and r["positives"] >= 2 for r in strict["rules"])
    kinds = cli("rules", write(fruit()), "--kind", "set", "--json").json["domains"]
    assert {domain["kind"] for domain in kinds.values()} == {"set"}


def test_a_stored_model_takes_new_values_and_only_the_columns_it_uses(cli, write):
    rows = write("note,grams,colour\n=1+1,4.5,red\n,150,GREEN\nx,1e6,blue\n,,\n")
    found = cli("predict", STORED, rows, "--json").json["predictions"]
    assert [tuple(answer.values()) for answer in found] == [
        *[("cherry", 2), ("lime", 1), ("apple", None), ("apple", None)]
    ]
    out = rows.with_name("out.csv")
    assert cli("predict", STORED, rows, "--out", out).status == 0
    assert out.read_text() == (
        "note,grams,colour,label,rule\n'=1+1,4.5,red,cherry,2\n,150,GREEN,lime,1\n"
        "x,1e6,blue,apple,\n,,,apple,\n"
    )
    again = rows.with_name("again.csv")
    cli("predict", STORED, out, "--out", again)
    assert again.read_text().startswith("note,grams,colour,label,rule,predicted_label,predicted_r")
    assert cli("predict", STORED, write("red,4,NA\n"), "--missing", "NA").out == "cherry  rule 2\n"
    assert csp_vs.load_model(STORED).classify({"colour": "green", "grams": None}) == "lime"


def test_bad_usage_is_refused(cli, write, saved):
    table = write(fruit())
    for words, message in (
        (("rules", table, "--terms", 2), "--terms does not apply"),
        (("rules", table, "--top", 2, "--smallest", "rules"), "give one"),
        (("rules", table, "--out", table), "not .csv"),
        (("rules", table, "--ignore", "class", "--ignore", "shop"), "too many for classes"),
        (("rules", saved), "not a table"),
        (("learn", saved), "not a table"),
        (("predict", saved, table, "--votes"), "--votes does not apply"),
        (("predict", saved, table, "--positive", "lime"), "--positive does not apply"),
        (("predict", saved, table, "--out", table), "would overwrite"),
        (("predict", saved, write("shop,grams\nx,1\n", "few.csv")), "no column named 'colour'"),
        (("predict", ENJOYSPORT, ENJOYSPORT, "--out", table), "--out does not apply"),
        (("export", saved, "--to", "dot"), "choose from sql"),
        (("export", saved, "--to", "latex", "--limit", 3), "--limit does not apply"),
        (("export", saved, "--to", "sql", "--out", table), "not .csv"),
        (("export", ENJOYSPORT, "--to", "sql"), "writes one model"),
    ):
        status, out, err = cli(*words)
        assert (status, out, err.count("\n")) == (2, "", 1) and message in err, words
    assert table.read_text() == fruit()


def test_a_damaged_foreign_or_newer_file_is_named_as_such(cli, write):
    text = STORED.read_text()
    for content, message in (
        (text[:200], "not valid JSON"),
        (text.replace('"format": 1', '"format": 2'), "upgrade"),
        (text.replace('"default": "apple"', '"default": "fig"'), "'fig' is not one of"),
        ('{"name": "x"}', "not a csp-vs model"),
        ((STORED.parent / "result-1.json").read_text(), "holds S and G"),
    ):
        outcome = cli("export", write(content, "model.json"), "--to", "sql")
        assert outcome.status == 2 and message in outcome.err


def test_no_damage_ends_in_another_error():
    def damaged(data):
        yield from (None, -1, 1.5, True, "x", [], [[]], {}, {"x": {}})
        if isinstance(data, dict):
            for key, value in data.items():
                yield {other: kept for other, kept in data.items() if other != key}
                yield from (data | {key: part} for part in damaged(value))
        elif isinstance(data, list) and data:
            yield from ([part, *data[1:]] for part in damaged(data[0]))

    refused = 0
    for data in damaged(json.loads(STORED.read_text())):
        try:
            model = csp_vs.load_model(data)
            assert model.export("sql") and repr(model) and model.predict([["red", 4, "x"]])
        except csp_vs.InputError:
            refused += 1
    assert refused > 300


def test_users_text_stays_text():
    name, value, label = "=a_{", "__import__('os')$", "@x'\\end%<b>"
    rows = [{name: value, "class": label}, {name: "plain", "class": "rest"}]
    model = csp_vs.rules(rows, positive=label, top=0)
    cells = list(csv.reader(io.StringIO(csp_vs.export(model, "csv"))))
    assert cells[1][1] == f"'{label}" and not any(c.startswith("=") for c in cells[1])
    assert r"\textbackslash{}end\%" in model.export("latex") and r"a\_\{" in model.export("latex")
    assert "<b>" not in model._repr_html_()
    scope = {}
    exec(model.export("sympy"), scope)
    [(condition, found)] = scope["rules"]
    assert isinstance(condition, sympy.Symbol) and (found, scope["default"]) == (label, "rest")


def test_a_model_can_come_through_a_pipe(write):
    command = [sys.executable, "-m", "csp_vs", "predict", "-", write("grams,colour\n4,red\n")]
    done = subprocess.run(command, input=STORED.read_text().encode("utf-16"), capture_output=True)
    assert done.stdout == b"cherry  rule 2\n"


def test_ctrl_c_during_the_first_imports_prints_no_traceback():
    code = """
import sys
class Interrupt:
    def find_spec(self, name, *rest):
        if name not in ("csp_vs", "csp_vs.cli"):
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupt())
from csp_vs.cli import run
sys.exit(run())
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")
