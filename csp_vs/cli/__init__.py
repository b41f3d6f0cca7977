"""The `csp-vs` command: arguments in, text out, and no logic of its own."""

import gc
import io
import json
import logging
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from csp_vs.cli.arguments import parse
from csp_vs.cli.status import BAD_INPUT, INTERRUPTED, UNDECIDED, notice, release_remarks
from csp_vs.model.errors import CspVsError, Undecided


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logging.basicConfig(format="csp-vs: %(message)s")
    # Being told to end runs the same clean-up as Ctrl-C, so that no worker or draft is left.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    as_json = False
    try:
        args = parse(sys.argv[1:] if argv is None else argv)
        as_json = args.json
        status: int = getattr(import_module(f"csp_vs.cli.{args.module}"), args.command)(args)
        sys.stdout.flush()
    except Undecided as stop:
        notice(f"undecided: {stop}")
        if as_json:
            print(json.dumps({"verdict": "undecided", "reason": str(stop)}))
        return UNDECIDED
    except CspVsError as error:
        release_remarks(show=False)
        notice(f"error: {error}")
        return BAD_INPUT
    except MemoryError:
        notice("undecided: the memory ran out")
        return UNDECIDED
    except KeyboardInterrupt:
        notice("interrupted: any output is incomplete")
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    finally:
        release_remarks(show=True)
        signal.signal(signal.SIGTERM, previous)
    return status


def run() -> int:
    """`main`, with settings that suit a process of our own."""
    # Nothing here multiplies matrices, and idle BLAS threads take cores from the kernels.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Searching numba's modules for garbage, while loading and at exit, takes a fifth of a second.
    gc.set_threshold(500_000)
    status = main()
    gc.freeze()
    return status
