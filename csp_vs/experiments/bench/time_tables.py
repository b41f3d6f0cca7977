"""The tables of a timed group, each with the notes that it cannot be read fairly without."""

from collections.abc import Iterator
from statistics import geometric_mean

from csp_vs.experiments.bench.section import TextTable
from csp_vs.experiments.bench.standings import Standings
from csp_vs.experiments.bench.timing import spread, timing_notes
from csp_vs.experiments.outcome import Record
from csp_vs.experiments.units import duration, megabytes

#: Of a longer answer only the length is shown, so that the table fits a terminal.
_MOST_DIGITS = 12
_COUNT_ONLY, _NO_ANSWER = "count only", "no answer"
_MARKS = {_COUNT_ONLY: "*", _NO_ANSWER: "?"}
_MEANINGS = {
    _COUNT_ONLY: "* Count only: it gave no sets to compare.",
    _NO_ANSWER: "? It gave no answer to compare.",
}


def compared(record: Record) -> str | None:
    """What the cross-check had to go on, if the task ended with a time."""
    if "seconds" not in record:
        return None
    if record.get("digest"):
        return "sets"
    return _NO_ANSWER if record["answer"] is None else _COUNT_ONLY


def times_table(standings: Standings) -> TextTable:
    rows = [["problem", "answer", *standings.contestants]]
    for problem in standings.problems:
        answer = standings.answers[problem] or ""
        if len(answer) > _MOST_DIGITS:
            answer = f"{len(answer)} digits"
        cells = (_cell(standings, problem, name) for name in standings.contestants)
        rows.append([problem, answer, *cells])
    records = list(standings.records.values())
    notes = timing_notes(records)
    if any(spread(record) is not None for record in records):
        notes.append("A time is the best of its runs, and +x% is how much slower the slowest was.")
    if any("×)" in cell for row in rows[1:] for cell in row[2:]):
        notes.append(f"In brackets is the speed-up over {' or '.join(standings.baseline)}.")
    kinds = set(map(compared, records))
    notes += [meaning for kind, meaning in _MEANINGS.items() if kind in kinds]
    if len(standings.contestants) > 1:
        notes += _unconfirmed(standings)
    return TextTable(rows, [*notes, *_adjustments(records), *_faults(records)])


def _cell(standings: Standings, problem: str, name: str) -> str:
    record, time = standings.records[problem, name], standings.seconds(problem, name)
    if time is None:
        return str(record["status"])
    words = [duration(time) + _MARKS.get(compared(record) or "", "")]
    if (slower := spread(record)) is not None:
        words.append(f"+{slower:.0%}")
    if (ratio := standings.ratio(problem, name)) and name not in standings.baseline:
        words.append(f"({_times(ratio)})")
    if mode := record.get("mode"):
        words.append(f"[{mode}]")
    if any(run["mode"] == mode and run["status"] != "ok" for run in record.get("runs", [])):
        words.append("(a repeat failed)")
    return " ".join(words)


def _unconfirmed(standings: Standings) -> Iterator[str]:
    problems: dict[str, list[str]] = {}
    for problem, name in standings.unconfirmed.items():
        problems.setdefault(name, []).append(problem)
    for name, own in problems.items():
        yield f"Only {name} gave an answer, so nothing confirms it, on: {', '.join(own)}."


def _adjustments(records: list[Record]) -> Iterator[str]:
    free = {r["problem"]: r["free_vertices"] for r in records if "free_vertices" in r}
    for problem, count in free.items():
        yield (
            f"{problem}: a count made from its hypergraph is multiplied by 2^{count},"
            " for the vertices that are in no edge."
        )


def _faults(records: list[Record]) -> Iterator[str]:
    """The first reason that each contestant has for being wrong."""
    reasons: dict[str, str] = {}
    for record in records:
        if record["status"] == "wrong" and "message" in record:
            reason = f"is wrong on {record['problem']}: {record['message']}."
            reasons.setdefault(record["contestant"], reason)
    return (f"{name} {reason}" for name, reason in reasons.items())


def ranking_table(standings: Standings) -> TextTable:
    versus = f"speed-up over {' or '.join(standings.baseline) or 'nobody'}"
    header = ["contestant", "solved", "PAR-2", versus, "least", "peak memory"]
    rows = [[*header, "runs", "spread", "compared"]]
    unranked = [name for name in standings.contestants if name not in standings.ranked]
    rows += [_rank(standings, name) for name in [*standings.ranked, *unranked]]
    meanings = [
        "PAR-2 is the mean time, with twice the limit for each problem not solved.",
        "A speed-up is a geometric mean, in which a baseline's timeout counts as the limit.",
        "The spread is the most that a problem's slowest run exceeded its best.",
    ]
    return TextTable(rows, [*timing_notes(standings.raw), *meanings])


def _rank(standings: Standings, name: str) -> list[str]:
    problems = standings.problems
    records = [standings.records[problem, name] for problem in problems]
    ratios = [ratio for problem in problems if (ratio := standings.ratio(problem, name))]
    runs = [len(record["times"]) for record in records if "times" in record]
    spreads = [slower for record in records if (slower := spread(record)) is not None]
    is_ranked = name in standings.ranked
    return [
        name,
        f"{standings.count(name, 'ok')} of {len(problems)}",
        duration(standings.par2(name)) if is_ranked else "not ranked: answers differ",
        *(_times(summary(ratios)) if ratios else "" for summary in (geometric_mean, min)),
        megabytes(max(record.get("peak_bytes", 0) for record in records)),
        " to ".join(map(str, sorted({min(runs), max(runs)}))) if runs else "",
        f"+{max(spreads):.0%}" if spreads else "",
        ", ".join(dict.fromkeys(filter(None, map(compared, records)))),
    ]


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"
