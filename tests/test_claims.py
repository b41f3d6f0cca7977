"""Claims as textbooks and other programs print them."""

import json
import subprocess
import sys
from random import Random

import pytest
from conftest import ENJOYSPORT
from reference import random_case

import csp_vs
from csp_vs.formats.claims import parse_claim

RIGHT = [
    "S: Sunny Warm ? Strong ? ?\nG: Sunny ? ? ? ? ?\nG: ? Warm ? ? ? ?",
    "{'S': [['Sunny', 'Warm', '?', 'Strong', '?', '?']],"
    " 'G': [['Sunny', '?', '?', '?', '?', '?'], ['?', 'Warm', '?', '?', '?', '?']]}",
    'read 4 rows\n{"S": [{"Sky": "Sunny", "AirTemp": "Warm", "Wind": "Strong"}],\n'
    '"G": [{"Sky": "Sunny"}, {"AirTemp": "Warm"}]}\ndone',
    "S: <Sunny, Warm, ?, Strong, ?, ?>\nG: <Sunny, ?, ?, ?, ?, ?>, <?, Warm, ?, ?, ?, ?>",
    "S4 = {⟨Sunny, Warm, ?, Strong, ?, ?⟩}\nG4 = {⟨Sunny,?,?,?,?,?⟩,\n ⟨?,Warm,?,?,?,?⟩}",
    "S:\nsunny warm ? strong ? ?\n\nG:\nsunny ? ? ? ? ?\n? warm ? ? ? ?\n",
    "S[0]: [('0', '0', '0', '0', '0', '0')]\nG[0]: [('?', '?', '?', '?', '?', '?')]\n"
    "Final Specific_h:\n['Sunny' 'Warm' '?' 'Strong' '?' '?']\nFinal General_h:\n"
    "[['Sunny', '?', '?', '?', '?', '?'], ['?', np.str_('Warm'), '?', '?', '?', '?']]\nDone",
    "S: <Sunny,Warm,*,Strong,*,*>\nG: <Sunny,*,*,*,*,*>, <*,Warm,*,*,*,*>\n"
    "Version space:\n<Sunny,Warm,?,?,?,?>",
    "The final specific hypothesis is: (Sunny, Warm, ?, Strong, ?, ?)\n"
    "General boundary (G):\n1. (Sunny, ?, ?, ?, ?, ?)\n2. (?, Warm, ?, ?, ?, ?)",
    '{"S": [["Sunny", "Warm", "?", "Strong", "?", "?"]],'
    ' "G": [{"Sky": "Sunny"}, {"airtemp": "warm"}]}',
]


@pytest.mark.parametrize("text", RIGHT)
def test_right_claims_verify_and_altered_ones_do_not(text, cli, write):
    assert cli("verify", ENJOYSPORT, "--claim", write(text, "claim.txt")).status == 0
    altered = text.replace("Strong", "Gale").replace("strong", "gale")
    result = cli("verify", ENJOYSPORT, "--claim", write(altered, "claim.txt"), "--json")
    assert (result.status, result.json["faults"][0]["kind"], result.json["faults"][0]["row"]) == (
        1,
        "inconsistent",
        1,
    )


@pytest.mark.parametrize("mark", ["0", "O", "@", "∅"])
def test_marks_of_the_empty_hypothesis(mark, cli, write):
    claim = write(f"S: <{mark}, {mark}>\nG: <?, ?>", "claim.txt")
    assert cli("verify", write("a,b,label\n"), "--claim", claim).status == 0


def test_zero_is_a_value_where_the_table_has_it(cli, write):
    claim = write("S: <0, 0>\nG: <0, ?>", "claim.txt")
    assert cli("verify", write("0,0,yes\n1,0,no\n"), "--claim", claim).status == 0


@pytest.mark.parametrize("text", ["S: {}\nG: {}", "S: []\nG: []", "S:\nG:", '{"S": [], "G": []}'])
def test_claims_of_collapse(text, cli, write):
    claim = write(text, "claim.txt")
    assert cli("verify", write("a,yes\na,no\n"), "--claim", claim).status == 0
    assert cli("verify", ENJOYSPORT, "--claim", claim).status == 1


def test_hitting_sets(cli, write, hypergraph):
    edges = hypergraph([[2, 4, 7], [7, 8], [9], [9, 10]])
    assert cli("verify", edges, "--claim", write("7 9\n4 8 9\n9 8 2\n", "G.txt")).status == 0
    result = cli("verify", edges, "--claim", write("7 9\n4 8 9\n", "G.txt"), "--json")
    assert result.json["faults"][0]["hypothesis"] == {"2": "1", "8": "1", "9": "1"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("S: <Sunny, ?>\nG: <?>", "line 1"),
        ("G: <?, ?, ?, ?, ?, ?>", "found no S"),
        ('{"S": [], "G": [{"Mood": "x"}]}', "'Mood' is not an attribute"),
        ("S: {}\nG1: <?>\nG2: <?>", "members or steps"),
        ('{"S": [], "G": [{"Sky": "Sunny", "Sky": "Rainy"}]}', "twice"),
        ('{"S": [], "G": [{"Sky": "Sunny", "sky": "Rainy"}]}', "twice"),
        (RIGHT[3] + "\nRainy, Cold, High, Strong, Warm, Change", "line 3"),
        (RIGHT[3] + " <Rainy", "line 2"),
        ("Error: the input is empty", "found no S"),
        ('{"S": [], "G": [', "not valid JSON"),
        ('{"format": 2, "S": [], "G": []}', "format 2"),
        (RIGHT[3] + "\nRainy ? ? ? ? ?", "line 3"),
    ],
)
def test_unreadable_claims(text, cause, cli, write):
    status, _, err = cli("verify", ENJOYSPORT, "--claim", write(text, "claim.txt"))
    assert (status, err.count("\n")) == (2, 1) and cause in err


def test_what_we_print_is_a_valid_claim():
    random = Random(1)
    for _ in range(150):
        case = random_case(random)
        problem = case.problem()
        space = csp_vs.learn(problem)
        as_json = json.dumps({side: case.jsons(getattr(case, side)) for side in "SG"})
        named = "".join(
            f"{x}:\n" + "\n".join(h.show(named=True) for h in getattr(space, x)) + "\n"
            for x in "SG"
        )
        for text in [as_json, named, *[repr(space)] * (len(case.G) <= 20)]:
            assert csp_vs.verify(problem, parse_claim(text, problem)), text


def test_one_and_true_are_different_values(write):
    problem = csp_vs.read(write("1,p,yes\ntrue,p,no\n"))
    claim = {"S": [{"a1": 1, "a2": "p"}], "G": [{"a1": True}]}
    for given in (claim, write(json.dumps(claim), "claim.json")):
        assert csp_vs.verify(problem, given).verdict == "refuted"


def test_a_json_claim_loads_no_reader_of_text_or_tables():
    program = "import sys, csp_vs.formats.claims.structured; print(*sys.modules)"
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    )
    loaded = set(run.stdout.split())
    assert "csp_vs.formats.claims.building" in loaded
    others = ("claims.text", "claims.members", "claims.syntax", "syntax", "tables", "files")
    assert loaded.isdisjoint(f"csp_vs.formats.{name}" for name in others)
