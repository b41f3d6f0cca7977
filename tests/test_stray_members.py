"""A wrong member is never passed over, whatever its notation and the remarks around it."""

from random import Random

import pytest

import csp_vs
from csp_vs.formats.claims import parse_claim

LOGS = "Wood,Cut,State,Burns\noak,long,dry,yes\noak,short,dry,yes\npine,long,wet,no\n"
S, G = "S: <oak, ?, dry>\n", "G: <oak, ?, ?>, <?, ?, dry>\n"
RIGHT = [
    S + G,
    "S:\noak ? dry\nG:\noak ? ?\n? ? dry",
    "S: Wood=oak ∧ State=dry\nG:\nWood=oak\nState=dry\nDone.",
    "read 3 rows\n" + S + "G:\n1. <oak, ?, ?>\n2. <?, ?, dry>\nlog 1: (pine, short, wet) -> no",
    "status: open\nattributes: Wood, Cut, State\n" + G + S + "Predictions:\n(oak, long, wet)",
    '{"S": [["oak", "?", "dry"]], "G": [{"Wood": "oak"}, {"State": "dry"}]}',
]
WRONG = ["<?, long, ?>", "['?', 'long', '?']", "* long *", "any long any", "(-, long, -)"]
WRONG += ["Cut=long", "Cut:long", "Cut→long", "IF Cut IS long THEN yes", "¬wet", "？，long，？"]
WRONG += ["Cut(long)", "cut_long", "{'Cut': 'long'}", "not wet", "oak and long", "Cut = thin"]
BEFORE = ["", "", "3. ", "# ", "also ", "step 4: ", "row 3: ", "after the test, ", "G also has "]
BEFORE += ["Final version space (G boundary): ", "status: ", "example 2 gives ", "attributes: "]
AFTER = ["", "", " (row 3)", " # from the test", " is in G", " classifies every example", " -> yes"]
REMARKS = ["", "", "# added after the test on row 3", "One more, which classifies every row:"]
REMARKS += ["The version space also has this in G:", "Step 3", "# row 3", "Predictions:"]


@pytest.fixture
def verify(write):
    problem = csp_vs.read(write(LOGS))
    return lambda text: csp_vs.verify(problem, parse_claim(text, problem))


@pytest.mark.parametrize("right", RIGHT)
def test_a_wrong_member_anywhere_is_never_verified(right, verify):
    assert verify(right)
    random = Random(right)
    for _ in range(500):
        lines = right.strip().split("\n")
        stray = random.choice(BEFORE) + random.choice(WRONG) + random.choice(AFTER)
        at = random.randint(0, len(lines))
        if at and random.random() < 0.2:
            lines[at - 1] += random.choice([" ", ", ", " # "]) + stray
        else:
            lines[at:at] = [random.choice(REMARKS), stray]
        text = "\n".join(lines)
        try:
            verdict = verify(text).verdict
        except csp_vs.InputError:
            verdict = "stopped"
        assert verdict != "verified", text


@pytest.mark.parametrize(
    "text",
    [
        S + "G:\n<oak, ?, ?>\n# the test of row 3 also gives\n<?, ?, dry>",
        "S: <0, 0, 0>\nS: <oak, long, dry>\n" + S + G,
        "G: <?, ?, ?>\n" + G + S,
        S + "G: <oak, ?, ?>\nGeneral: <?, ?, dry>",
        "attributes: State, Cut, Wood\nS: <dry, ?, oak>\nG: <dry, ?, ?>, <?, ?, oak>",
        "attributes: State, Cut, Wood\n" + S + G,
    ],
)
def test_no_verdict_rests_on_a_guess(text, verify):
    with pytest.raises(csp_vs.InputError, match=r"lines? \d"):
        verify(text)


def test_what_a_text_states_is_checked_or_named(verify):
    assert verify("status: converged, 1 hypothesis\n" + S + G).faults[0].key == "status"
    assert verify(S + G.replace("G", "G (5 members)")).faults[0].key == "G_size"
    assert "9 hypotheses" in verify("status: open, 9 hypotheses\n" + S + G).scope
    assert "line 4" in verify(S + G + "Version space:\n<oak, ?, dry>").scope


@pytest.mark.parametrize(
    "line", ["[" + " " * 200_000 + "]x", '\\"' * 30_000], ids=["gap", "quotes"]
)
def test_a_long_line_that_is_no_member(line, verify):
    assert verify(S + G + line)
