"""Run one command, and turn whatever stops it into one line and an exit status."""

import gc
import io
import json
import logging
import os
import signal
import sys
import traceback
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module

from csp_vs.cli import status
from csp_vs.cli.arguments import parse
from csp_vs.cli.status import discard_output, notice, release_remarks, until_pipe_closes
from csp_vs.errors import CspVsError, InputError, Undecided
from csp_vs.runtime.threads import has_work_aside

#: These give no verdict, so a reader that has seen enough, such as `head`, is no failure.
_LISTINGS = ("learn", "export", "predict", "sample", "rules")


def main(argv: Sequence[str] | None = None) -> int:
    if sys.stdout is None:
        sys.stdout = io.StringIO()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format="csp-vs: %(message)s")
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
    except InputError as error:
        notice(f"error: {error}")
        return status.BAD_INPUT
    try:
        with _ending_as_on_ctrl_c():
            outcome = _perform(args)
            with until_pipe_closes():
                sys.stdout.flush()
            return outcome
    except BaseException as error:
        return _report(error, args)
    finally:
        release_remarks(show=True)


def _perform(args: Namespace) -> int:
    command = getattr(import_module(f"csp_vs.cli.{args.module}"), args.command)
    try:
        return int(command(args))
    except (Undecided, MemoryError) as stop:
        reason = str(stop) if isinstance(stop, Undecided) else "the memory ran out"
        notice(f"undecided: {reason}")
        if args.json:
            with until_pipe_closes():
                print(json.dumps({"verdict": "undecided", "reason": reason}))
        return status.UNDECIDED


def _report(error: BaseException, args: Namespace) -> int:
    """Say what stopped the command. Python's own status for an error would read as "refuted"."""
    if isinstance(error, BrokenPipeError):
        discard_output(sys.stdout)
        return status.DONE if args.command in _LISTINGS else status.PIPE_CLOSED
    try:
        sys.stdout.flush()
    except OSError:
        discard_output(sys.stdout)
    if isinstance(error, KeyboardInterrupt):
        notice("interrupted: any output is incomplete")
        return status.INTERRUPTED
    release_remarks(show=False)
    if isinstance(error, CspVsError):
        notice(f"error: {error}")
        return status.BAD_INPUT
    if isinstance(error, OSError) and error.strerror:
        notice(f"error: cannot use {error.filename or 'the output'}: {error.strerror}")
        return status.BAD_INPUT
    place = traceback.extract_tb(error.__traceback__)[-1]
    notice(f"failed: {error!r} at {place.filename}, line {place.lineno}. This is not a verdict")
    return status.FAILED


@contextmanager
def _ending_as_on_ctrl_c() -> Iterator[None]:
    """Being told to end runs the same clean-up, so that no worker or draft is left."""
    endings = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    # A signal that is ignored, as under nohup, stays so.
    caught = [number for number in endings if signal.getsignal(number) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def run() -> int:
    """`main`, with settings that suit a process of our own."""
    # Nothing here multiplies matrices, and idle BLAS threads take cores from the kernels.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching numba's modules for garbage, while loading and at exit, takes a fifth of a second.
    gc.set_threshold(500_000)
    outcome = main()
    gc.freeze()
    if outcome in (status.UNDECIDED, status.INTERRUPTED) or has_work_aside():
        # A compilation may have been left running, and an orderly exit would wait for it.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(outcome)
    return outcome
