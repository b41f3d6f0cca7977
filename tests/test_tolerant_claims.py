"""Claims about tolerant spaces as text, and as `learn` prints them."""

from random import Random

import pytest
from reference import tolerant_case

import csp_vs
from csp_vs.cli import main
from csp_vs.errors import InputError

TABLE = "wood,size,sold\noak,long,yes\noak,short,yes\nelm,short,yes\nelm,long,no\n"
S = ["<oak, long>", "<oak, short>", "<elm, short>"]
G = ["<oak, ?>", "<?, short>"]


@pytest.fixture
def verdict_on(write):
    problem = csp_vs.read(write(TABLE), min_positives=1)
    return lambda text: csp_vs.verify(problem, write(text, "claim.txt"))


@pytest.mark.parametrize(
    "text",
    [
        f"S: {', '.join(S)}\nG: {', '.join(G)}",
        "\n".join([*(f"S: {member}" for member in S), *(f"G: {member}" for member in G)]),
        "S:\noak long\noak short\nelm short\nG:\noak ?\n? short",
        f"[{', '.join(S)}]\n[{', '.join(G)}]",
        f"S: {', '.join(S)}",
    ],
)
def test_S_has_many_members(verdict_on, text):
    verdict = verdict_on(text)
    assert verdict and verdict.S_size == 3


def test_a_fault_in_S_has_its_line(verdict_on):
    (fault,) = verdict_on("\n".join(["S:", *S, "<elm, long>", "G:", *G])).faults
    assert (fault.kind, fault.boundary, fault.line) == ("inconsistent", "S", 5)


def test_stated_thresholds_must_be_true(verdict_on):
    lists = f"S: {', '.join(S)}\nG: {', '.join(G)}"
    assert verdict_on(f"thresholds: at least 1 positive, at most 0 negatives\n{lists}")
    (fault,) = verdict_on(f"thresholds: at least 1 positive, at most 2 negatives\n{lists}").faults
    assert fault.key == "max_negatives"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"S1: {S[0]}\nS2: {S[1]}\nG1: {G[0]}\nG2: {G[1]}", "members or steps"),
        (f"S: wood=oak, size=short\nG: {G[0]}", "one member or several"),
        (f"S:\n{S[0]}\n… and more\nG: {G[0]}", "cut short"),
    ],
)
def test_an_ambiguous_or_partial_S_is_an_error(verdict_on, text, cause):
    with pytest.raises(InputError, match=cause):
        verdict_on(text)


@pytest.mark.parametrize("form", [[], ["--json"]], ids=["text", "json"])
def test_what_learn_prints_is_verified(form, write, capsys):
    random, statuses = Random(5), set()
    for _ in range(40):
        case = tolerant_case(random, ("value", "set"))
        lines = [[*(column.name for column in case.columns), "class"]]
        lines += [[*row, "yes" if x else "no"] for row, x in zip(case.rows, case.labels)]
        table = write("".join(",".join(line) + "\n" for line in lines))
        least, most = case.thresholds
        options = [f"--min-positives={least}", f"--max-negatives={most}", "--positive=yes"]
        main(["learn", str(table), *options, "--header", "--limit=0", *form])
        claim = write(capsys.readouterr().out, "claim.txt")
        assert main(["verify", str(table), *options, "--header", f"--claim={claim}"]) == 0
        statuses.add("it is collapsed" in capsys.readouterr().out)
    assert statuses == {True, False}
