import sys
from functools import partial

import faulty_learners
import pytest

import csp_vs

SCRIPT = [sys.executable, faulty_learners.__file__, "{}"]
#: The most rows that a minimal table needs to show each fault.
FAULTS = {
    "negative first": 2,
    "one constraint": 3,
    "not maximal": 3,
    "unnoticed collapse": 3,
    "removes while iterating": 3,
}


@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_found_and_shrunk(fault, cli):
    result = cli("audit", "--json", "--", *SCRIPT, fault)
    assert (result.status, result.json["verdict"], result.json["finding"]) == (
        1,
        "refuted",
        "wrong",
    )
    table = result.json["table"]
    assert len(table) <= FAULTS[fault] and len(table[0]) <= 4
    answer = faulty_learners.learn([r[:-1] for r in table], [r[-1] == "yes" for r in table], fault)
    assert csp_vs.verify(csp_vs.read(table), answer).verdict == "refuted"


@pytest.mark.parametrize("fault", ["crash", "hang"])
@pytest.mark.parametrize("as_command", [True, False])
def test_crashes_and_hangs_are_findings(fault, as_command):
    learner = [*SCRIPT, fault] if as_command else partial(faulty_learners.learn, fault=fault)
    result = csp_vs.audit(learner, timeout=1 if fault == "hang" else 30)
    assert (result.verdict, result.finding.kind, len(result.table)) == ("refuted", fault, 2)


def test_right_learners_pass(cli):
    def ours(rows, labels):
        return csp_vs.learn(csp_vs.read([[*row, label] for row, label in zip(rows, labels)]))

    assert csp_vs.audit(faulty_learners.learn, tables=300, timeout=30).verdict == "verified"
    assert csp_vs.audit(ours, timeout=30).verdict == "verified"
    command = [sys.executable, "-m", "csp_vs", "learn", "{}"]
    assert cli("audit", "--tables", 12, "--timeout", 30, "--", *command).status == 0


def test_S_alone_does_not_pass_an_audit():
    def without_G(rows, labels):
        return {"S": faulty_learners.learn(rows, labels)[0]}

    assert csp_vs.audit(without_G, timeout=30).finding.kind == "unreadable"


def test_no_shell_is_involved(cli, tmp_path):
    result = cli("audit", "--json", "--", "echo", "{}", f"; touch {tmp_path}/made")
    assert result.json["finding"] == "unreadable" and not list(tmp_path.iterdir())
    assert cli("audit", "--", "no-such-program", "{}").status == 2
