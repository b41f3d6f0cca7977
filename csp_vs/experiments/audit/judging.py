"""Running the learner on one input, and naming each kind of fault in its answer."""

import re
from typing import NamedTuple

from csp_vs.api.verify import verify
from csp_vs.errors import InputError, Undecided
from csp_vs.experiments.audit.cases import Case
from csp_vs.experiments.audit.findings import Finding, title_of
from csp_vs.experiments.audit.learners import CommandLearner, FunctionLearner
from csp_vs.experiments.outcome import Outcome
from csp_vs.formats.claims import parse_claim, read_claim

_EXCEPTION = re.compile(r"\b[A-Z]\w*(?:Error|Exception)\b")


class Judgement(NamedTuple):
    #: One for each kind of fault in the answer, by its title. A right answer has none.
    findings: dict[str, Finding]
    outcome: Outcome
    G_size: int = 0


def judge(learner: CommandLearner | FunctionLearner, case: Case) -> Judgement:
    outcome = learner.ask(case)
    said = outcome.value
    output = said if isinstance(said, str) else "" if said is None else repr(said)

    def only(finding: Finding) -> Judgement:
        return Judgement({finding.title: finding}, outcome)

    if outcome.status == "timeout":
        detail = f"it hangs: no answer in {learner.limits.seconds:g} s"
        return only(Finding("hang", "it hangs", case, detail, output))
    if outcome.status != "ok":
        exception = _EXCEPTION.search(outcome.message)
        title = f"it crashes with {exception[0]}" if exception else "it crashes"
        return only(Finding("crash", title, case, f"{learner.crashes} {outcome.message}", output))
    problem = case.problem()
    try:
        claim = parse_claim(said, problem) if isinstance(said, str) else read_claim(said, problem)
        if claim.boundaries != "SG":
            raise InputError(f"it has {claim.boundaries} alone, and both S and G are needed")
        verdict = verify(problem, claim)
    except InputError as error:
        detail = f"its answer could not be read: {error}"
        return only(Finding("unreadable", "its answer is unreadable", case, detail, output))
    if verdict.verdict == "undecided":
        raise Undecided(verdict.reason)
    detail = "\n".join(fault.describe(verdict.problem) for fault in verdict.faults)
    findings = {
        title: Finding("wrong", title, case, detail, output, verdict.faults)
        for title in map(title_of, verdict.faults)
    }
    return Judgement(findings, outcome, claim.G_size)
