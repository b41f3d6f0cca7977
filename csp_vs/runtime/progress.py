"""A progress bar with an estimate of the time left: on a terminal, and never in a pipe."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 0.5


@contextmanager
def progress(doing: str, unit: str, total: int | None = None) -> Iterator[Callable[[int], object]]:
    """Gives a function to call with each amount of work done."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda amount: None
        return
    from tqdm import tqdm

    shape = {"unit": f" {unit}", "unit_scale": (total or 1000) >= 1000, "leave": False}
    with tqdm(desc=doing, total=total, delay=_QUIET_SECONDS, **shape) as bar:
        yield bar.update
