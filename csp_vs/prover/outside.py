"""A certificate's parts as standard DIMACS and DRAT, and handing them to another checker."""

import os
import re
import shutil
import subprocess
import tempfile
from collections import deque
from collections.abc import Generator, Iterable
from contextlib import suppress
from pathlib import Path

from csp_vs.checker.certificate import StoredPart
from csp_vs.errors import BadCertificate, InputError
from csp_vs.model.cnf import Cnf
from csp_vs.runtime.budget import check_time, cores
from csp_vs.runtime.files import Location, path_of
from csp_vs.runtime.threads import POLL_SECONDS
from csp_vs.runtime.worker import kill_group
from csp_vs.text.messages import mention, printable

#: What drat-trim and cake_lpr print. A status of 0 proves nothing: cake_lpr gives it for a failure.
_ACCEPTED = re.compile(rb"s VERIFIED( UNSAT)?")
_REJECTED = b"s NOT VERIFIED"
#: A verdict comes last, so no more than this much of the end of the output is read.
_OUTPUT_BYTES = 1 << 16


def find_checker(given: Location) -> str:
    """The full path of a program that is given by its path, or by a name on the PATH."""
    path = path_of(given)
    found = shutil.which(path.absolute()) or shutil.which(given)
    if found is None:
        raise InputError(f"the checker {printable(str(given))} is not a program that can be run")
    return os.path.abspath(found)


def write_part(folder: Path, stored: StoredPart) -> Cnf:
    """Write NAME.cnf and NAME.drat, and give the formula."""
    formula = stored.encoding.formula(stored.part)
    # A SAT literal that stands twice in a clause keeps cake_lpr from seeing a unit there.
    cnf = Cnf(formula.variables, [list(dict.fromkeys(clause)) for clause in formula.clauses])
    (folder / f"{stored.name}.cnf").write_bytes(cnf.dimacs().encode())
    (folder / f"{stored.name}.drat").write_bytes(stored.drat)
    return cnf


def checked_outside(checker: str, parts: Iterable[StoredPart]) -> Generator[StoredPart]:
    """The same parts, each once the checker has accepted it. It runs on all cores."""
    running: deque[_Run] = deque()

    def oldest() -> StoredPart:
        running[0].require_acceptance()
        return running.popleft().close()

    with tempfile.TemporaryDirectory(prefix="csp-vs-") as folder:
        try:
            for stored in parts:
                if len(running) >= cores():
                    yield oldest()
                running.append(_Run(checker, Path(folder), stored))
            while running:
                yield oldest()
        finally:
            for run in running:
                run.close()


class _Run:
    """The checker at work on one part."""

    def __init__(self, checker: str, folder: Path, stored: StoredPart) -> None:
        self._stored, self._checker = stored, printable(os.path.basename(checker))
        self._files = [folder / f"{stored.name}.{ending}" for ending in ("cnf", "drat", "out")]
        self._has_empty_clause = [] in write_part(folder, stored).clauses
        cnf, drat, output = self._files
        with open(output, "wb") as printed:
            try:
                # In a session of its own, a script can be stopped with all that it has started.
                self._process = subprocess.Popen(
                    [checker, cnf, drat],
                    stdin=subprocess.DEVNULL,
                    stdout=printed,
                    stderr=subprocess.STDOUT,
                    start_new_session=True,
                )
            except OSError as error:
                raise InputError(f"cannot run {self._checker}: {error.strerror}") from None

    def require_acceptance(self) -> None:
        status, lines = self._wait(), self._last_lines()
        if _REJECTED in lines:
            raise BadCertificate(f"{self._checker} rejects the proof of part {self._stored.name}")
        # drat-trim accepts a formula that holds the empty clause, and yet exits with 1.
        has_ended_well = status == 0 or (status == 1 and self._has_empty_clause)
        if not (has_ended_well and any(map(_ACCEPTED.fullmatch, lines))):
            said = mention(lines[-1].decode(errors="replace")) if lines else "nothing"
            raise InputError(
                f"{self._checker} gave no verdict on part {self._stored.name}: it ended with"
                f" status {status} and {said}. A checker must print `s VERIFIED` and exit with 0,"
                " or print `s NOT VERIFIED`"
            )

    def _wait(self) -> int:
        while True:
            check_time()
            with suppress(subprocess.TimeoutExpired):
                return self._process.wait(POLL_SECONDS)

    def _last_lines(self) -> list[bytes]:
        output = self._files[-1]
        with open(output, "rb") as printed:
            printed.seek(max(0, output.stat().st_size - _OUTPUT_BYTES))
            return [line.strip() for line in printed.read().splitlines() if line.strip()]

    def close(self) -> StoredPart:
        if self._process.returncode is None:
            kill_group(self._process)
            self._process.wait()
        for path in self._files:
            path.unlink(missing_ok=True)
        return self._stored
