"""Running an outside program in each of its modes, and reading its answer and its time."""

import json
import math
import re
import sys
from decimal import Decimal
from pathlib import Path

from csp_vs.errors import InputError
from csp_vs.experiments.bench import timing
from csp_vs.experiments.bench.contestants import Contestant, filled, mentions
from csp_vs.experiments.bench.exchange import Exchange
from csp_vs.experiments.bench.jobs import REPEAT_BELOW_SECONDS
from csp_vs.experiments.harness import run_program
from csp_vs.experiments.outcome import Limits, Outcome, Record
from csp_vs.text.messages import digits, mention

#: A mode is given up once it is this much slower than the best so far, which is more than noise.
_SLOWER_SECONDS = 1
#: In these jobs, what a program writes to `{out}` is G.
_JOBS_ABOUT_G = ("G", "count_G", "verify")


class Program:
    """A contestant's command, on the problem in `file`. Its other files go beside that one."""

    def __init__(self, contestant: Contestant, job: str, file: str, options: Record) -> None:
        self._contestant, self._job, self._options = contestant, job, options
        self._file, self._out = Path(file), Path(file).with_name("out.dat")
        self._exchanges = {given: Exchange(file, options, given) for given in (False, True)}

    def best_run(self, repeats: int, limits: Limits) -> Record:
        """The fastest run, with the `times` of its mode and a note of all `runs`."""
        runs: list[Record] = []
        to_beat = limits
        for mode, command in self._contestant.commands().items():
            exchange = self._exchanges[mentions(command, "hypergraph")]
            values = self._values(command, exchange)
            for repeat in range(repeats):
                self._out.unlink(missing_ok=True)
                # A repeat is never cut short for being slow, which would hide the spread.
                words = [filled(word, values) for word in command]
                outcome = run_program(words, limits if repeat else to_beat)
                result = self._read(outcome, command, exchange)
                runs.append({**result, "peak_bytes": outcome.peak_bytes, "mode": mode})
                if result["status"] != "ok":
                    break
                enough = min(to_beat.seconds, outcome.seconds + _SLOWER_SECONDS)
                to_beat = to_beat._replace(seconds=enough)
                if outcome.seconds > REPEAT_BELOW_SECONDS:
                    break
        notes = [{key: run.get(key) for key in ("mode", "status", "seconds")} for run in runs]
        return _best(runs) | {"runs": notes}

    def _values(self, command: list[str], exchange: Exchange) -> dict[str, str]:
        """What each placeholder stands for. A conversion is made when it is first needed."""
        values = {"python": sys.executable, "file": str(self._file), "out": str(self._out)}
        values["options"] = json.dumps(self._options, default=str)
        conversions = {
            "hypergraph": ("edges.dat", exchange.hypergraph),
            "dimacs": ("formula.cnf", exchange.dimacs),
        }
        for placeholder, (name, convert) in conversions.items():
            path = self._file.with_name(name)
            if mentions(command, placeholder) and not path.exists():
                path.write_bytes(convert().encode())
            values[placeholder] = str(path)
        return values

    def _read(self, outcome: Outcome, command: list[str], exchange: Exchange) -> Record:
        if outcome.status != "ok":
            return outcome.failure()
        result = {"status": "ok", **self._answer(outcome.value, exchange)}
        if result["status"] != "ok":
            return result
        sees_more = mentions(command, "file") or mentions(command, "dimacs")
        if self._job == "count" and mentions(command, "hypergraph") and not sees_more:
            result |= _with_free_vertices(result["answer"], exchange.free_vertices)
        return result | {"wall": outcome.seconds} | self._time(outcome)

    def _answer(self, printed: str, exchange: Exchange) -> Record:
        if self._out.exists():
            is_dnf = self._options.get("terms") is not None
            if self._contestant.sets and self._job in _JOBS_ABOUT_G and not is_dnf:
                return exchange.judge(self._out) | {"checked": True}
            with open(self._out, "rb") as written:
                return {"answer": str(sum(1 for _ in written))}
        if not self._contestant.answer:
            return {"answer": None}
        found = re.search(self._contestant.answer, printed, re.MULTILINE)
        if found is None or found[1] is None:
            return {"status": "crash", "message": "it printed no answer"}
        return {"answer": found[1]}

    def _time(self, outcome: Outcome) -> Record:
        pattern = "" if self._contestant.whole_process else self._contestant.seconds
        found = re.search(pattern, outcome.value, re.MULTILINE) if pattern else None
        if found is None:
            return {"seconds": outcome.seconds, "timing": timing.WHOLE_PROCESS}
        try:
            seconds = float(found[1])
        except (ValueError, TypeError):
            seconds = math.nan
        if not 0 <= seconds < math.inf:
            raise InputError(f"it printed {mention(found[1])} as its time in seconds")
        return {"seconds": seconds, "timing": timing.OWN_CLOCK}


def _with_free_vertices(answer: str | None, free: int) -> Record:
    if not free or answer is None or not answer.isdecimal():
        return {}
    # Decimal has no limit on the digits that it reads, as int has.
    return {"answer": digits(int(Decimal(answer)) << free), "free_vertices": free}


def _best(runs: list[Record]) -> Record:
    """One wrong run makes the task wrong, whichever mode it was in."""
    finished = [run for run in runs if run["status"] == "ok"]
    if wrong := [run for run in runs if run["status"] == "wrong"]:
        return wrong[0]
    if not finished:
        return runs[0]
    if len({run["answer"] for run in finished}) > 1:
        return {"status": "wrong", "message": timing.UNSTEADY}
    best = min(finished, key=lambda run: run["seconds"])
    return best | {"times": [run["seconds"] for run in finished if run["mode"] == best["mode"]]}
