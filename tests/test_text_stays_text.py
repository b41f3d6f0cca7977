"""Hostile names and values stay text in everything that we write."""

import ast
import csv
from xml.etree import ElementTree

import pytest

import csp_vs
from csp_vs.render.spreadsheet import csv_text

NASTY = [
    '"q"',
    "<script>alert(1)</script>",
    "=1+1",
    "a\\N\\input{x}%",
    "好瓜",
    "&amp;",
    "');print('",
]


@pytest.fixture
def table(write):
    rows = [[*(f"{x}!" for x in NASTY), "label"], [*NASTY, "yes"]]
    rows += [[*NASTY[:at], "other", *NASTY[at + 1 :], "no"] for at in range(1, len(NASTY))]
    return write(csv_text(rows))


def test_csv_is_guarded_and_reads_back(table):
    assert not any(
        cell.startswith("=") for row in csv.reader(table.read_text().splitlines()) for cell in row
    )
    assert list(csp_vs.read(table).row(0).values()) == NASTY


def test_the_terminal_gets_no_control_characters():
    problem = csp_vs.read([{"a\x1b[2J": "x\x1b]0;t\x07\u202e", "l": "yes"}])
    assert all(c.isprintable() or c == "\n" for c in repr(csp_vs.learn(problem)))


def test_our_own_text_reads_back(table, cli, write):
    assert cli("verify", table, "--claim", write(cli("learn", table).out, "claim.txt")).status == 0


def test_html(table):
    problem = csp_vs.read(table)
    for shown in (csp_vs.learn(problem), csp_vs.verify(problem, {"S": [], "G": []})):
        page = ElementTree.fromstring(shown._repr_html_())
        assert {element.tag for element in page.iter()} == {"div", "strong", "pre"}
        assert "<script>" in "".join(page.itertext())


def test_svg(table, tmp_path):
    problem = csp_vs.read(table)
    csp_vs.draw(problem, tmp_path / "lattice.svg")
    texts = [
        e.text
        for e in ElementTree.parse(tmp_path / "lattice.svg").iter()
        if e.tag.endswith("}text")
    ]
    space = csp_vs.learn(problem)
    assert sorted(texts) == [f"G: {next(iter(space.G))}", f"S: {space.S[0]}"]


def test_latex(table):
    text = csp_vs.export(csp_vs.read(table), "latex")
    assert "\\input" not in text and "%" not in text.replace("\\%", "") and "好瓜" in text


def test_sympy_source_calls_only_constructors(table):
    tree = ast.parse(csp_vs.export(csp_vs.read(table), "sympy"))
    assert {node.func.id for node in ast.walk(tree) if isinstance(node, ast.Call)} == {
        "And",
        "Symbol",
    }
