"""`learn --trace` and `draw --trace`."""

import json
import re
import struct
from itertools import pairwise
from random import Random
from xml.etree import ElementTree

import pytest
from conftest import ENJOYSPORT, ROOT
from reference import random_case, same

import csp_vs
from csp_vs.api import drawing
from csp_vs.experiments import generators
from csp_vs.textbook.steps import steps

PICNIC = ROOT / "examples" / "picnic.csv"


def test_the_changes_lead_from_each_step_to_the_next():
    random, seen = Random(9), set()
    for _ in range(150):
        case = random_case(random, most_hypotheses=200)
        problem = case.problem()
        trace = list(steps(problem, 0, lambda member: member))
        for step in trace:
            rows = case.select(range(step.row))
            assert same(step.S, rows.jsons(rows.S)) and same(step.G.first, rows.jsons(rows.G))
        for old, new in pairwise(trace):
            pairs, removed = new.specialised.first, new.removed_from_G.first
            gone, come = set(old.G.first) - set(new.G.first), set(new.G.first) - set(old.G.first)
            assert {g for g, _ in pairs} | set(removed) == gone and {h for _, h in pairs} == come
            assert all(g > h and g not in removed for g, h in pairs)
            assert (len(pairs), len(removed)) == (new.specialised.total, new.removed_from_G.total)
            assert new.generalised == [(s, h) for s in old.S for h in new.S if h > s]
            assert new.removed_from_S == ([] if new.S else old.S)
            seen |= {(bool(problem.labels[old.row]), bool(new.S)) for _ in removed}
        for whole, cut in zip(trace, steps(problem, 1, lambda member: member), strict=True):
            for name in ("G", "specialised", "removed_from_G"):
                expected, found = getattr(whole, name), getattr(cut, name)
                assert (list(found.first), found.total) == ([*expected.first[:1]], expected.total)
    # Members were removed by rows of both classes, with and without a collapse.
    assert len(seen) == 4


def test_with_no_positive_row_G_can_be_specialised_to_the_empty_hypothesis(cli, write):
    words = [
        write("x,l\na,no\nb,no\na,yes\n"),
        "--schema",
        write('[attributes]\nx = ["a", "b"]', "s.toml"),
    ]
    out = cli("learn", *words, "--trace").out
    assert " specialised in G: ⟨b⟩ → ∅\n S2:" in out
    assert " removed from S: ∅\n removed from G: ∅\n S3:" in out
    assert cli("verify", *words, "--trace", "--claim", write(out, "claim.txt")).status == 0


def test_the_text_of_enjoysport(cli):
    out = cli("learn", ENJOYSPORT, "--trace").out
    assert " S0:\n  ∅\n G0:\n  ⟨?, ?, ?, ?, ?, ?⟩\n\nrow 1 (positive): ⟨Sunny, Warm, Normal," in out
    assert " specialised in G: ⟨?, ?, ?, ?, ?, ?⟩ → ⟨?, Warm, ?, ?, ?, ?⟩\n" in out
    assert " removed from G: ⟨?, ?, ?, ?, ?, Same⟩\n" in out and "=" not in out


def test_the_notation_is_kept_through_a_collapse_and_for_a_hypergraph(cli, hypergraph):
    out = cli("learn", PICNIC, "--trace").out
    assert "removed from S: ⟨" in out and "S and G do not change" in out and "=" not in out
    out = cli("learn", hypergraph([[1, 2], [2, 3]]), "--trace").out
    assert "specialised in G: {1} → {1, 3}" in out and not re.search("[=⟨]", out)


def test_the_json_of_enjoysport(cli):
    data = cli("learn", ENJOYSPORT, "--trace", "--json", "--limit", 2).json
    assert data["trace_start"] == {"S": [None], "G": [{}], "G_complete": True}
    third, fourth = (step["changes"] for step in data["trace"][2:])
    assert third["specialised"][1:] == [{"from": {}, "to": {"AirTemp": "Warm"}}]
    assert (third["specialised_count"], third["generalised"]) == (3, [])
    assert fourth["removed_from_G"] == [{"Forecast": "Same"}]
    assert fourth["generalised"] == [{"from": data["trace"][2]["S"][0], "to": data["S"][0]}]


def test_after_a_repair_rows_keep_their_numbers(cli):
    data = cli("learn", PICNIC, "--trace", "--repair", "--json").json
    numbers = [step["row"] for step in data["trace"]]
    assert sorted(numbers + data["dropped"]) == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_trace_reads_back_with_every_step(form, cli, write, hypergraph):
    random = Random(16)
    for seed in range(12):
        if seed % 3:
            kind, width = random.choice(["value", "set", "interval"]), random.choice([2, 3, 11])
            rows = [[*random.choices("123?", [4, 4, 4, 1], k=width)] for _ in range(4)]
            rows.insert(0, ["1"] * width)
            labels = random.sample(["yes", "yes", "no", "no", "no"], 5)
            table = "".join(",".join([*row, label]) + "\n" for row, label in zip(rows, labels))
            words = [write(table), "--no-header", "--no-id-column", "--kind", kind]
            words = words if width < 11 else words[:-2]
        else:
            words = [hypergraph([random.sample(range(1, 7), 2) for _ in range(4)])]
            words += ["--format", "hypergraph"]
        claim = write(cli("learn", *words, "--trace", "--limit", 0, *form).out, "claim.txt")
        result = cli("verify", *words, "--trace", "--claim", claim)
        assert result.status == 0 and "and 6 numbered steps" in result.out, result


@pytest.mark.parametrize("word", ["a", "set", "rows", "G", "more", "change", "S0", "→", "none"])
def test_a_collapsed_trace_reads_back_though_its_words_are_values(word, cli, write):
    table = write(f"x,l\n{word},yes\n{word},no\nz,no\n")
    claim = write(cli("learn", table, "--header", "--trace").out, "claim.txt")
    assert cli("verify", table, "--header", "--trace", "--claim", claim).status == 0


def test_the_trace_of_a_hypergraph_with_an_empty_edge_reads_back(cli, write):
    edges = write("1 2\n{}\n3\n", "edges.dat")
    claim = write(cli("learn", edges, "--trace").out, "claim.txt")
    assert cli("verify", edges, "--trace", "--claim", claim).status == 0


def test_a_wrong_start_is_refuted(cli, write):
    text = cli("learn", ENJOYSPORT, "--trace").out.replace("G0:\n  ⟨?", "G0:\n  ⟨Sunny")
    data = cli("learn", ENJOYSPORT, "--trace", "--json").json
    data["trace_start"]["G"] = [{"Sky": "Sunny"}]
    for claim in (text, json.dumps(data)):
        result = cli("verify", ENJOYSPORT, "--trace", "--json", "--claim", write(claim, "c.txt"))
        assert result.status == 1 and {fault["step"] for fault in result.json["faults"]} == {0}


def test_a_line_of_changes_hides_no_member(cli, write):
    claim = cli("learn", ENJOYSPORT).out + "removed from G: ⟨?, ?, ?, ?, ?, Same⟩"
    assert cli("verify", ENJOYSPORT, "--claim", write(claim, "c.txt")).status == 0
    claim += ", leaving ⟨?, ?, High, ?, ?, ?⟩"
    assert cli("verify", ENJOYSPORT, "--claim", write(claim, "c.txt")).status == 2


def text_of(picture):
    elements = ElementTree.parse(picture).iter()
    return "".join(e.text for e in elements if e.tag.endswith("}text")).replace("\xa0", " ")


def test_slides_go_to_a_new_folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("enjoysport-trace", "enjoysport-2-trace"):
        assert cli("draw", ENJOYSPORT, "--trace").status == 0
        names = sorted(file.name for file in (tmp_path / folder).iterdir())
        assert names == [f"step-{number}.svg" for number in range(5)]
    assert "G0: 1 member⟨?, ?, ?, ?, ?, ?⟩S0: 1 member∅" in text_of("enjoysport-trace/step-0.svg")
    assert "⟨?, ?, ?, ?, ?, Same⟩removed" in text_of("enjoysport-trace/step-4.svg")


def test_slides_end_at_a_collapse_and_have_one_size(cli, tmp_path):
    result = cli("draw", PICNIC, "--trace", "--out", tmp_path / "a.png")
    assert "a-3.png, the row at which the space collapses" in result.err
    sizes = [struct.unpack(">II", file.read_bytes()[16:24]) for file in tmp_path.iterdir()]
    assert sizes == [(1920, 1080)] * 4


def test_a_large_boundary_and_a_long_member_are_cut_with_a_count(write, tmp_path):
    made = generators.random(60, 2, seed=1)
    problem = csp_vs.read(write(made.data), **made.options)
    text = text_of(csp_vs.draw_trace(problem, tmp_path / "a.svg", limit=3)[-1])
    size = csp_vs.learn(problem).G.count()
    assert text.count("kept") + text.count("specialised") + text.count("removed") == 3 + 1
    assert f"{size} members" in text and f"… and {size - 3 + text.count('removed')} more" in text
    shown, rest = re.findall(r"⟨([^⟩]*), … and (\d+) more⟩", text)[-1]
    assert shown.count("=") + int(rest) == 60


def test_users_text_stays_text_on_a_slide(write, tmp_path):
    values = ["<B>x</B>", "&amp; &lt", "\\N \\G \\l", "]]></TD>", "\ufffe\x07"]
    problem = csp_vs.read([[*values, "yes"]])
    (s,) = csp_vs.learn(problem).S
    text = text_of(csp_vs.draw_trace(problem, tmp_path / "a.svg")[1])
    assert text.replace(" ", "").count(str(s).replace(" ", "")) == 2


@pytest.mark.parametrize("name", ["a-2.svg", "a-17.svg"])
def test_no_file_is_replaced_or_left_among_the_slides(name, cli, write, tmp_path):
    mine = write("mine", name)
    result = cli("draw", ENJOYSPORT, "--trace", "--out", tmp_path / "a.svg")
    assert result.status == 2 and f"{name} exists" in result.err
    assert list(tmp_path.iterdir()) == [mine] and mine.read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--limit 3", "without --trace"),
        ("--trace --limit 0", "from 1 to 100"),
        ("--trace --out a.gif", "must end in"),
        ("--trace --out no/a.svg", "cannot write"),
        ("--trace --terms 2", "draw --trace"),
        ("--trace --min-positives 1", "draw --trace"),
        ("--trace", "too many rows"),
    ],
)
def test_refusals_leave_nothing_behind(words, cause, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(drawing, "MAX_DRAWN_ROWS", 3)
    result = cli("draw", ENJOYSPORT, *words.split())
    assert result.status and cause in result.err and not list(tmp_path.iterdir())
