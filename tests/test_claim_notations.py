"""Text that could be a member is read as one or refused, and what we print reads back."""

import csv
import io
import json
from random import Random

import pytest
from reference import random_case

import csp_vs
from csp_vs.formats.claims import parse_claim

#: S is ⟨oak, ?, dry⟩, and G is ⟨oak, ?, ?⟩ and ⟨?, ?, dry⟩.
LOGS = "Wood,Cut,State,Burns\noak,long,dry,yes\noak,short,dry,yes\npine,long,wet,no\n"
S, G = "S: <oak, ?, dry>\n", "G: <oak, ?, ?>, <?, ?, dry>\n"
S_LIST, G_LIST = "['oak', '?', 'dry']", "[['oak', '?', '?'], ['?', '?', 'dry']]"
STEPS = "S1: <oak, long, dry>\nG1: <?, ?, ?>\nS2: <oak, ?, dry>\nG2: <?, ?, ?>\n"
STEPS += S.replace("S", "S3") + G.replace("G", "G3")


@pytest.fixture
def verify(write):
    def run(text, table=LOGS, **options):
        return csp_vs.verify(csp_vs.read(write(table)), write(text, "claim.txt"), **options)

    return run


@pytest.mark.parametrize(
    "text",
    [
        "S₃ = {⟨oak, ?, dry⟩}\nG₃ = {⟨oak, ?, ?⟩, ⟨?, ?, dry⟩}",
        "S_{3} = { <oak, ?, dry> }; G_{3} = { <oak, ?, ?>, <?, ?, dry> }",
        "S: Wood=oak ∧ State=dry\nG:\nWood=oak\nState = dry",
        "S: Wood = oak and State = dry\nG:\n- Wood=oak\n- State=dry\nDone.",
        "S: [{'Wood': 'oak', 'State': 'dry'}]\nG: [{'Wood': 'oak'}, {'State': 'dry'}]",
        f"[{S_LIST}]\n{G_LIST}\n",
        f"S : {S_LIST}\nG : {G_LIST}\n\noverview of G : {G_LIST}\noverview of S : {S_LIST}",
        "Specific boundary for logs\n[oak, all, dry]\nGeneric boundary for logs\n"
        "[oak, all, all]\n[all, all, dry]",
        S + G + "\nTrying a new log\nlog 1: ('pine', 'short', 'wet') -> no",
        S + G + "Size of G: 2\nTook 0.01 s\nG is now minimal",
        S + G + "All hypotheses in the version space:\n<oak, ?, dry>\n<oak, ?, ?>",
        "S:\n-----\n['oak' '?'\n 'dry']\nG (2 members):\n[\n  ('oak', '?', '?'),\n"
        "  ('?', '?', 'dry'),\n]\n",
        "S: array(['oak', '?', 'dry'], dtype='<U5')\nG: {('oak', '?', '?'), ('?', '?', 'dry')}",
        "S: <oak, ?, dry>\nG:\nh1 = <oak, ?, ?>\nh2 = <?, ?, dry>",
        "S0: <∅, ∅, ∅>\nS1: <oak, long, dry>\nS2, S3: <oak, ?, dry>\n"
        "G3: <oak, ?, ?> <?, ?, dry>\nG0, G1, G2: <?, ?, ?>",
        f"Step 2: S = {S_LIST}, G = [['?', '?', '?']]\nStep 3: S = {S_LIST}, G = {G_LIST}",
        "initialization of specific_h and general_h\n['oak' 'long' 'dry']\n"
        "Instance 1 is ['oak' 'long' 'dry']\n"
        "Specific Bundary after 1 Instance is ['oak' 'long' 'dry']\n"
        "Generic Boundary after 1 Instance is [['?', '?', '?'], ['?', '?', '?']]\n"
        f"Final Specific_h:\n{S_LIST}\nFinal General_h:\n{G_LIST}",
        f"[INFO] S -> {S_LIST}  # the least\n[INFO] G -> {G_LIST}",
        "=== Specific boundary ===\n<oak, _, dry>\n=== General boundary ===\n<oak,_,_> <_,_,dry>",
        STEPS,
    ],
)
def test_notations(text, verify):
    assert verify(text).verdict == "verified"
    assert verify(text.replace("dry", "wet")).verdict == "refuted"


@pytest.mark.parametrize(
    "stray",
    [
        "Cut=long",
        "* long *",
        "any long any",
        "long",
        "oak long dry",
        "elm, thin, damp",
        "and also <?, long, ?>",
        "also (oak, long, dry)",
        "and one more\n<?, long, ?>",
        "found at row 3\n<?, long, ?>",
        "step 4: <?, long, ?>",
        "plus Cut=long",
        "{'Cut': 'long'}",
        "<?, long, ?> (from row 3)",
        "<?, long",
        "∅",
        "...",
        "G: <?, long, ?>",
        "Removed nothing\nG: <?, long, ?>",
        "The version space has collapsed",
    ],
)
@pytest.mark.parametrize("joint", ["\n", "\n\n", ", "])
@pytest.mark.parametrize("right", [S + G, "S: oak ? dry\nG:\noak ? ?\n? ? dry"])
def test_nothing_that_could_be_a_member_is_skipped(right, joint, stray, verify):
    try:
        verdict = verify(right.strip() + joint + stray).verdict
    except csp_vs.InputError as error:
        verdict = "refuted" if "line " in str(error) else str(error)
    assert verdict == "refuted"


@pytest.mark.parametrize(
    "text",
    [
        "S: oak ? dry\nG:\noak ? ?\n? ? dry\nThat was easy",
        f"Final S: {S_LIST}\nFinal G: {G_LIST}\nS: <oak, long, dry>\nG: <?, ?, ?>",
        "S: <oak, long, dry>\nS: <oak, ?, dry>",
        "S: Wood=oak, State=dry\nG: Wood=oak, State=dry",
    ],
)
def test_text_with_two_readings_is_refused(text, verify):
    with pytest.raises(csp_vs.InputError, match=r"lines? \d"):
        verify(text)


def test_a_member_may_look_like_a_label(verify):
    assert verify("S:\nG 2\nG:\nG 2\n", "tier,n,ok\nG,2,yes\nS,2,no\nG,3,no\n")
    assert verify("S:\nS=a ∧ G=b\nG:\nS=a\nG=b", "S,G,ok\na,b,yes\nc,d,no\n")


def test_values_with_signs(verify):
    table = "age,pay,buys\n<=30,>40,yes\n31-40,low,no\n"
    assert verify("S: <<=30, >40>\nG: [<=30, ?], [?, >40]", table)


@pytest.mark.parametrize(
    "text", ["S = ∅\nG = ∅", "S1: <a>\nG1: <?>\nThe version space is empty", "S: set()\nG: set()"]
)
def test_ways_to_claim_a_collapse(text, verify):
    assert verify(text, "x,label\na,yes\na,no\n")
    assert verify(text, "x,label\na,yes\nb,no\n").verdict == "refuted"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("S: <oak, long, dry>\nG: [<oak, ?, ?>,\n<?, ?, dry>,\n\n<?, long, ?>]", [1, None, 5]),
        (
            'hello\n{"G": [null,\n{"Wood": "oak"},\n["?", "?", "dry"], \n{"Wood": "oak"}],\n'
            '"S": [{"Wood": "oak", "State": "dry"}]}',
            [2, 5],
        ),
    ],
)
def test_faults_give_their_lines(text, lines, verify):
    verdict = verify(text)
    assert [fault["line"] for fault in verdict.to_json()["faults"]] == lines
    assert f"(line {lines[-1]})" in repr(verdict)


def test_lines_of_hitting_sets(hypergraph, write):
    problem = csp_vs.read(hypergraph([[2, 4], [7, 8]]))
    claim = write("# sets\n2 7\n2 8\n\n4 7\n4 8\n2 4 8\n", "G.txt")
    assert [fault.line for fault in csp_vs.verify(problem, claim).faults] == [7]
    with pytest.raises(csp_vs.InputError, match="line 2: 5 is not a vertex"):
        csp_vs.verify(problem, write("2 7\n2 5\n", "G.txt"))


def test_hitting_sets_of_named_vertices(write):
    problem = csp_vs.read([["rope", "Glue"], ["rope", "nail"]], format="hypergraph")
    assert csp_vs.verify(problem, write("{rope}\n{nail, Glue}\n", "G.txt"))
    faults = csp_vs.verify(problem, write("rope\nnail Glue\n\nnail\n", "G.txt")).faults
    assert [(fault.kind, fault.line) for fault in faults] == [("inconsistent", 4)]


def test_S_alone(verify, tmp_path):
    for text in (S, '{"S": [["oak", "?", "dry"]]}'):
        verdict = verify(text)
        assert (verdict.verdict, verdict.scope, verdict.G_size) == ("verified", "S alone", None)
        assert "S alone" in repr(verdict) and "G has" not in repr(verdict)
    assert verify("S: <oak, ?, ?>").faults[0].kind == "not_minimal"
    with pytest.raises(csp_vs.InputError, match="S alone"):
        verify(S, certificate=tmp_path / "proof")


def test_steps(verify, tmp_path):
    spoilt = STEPS.replace("G1: <?", "G1: <oak")
    assert verify(spoilt) and "only the last step" in verify(spoilt).scope
    assert verify(STEPS, trace=True).scope == "S and G, and 3 numbered steps"
    fault = verify(spoilt, trace=True).faults[0]
    assert (fault.kind, fault.step, fault.line) == ("not_maximal", 1, 2)
    with pytest.raises(csp_vs.InputError, match="numbered steps"):
        verify(S + G, trace=True)
    with pytest.raises(csp_vs.InputError, match="--trace"):
        verify(STEPS, trace=True, certificate=tmp_path / "proof")


def test_the_steps_of_our_own_learner():
    random = Random(3)
    for _ in range(40):
        case = random_case(random)
        assert csp_vs.verify(case.problem(), trace=True), case


@pytest.mark.parametrize(
    ("key", "true", "false"),
    [
        ("G_size", "2", 3),
        ("S_size", 1, 0),
        ("status", "open", "converged"),
        ("rows", 3, 4),
        ("attributes", ["Wood", "Cut", "State"], ["Wood"]),
        ("collapsed_at", None, 3),
        ("missing_cells", 0, 1),
    ],
)
def test_extras_are_checked(key, true, false, verify):
    claim = {"S": [["oak", "?", "dry"]], "G": [{"Wood": "oak"}, {"State": "dry"}]}
    assert verify(json.dumps(claim | {key: true})).to_json()["verdict"] == "verified"
    (fault,) = verify(json.dumps(claim | {key: false})).faults
    assert (fault.kind, fault.key) == ("misstated", key)
    assert "not checked: 'author'" in verify(json.dumps(claim | {"author": "me"})).scope
    with pytest.raises(csp_vs.InputError, match="both G and G_factors"):
        verify(json.dumps(claim | {"G_factors": [claim["G"]]}))


HOSTILE = ["?", "S", "G", "G:", "S1", "∅", "0", "1", "-2.5", "all", "*", "none", "not x", "not"]
HOSTILE += ['a"b', "it's", "[x]", "(", "⟩", "<3", "|", "≥", "a=b", "x, y", "…", "a ∧ b", "and"]
HOSTILE += ["collapsed", "np.str_(a)", '"S": 1', "{", "a\\", "∨", "row 1", "S: x", "..."]


def hostile_table(random, width, height):
    names = random.sample(HOSTILE, width)
    pools = [HOSTILE, HOSTILE, ["0", "1", "-2.5", "7"]]
    domains = [random.sample(random.choice(pools), random.randint(2, 3)) for _ in names]
    rows = [[*map(random.choice, domains), random.choice(["yes", "no"])] for _ in range(height)]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([[*names, "Label"], *rows])
    return text.getvalue(), dict(zip(names, domains))


@pytest.mark.parametrize("language", ["value", "set", "interval", "tree", "dnf"])
def test_what_we_print_reads_back(language, cli, write):
    random, read_back = Random(language), 0
    for _ in range(25):
        width = random.choice([1, 2] if language == "dnf" else [1, 2, 3, 11])
        table, domains = hostile_table(random, width, random.randint(1, 3))
        words = [write(table), "--header", "--target", "Label", "--missing", "NA"]
        if language == "dnf":
            words += ["--terms", random.choice(["2", "min"])]
        elif language == "value" or (language == "set" and width < 4):
            words += ["--kind", language]
        else:
            words += ["--schema", write(schema(domains, language, random), "schema.toml")]
        traces = [[]] if language == "dnf" else [[], ["--trace"]]
        for form in [*traces, *([*trace, "--json"] for trace in traces)]:
            learned = cli("learn", *words, "--limit", 0, *form)
            assert learned.status == 0, learned.err
            trace = [word for word in form if word == "--trace"]
            result = cli("verify", *words, "--claim", write(learned.out, "claim.txt"), *trace)
            assert result.status == 0, (table, learned.out, result)
            read_back += "scope: S alone" not in result.out
    assert read_back == 25 * 2 * len(traces)


def schema(domains, kind, random):
    lines = []
    for name, values in domains.items():
        lines += [f"[attributes.{json.dumps(name)}]", f'kind = "{kind}"']
        if kind == "tree":
            node = random.choice([word for word in HOSTILE if word not in [*values, "?"]])
            parents = dict.fromkeys(values, "top") | dict.fromkeys([*values[:2]], node)
            pairs = (
                f"{json.dumps(a)} = {json.dumps(b)}" for a, b in (parents | {node: "top"}).items()
            )
            lines.append(f"parents = {{{', '.join(pairs)}}}")
        else:
            numeric = set(values) <= {"0", "1", "-2.5", "7"}
            lines.append(f"values = {json.dumps(sorted(values, key=float) if numeric else values)}")
    return "\n".join(lines)


@pytest.mark.parametrize("cut", [["--limit", 1], ["--limit", 1, "--max-literals", 1]])
@pytest.mark.parametrize("form", [[], ["--json"], ["--trace"]])
def test_output_cut_short_is_not_a_claim(cut, form, cli, write):
    learned = cli("learn", write(LOGS), *cut, *form).out
    result = cli("verify", write(LOGS), "--claim", write(learned, "claim.txt"))
    assert result.status == 2 and ("cut short" in result.err or "a part of G" in result.err)


@pytest.mark.parametrize("text", [S + G, '{"S": [{}], "G": [{}]}'])
def test_reading_a_claim_looks_at_the_clock(text, write):
    problem = csp_vs.read(write(LOGS))
    with pytest.raises(csp_vs.Undecided), csp_vs.budget(0):
        parse_claim(text, problem)
