"""How a task was timed, as its record holds it and as tables and plots say it."""

from collections.abc import Iterable

from csp_vs.experiments.bench.contestants import Contestant
from csp_vs.experiments.outcome import Record
from csp_vs.runtime.budget import cores
from csp_vs.text.messages import counted

IN_PROCESS, WHOLE_PROCESS, OWN_CLOCK = "in process", "whole process", "own clock"
UNSTEADY = "its answer changes from run to run"

_WORDS = {
    IN_PROCESS: "timed in process, without start-up, imports or compiling",
    WHOLE_PROCESS: "timed as a whole process",
    OWN_CLOCK: "timed by its own clock",
}


def conditions(contestant: Contestant) -> Record:
    """The part of a record that says how it was timed. Call it where the task runs."""
    if contestant.whole_process:
        method = WHOLE_PROCESS
    elif contestant.command:
        method = OWN_CLOCK if contestant.seconds else WHOLE_PROCESS
    else:
        method = IN_PROCESS
    return {
        "timing": method,
        "cores": min(contestant.cores or cores(), cores()),
        # We hold our own code to its cores, but can only take the suite's word for a program's.
        "cores_declared": bool(contestant.command and contestant.cores),
    }


def described(record: Record) -> str:
    most = counted(record["cores"], "core")
    where = most if record["cores"] == 1 else f"up to {most}"
    text = f"{_WORDS[record['timing']]}, on {where}"
    if record["cores_declared"]:
        text += " (as the suite declares)"
    if record["at_once"] is None:
        return f"{text}, on a cluster"
    return text if record["at_once"] == 1 else f"{text}, {record['at_once']} tasks at once"


def timing_notes(records: Iterable[Record]) -> list[str]:
    """A sentence for each way of timing, which names the contestants that were timed so."""
    names: dict[str, dict[str, None]] = {}
    for record in records:
        names.setdefault(described(record), {})[record["contestant"]] = None
    return [f"{', '.join(own)}: {text}." for text, own in names.items()]


def spread(record: Record) -> float | None:
    """How much slower the slowest repeat was than the best, as a share of the best."""
    times: list[float] = record.get("times", [])
    return max(times) / min(times) - 1 if len(times) > 1 and min(times) else None
