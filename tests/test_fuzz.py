"""The parsers that we wrote fail only with our own input error."""

import os
from contextlib import suppress
from random import Random

import pytest
from conftest import ENJOYSPORT

import csp_vs
from csp_vs.formats.claims import parse_claim
from csp_vs.formats.schema import parse_schema

ROUNDS = int(os.environ.get("CSP_VS_FUZZ_ROUNDS", 400))
PIECES = [
    *"[]{}<>()⟨⟩\"',;:=|?∅≥\n\t\0\\#-. 019²٣",
    *["null", "true", "1e999", "nan", "end", "S:", "G:", "not", '"kind"', "\\ud800"],
    *["9" * 5000, "[" * 3000],
]
SCHEMA = """[attributes]
a = ["x", "y"]
b = { kind = "set", values = ["x", "y", 3] }
c = { kind = "tree", parents = { x = "m", y = "m", m = "r", z = "r" } }
d = { kind = "interval", values = [1, 2.5, 3] }
e = { kind = "interval" }
"""
CLASSIC_SCHEMA = "2\nsky 2 sunny rainy\nwind 3 strong weak calm\n"
CLAIMS = [
    '{"format": 1,'
    ' "S": [{"a": "x", "b": ["x"], "c": "m", "d": {"ge": 1, "le": 1}, "e": {"lt": 2}}],'
    ' "G": [{"b": {"not": ["y"]}}, null, ["x", "?", "?", "?", "?"]]}',
    "S: <x, x, m, 1, 2>\nG:\n⟨b=x|y, d ≥1 ≤2.5⟩\n['x', '?', '?', '0', '?']\n",
    "S:\nx x x 1 1\nG:\n? ? m ? ?\n",
]


def mutations(text, seed):
    random = Random(seed)
    for _ in range(ROUNDS):
        mutant = text
        for _ in range(random.randint(1, 3)):
            at, start = random.randint(0, len(mutant)), random.randint(0, len(text))
            piece = random.choice(["", random.choice(PIECES), text[start : start + 9]])
            mutant = mutant[:at] + piece + mutant[at + random.choice([0, 1, 1, 6]) :]
        yield mutant


def outcomes(parse, text):
    """How many mutants were accepted. Any error but ours fails the test."""
    accepted = 0
    for mutant in mutations(text, seed=len(text)):
        with suppress(csp_vs.InputError):
            parse(mutant)
            accepted += 1
    return accepted


@pytest.mark.parametrize("text", [SCHEMA, CLASSIC_SCHEMA], ids=["toml", "classic"])
def test_schemas(text):
    assert 0 < outcomes(parse_schema, text) < ROUNDS


@pytest.mark.parametrize("text", CLAIMS, ids=["json", "brackets", "words"])
def test_claims(text, write):
    table = write("a,b,c,d,e,l\nx,x,x,1,1,yes\ny,y,z,3,2,no\n")
    problem = csp_vs.read(table, schema=write(SCHEMA, "schema.toml"))
    assert 0 < outcomes(lambda x: csp_vs.verify(problem, parse_claim(x, problem)), text) < ROUNDS


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("2\n1 3 1\n2 3 0\n", {"format": "classic", "schema": {"a": [1, 2], "b": [1, 2, 3]}}),
        ("0 Sunny Warm Yes\n1 Rainy Warm No\nend\n", {}),
        ("1 2 3\n2 40\n", {"format": "hypergraph"}),
        ('{tap, "main drain"}\n{}\ntap pipe\n', {"format": "hypergraph"}),
        ("c x\np hs 4 2\n1 2\n2 3 4\n", {}),
        ("'a', 'l'\n'x, y', 'yes'\n'it''s', 'no'\n", {}),
        (
            "@relation r\n@attribute a {'?',y} % c\n@attribute d date 'd MMM yy Z'\n"
            "@attribute l {no,yes}\n@data\n'\\77','4 Mar 21 +0100',no,{2}\n{2 yes}\n",
            {},
        ),
        (ENJOYSPORT.read_text(), {}),
        ("x,y,l\n1,2.5,yes\n3,4,no\n", {"kind": "interval"}),
        (
            "@relation r\n@attribute a {x,y}\n@attribute n real\n@attribute l {no,yes}\n"
            "@data\nx,1,no\n{2 yes}\n",
            {},
        ),
    ],
    ids=[
        "classic",
        "numbered",
        "hypergraph",
        "names",
        "pace",
        "quotes",
        "dates",
        "table",
        "numbers",
        "arff",
    ],
)
def test_tables(text, options, write):
    assert (
        0 < outcomes(lambda x: repr(csp_vs.learn(csp_vs.read(write(x), **options))), text) < ROUNDS
    )
