"""Tolerant spaces as users meet them: answers agree with brute force, and the rest is refused."""

import json
from random import Random

import pytest
from reference import KINDS, MISSING, same, tolerant_case

import csp_vs

NOISY = "a,b,c,class\nx,p,u,yes\nx,q,u,yes\ny,q,v,yes\ny,p,v,yes\nx,p,v,no\ny,q,u,no\nx,q,u,no\n"


@pytest.mark.parametrize("kinds", [*((kind,) for kind in KINDS), KINDS], ids="+".join)
def test_answers_agree_with_brute_force(kinds):
    random, labels = Random(5), set()
    for _ in range(40):
        case = tolerant_case(random, kinds, most_hypotheses=200)
        space = csp_vs.learn(case.problem())
        assert (space.status, space.count()) == (case.status, len(case.members)), case
        assert same(space.members(), case.jsons(case.members)), case
        for hypothesis in random.choices(case.hypotheses, k=5):
            assert (case.json(hypothesis) in space) == case.fits(hypothesis), case
        for row in random.choices(case.instances, k=4 if case.members else 0):
            row = [MISSING if random.random() < 0.2 else cell for cell in row]
            assert space.classify(row) == case.label(row), (case, row)
            labels.add(case.label(row))
    assert labels == {"positive", "negative", "unknown"}


def test_an_unknown_answer_shows_a_member_on_each_side(write):
    space, row = csp_vs.learn(csp_vs.read(write(NOISY), min_positives=1)), ["x", "p", "u"]
    (answer,) = space.predict([dict(zip("abc", row))], reasons=True)
    assert answer.accepted_by in space and answer.accepted_by.covers(row)
    assert answer.rejected_by in space and not answer.rejected_by.covers(row)


def test_shares_follow_the_rows(write):
    space = csp_vs.learn(csp_vs.read(write(NOISY), min_positives="50%"))
    assert "at least 2 positives" in repr(space) and {"a": "y", "c": "v"} in space
    space.add(["x", "p", "u"], True)
    assert "at least 3 positives" in repr(space) and space.status == "collapsed"
    assert space.retract(1).status == "converged"


def test_the_limit_cuts_both_boundaries_and_a_file_gets_all(cli, write, tmp_path):
    words, out = ["learn", write(NOISY), "--min-positives", 1], tmp_path / "all.json"
    cut = cli(*words, "--limit", 2, "--json", "--out", out).json
    assert (len(cut["S"]), cut["S_complete"], cut["G_complete"]) == (2, False, False)
    assert (cut["min_positives"], cut["max_negatives"]) == (1, 0)
    whole = json.loads(out.read_text("utf-8"))
    assert (len(whole["S"]), whole["S_complete"], whole["G_complete"]) == (3, True, True)
    assert cli(*words, "--limit", 2).out.count("… and more") == 2
    sizes = cli("count", *words[1:], "--of", "S", "--json").json
    assert sizes["S_size"] == "3" and "G_size" not in sizes


def test_exports_list_S(write):
    problem, names = csp_vs.read(write(NOISY), min_positives=1), {}
    exec(csp_vs.export(problem, "sympy"), names)
    assert set(names["S"]) == {member.to_sympy() for member in csp_vs.learn(problem).S}
    assert "# S has more" in csp_vs.export(problem, "sympy", limit=2)
    assert "$S$ has more" in csp_vs.export(problem, "latex", limit=2)


@pytest.mark.parametrize(
    "words",
    [
        "learn --trace",
        "learn --repair",
        "learn --terms 2",
        "explain",
        "ask",
        "ask --interactive",
        "sample",
        "draw",
        "compare",
        "export --to hypergraph",
        "export --to dot",
        "predict DATA --votes",
        "predict DATA --errors 1",
    ],
)
def test_commands_with_no_meaning_are_refused(words, cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command, *rest = (write(NOISY) if word == "DATA" else word for word in words.split())
    outcome = cli(command, write(NOISY), *rest, "--min-positives", 1)
    assert outcome.status != 0 and not outcome.out
    assert "not supported" in outcome.err and "--min-positives" in outcome.err


def test_spaces_are_not_combined_as_if_they_were_plain(write):
    path = write(NOISY)
    plain, tolerant = (csp_vs.learn(csp_vs.read(path, min_positives=p)) for p in (None, 1))
    for first, second in [(plain, tolerant), (tolerant, plain)]:
        for job in (first.intersection, first.issubset):
            with pytest.raises(csp_vs.Unsupported, match="--min-positives"):
                job(second)
    no_positives = csp_vs.read(path, max_negatives=1).select([4, 5, 6])
    with pytest.raises(csp_vs.Unsupported, match="no positive row"):
        csp_vs.learn(no_positives).count()


def test_thresholds_that_equal_the_defaults_change_nothing(cli, write):
    path = write(NOISY)
    for words in (["learn"], ["learn", "--repair"], ["explain"], ["count"]):
        assert cli(*words, path, "--min-positives", 4, "--max-negatives", 0) == cli(*words, path)


def test_a_collapse_says_what_to_try(cli, write):
    text = cli("learn", write("a,b,class\nx,p,yes\nx,q,yes\nx,r,no\n")).out
    for part in ("--min-positives", "--max-negatives", "csp-vs rules", "1 negative, with ⟨a=x⟩"):
        assert part in text


def test_arguments_of_the_wrong_type_are_refused(write):
    space = csp_vs.learn(csp_vs.read(write("a,class\nx,yes\ny,no\n")))
    for call in (
        lambda: csp_vs.pac_bound("9", 0.1, 0.1),
        lambda: csp_vs.pac_bound(0, 0.1, 0.1),
        lambda: csp_vs.pac_bound(9, None, 0.1),
        lambda: space.sample(seed=[1]),
        lambda: space.predict([["x"]], errors="1"),
        lambda: space.predict([["x"]], errors=0.5),
    ):
        with pytest.raises(csp_vs.InputError):
            call()
