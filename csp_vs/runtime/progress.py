"""A progress bar with an estimate of the time left: on a terminal, and never in a pipe."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

_QUIET_SECONDS = 0.5


@contextmanager
def progress(doing: str, unit: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each amount of work done. Short jobs show and load nothing."""
    visible = bool(sys.stderr and sys.stderr.isatty())
    shown_from, done = time.monotonic() + _QUIET_SECONDS, 0
    bar: Any = None

    def advance(amount: int) -> None:
        nonlocal bar, done
        done += amount
        if bar is not None:
            bar.update(amount)
        elif visible and time.monotonic() >= shown_from:
            from tqdm import tqdm

            look = {"unit": f" {unit}", "unit_scale": (total or 1000) >= 1000, "leave": False}
            bar = cleanup.enter_context(tqdm(desc=doing, total=total, initial=done, **look))

    with ExitStack() as cleanup:
        yield advance
