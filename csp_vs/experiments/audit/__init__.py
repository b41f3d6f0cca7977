"""Testing another learner on seeded inputs, with one shrunk input for each kind of fault."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from random import Random

from csp_vs.errors import InputError
from csp_vs.experiments.audit import drawing, usage
from csp_vs.experiments.audit.cases import Case, Edges, Examples
from csp_vs.experiments.audit.findings import Audit, Finding
from csp_vs.experiments.audit.judging import Judgement, judge
from csp_vs.experiments.audit.learners import CommandLearner, FunctionLearner, Learner
from csp_vs.experiments.audit.shrinking import shrunk
from csp_vs.experiments.outcome import Limits
from csp_vs.runtime import limits
from csp_vs.runtime.progress import progress
from csp_vs.text.messages import counted, mention

_LABELS = ("yes", "no")
#: Each costs the whole time limit, so the audit ends at this many.
_MOST_TIMEOUTS = 3


def audit(
    learner: Sequence[str] | Learner,
    *,
    tables: int = 100,
    seed: int = 0,
    timeout: float = 5,
    header: bool = True,
    labels: Sequence[str] = _LABELS,
    format: str = "table",
    file_name: str | None = None,
    columns: int | None = None,
) -> Audit:
    """Audit a command, in which `{}` stands for a file, or a function of (rows, labels).

    With the format "hypergraph" the file has one edge a line, and a function takes the edges.
    `timeout` is the time allowed for one input.
    """
    _require_usable(tables, header, labels, format, columns)

    def draw(random: Random, size: drawing.Size) -> Case:
        if format == "hypergraph":
            return drawing.random_edges(random, size, columns)
        table = drawing.random_table(random, size, columns)
        return replace(table, words=tuple(labels), has_header=header)

    audited: CommandLearner | FunctionLearner
    if not callable(learner):
        audited = CommandLearner(learner, Limits(timeout), file_name)
    elif file_name is None:
        audited = FunctionLearner(learner, Limits(timeout))
    else:
        raise InputError("file_name is for a command: a function is given the rows themselves")
    with closing(audited):
        ask = partial(judge, audited)
        if isinstance(audited, CommandLearner):
            usage.require_input_read(audited, partial(draw, Random(seed), "small"))
        sizes = (drawing.size_of(number, tables) for number in range(1, tables + 1))
        random = Random(seed)
        result = _tried(ask, ((size, draw(random, size)) for size in sizes), tables)
        findings = _shrunk_each(result.findings, ask, keeps_columns=columns is not None)
    noun = Edges.noun if format == "hypergraph" else Examples.noun
    return replace(result, findings=findings, noun=noun)


def _require_usable(
    tables: int, header: bool, labels: Sequence[str], format: str, columns: int | None
) -> None:
    if tables < 1 or len(labels) != 2 or labels[0] == labels[1]:
        raise InputError("an audit needs at least one table, and two different labels")
    if format not in ("table", "hypergraph"):
        raise InputError(f"unknown format {mention(format)}: choose from table, hypergraph")
    if format == "hypergraph" and (not header or tuple(labels) != _LABELS):
        raise InputError("--no-header and --labels do not apply to --format hypergraph")
    if columns is not None:
        if type(columns) is not int or columns < 1:
            raise InputError(f"columns must be a number from 1, not {mention(columns)}")
        limits.require_at_most(columns, limits.ATTRIBUTES, "columns")


def _tried(
    ask: Callable[[Case], Judgement], cases: Iterator[tuple[drawing.Size, Case]], count: int
) -> Audit:
    """The result, with the first input that showed each kind of fault."""
    first: dict[str, Finding] = {}
    seen: Counter[str] = Counter()
    tried = passed = largest = timeouts = 0
    reasons = []
    with progress("auditing", "tables", count) as advance:
        for size, case in cases:
            findings, outcome, G_size = ask(case)
            tried += 1
            timeouts += outcome.status == "timeout"
            if outcome.status == "timeout" and size != "small":
                # A right learner may be slow, so only a small input can show a hang.
                reasons = [
                    "it ran out of time on larger inputs: raise --timeout, or lower --columns"
                ]
            elif findings:
                first = findings | first
                seen.update(list(findings))
            else:
                passed, largest = passed + 1, max(largest, G_size)
            advance(1)
            if timeouts == _MOST_TIMEOUTS and tried < count:
                reasons.append(f"the audit stopped after {counted(timeouts, 'timeout')}")
                break
    found = [first[title]._replace(tables=times) for title, times in seen.items()]
    return Audit(tried, passed, found, largest, "; ".join(reasons))


def _shrunk_each(
    findings: Sequence[Finding], ask: Callable[[Case], Judgement], keeps_columns: bool
) -> tuple[Finding, ...]:
    judged: dict[str, Judgement] = {}

    def retry(title: str, case: Case) -> Finding | None:
        key = repr(case)
        if key not in judged:
            judged[key] = ask(case)
        return judged[key].findings.get(title)

    smallest = []
    with progress("shrinking", "findings", len(findings)) as advance:
        for finding in findings:
            small = shrunk(finding, partial(retry, finding.title), keeps_columns)
            smallest.append(small._replace(tables=finding.tables))
            advance(1)
    return tuple(smallest)
