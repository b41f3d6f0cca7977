"""Telling whether a run's time includes imports or compiling."""

import sys
import time

from csp_vs.runtime.kernel import Kernel

#: A run this long counts even if it had to import and compile, which is then a small part of it.
_WARM_UP_BELOW_SECONDS = 15


class Warmth:
    """Make one just before the run, and ask it just after."""

    def __init__(self) -> None:
        self._loaded, self._started = _loaded(), time.monotonic()

    def run_counts(self) -> bool:
        is_long = time.monotonic() - self._started > _WARM_UP_BELOW_SECONDS
        return is_long or _loaded() == self._loaded


def _loaded() -> tuple[int, int]:
    return len(sys.modules), Kernel.loaded
