"""What a reader of the default model sees: short sets, counts in order, and what was left out."""

import numpy as np
from conftest import ROOT

import csp_vs
from csp_vs.sklearn import RuleClassifier


def towns(is_wanted):
    rows = [[f"t{n % 10}", "keep" if is_wanted(n % 10) else "drop"] for n in range(200)]
    return [["town", "class"], *rows]


def test_a_set_lists_its_values_or_the_others_whichever_is_shorter():
    for wanted, written, unseen in (
        ({1, 2}, ["t1", "t2"], "drop"),
        (set(range(8)), {"not": ["t8", "t9"]}, "keep"),
    ):
        model = csp_vs.rules(towns(wanted.__contains__), header=True, positive="keep")
        assert [rule.to_json() for rule, _ in model.rules] == [{"town": written}]
        assert csp_vs.load_model(model.to_json()).classify(["elsewhere"]) == unseen


def test_a_set_that_was_asked_for_is_written_as_learn_writes_it():
    rows, options = towns({1, 2}.__contains__), {"header": True, "positive": "keep", "kind": "set"}
    ((rule, _),) = csp_vs.rules(rows, **options).rules
    assert [rule.to_json()] == [h.to_json() for h in csp_vs.learn(csp_vs.read(rows, **options)).G]


def test_counts_say_what_earlier_rules_leave():
    rows = [[4, "no", "dog"], [0, "no", "fish"], [2, "yes", "bird"], [6, "yes", "bee"]]
    model = csp_vs.rules([["legs", "flies", "class"], *rows], header=True)
    entries, shown = model.to_json()["rules"], repr(model).splitlines()[1:]
    assert any(entry["negatives"] for entry in entries)
    for entry, line in zip(entries, shown):
        later = ", 1 and 0 after earlier rules" if entry["negatives"] else ""
        assert line.endswith(f"(1 positive, {entry['negatives']} negative){later}")


def test_the_picnic_table_is_fitted():
    assert "right on 6 of 6" in repr(csp_vs.rules(ROOT / "examples/picnic.csv"))


def test_ids_are_named_and_can_be_kept(cli, write):
    rows = [f"{'ab'[age % 2]},{age},{'adult' if age > 17 else 'child'}\n" for age in range(60)]
    table = write("team,age,class\n" + "".join(rows))
    assert "columns left out as ids: age" in cli("rules", table).out
    assert csp_vs.load_model(cli("rules", table, "--json").json).ids == ("age",)
    kept = csp_vs.rules(table, id_column=False)
    assert kept.ids == () and "right on 60 of 60" in repr(kept)


def test_the_classifier_leaves_out_names_but_no_numbers():
    X, y = [[n, f"name{n}"] for n in range(60)], np.arange(60) > 17
    fitted = RuleClassifier().fit(X, y)
    assert fitted.model_.ids == ("x1",) and fitted.score(X, y) == 1


def test_a_stray_cell_among_numbers_is_reported(cli, write):
    rows = "price,class\n" + "".join(
        f"{7 * n},{'dear' if n > 30 else 'cheap'}\n" for n in range(60)
    )
    ran = cli("rules", write(rows + "unknown,dear\n"), "--json")
    assert ran.json["domains"]["price"]["kind"] == "interval"
    assert "among numbers or dates: 'unknown'" in ran.err
    assert "'price' could not be ordered" in cli("rules", write(rows + "12 or so,cheap\n")).err


def test_thresholds_that_leave_no_rule_are_named_as_the_cause(cli):
    table = ROOT / "examples/picnic.csv"
    assert "no rule helps" in cli("rules", table, "--min-positives", 5).err
    assert "no rule helps" not in cli("rules", table, "--min-positives", 1).err
