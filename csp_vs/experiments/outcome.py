"""The limits that a run is given, and the ways in which it can end."""

import math
from threading import Event
from typing import Any, Literal, NamedTuple

from csp_vs.errors import TooLarge, Undecided, Unsupported
from csp_vs.runtime.budget import seconds_left

#: "memory" is a lack of it. "out of room" is a stated limit of the code that ran.
Status = Literal["ok", "timeout", "memory", "crash", "out of room", "unsupported"]
#: A result as it is stored or printed in JSON.
Record = dict[str, Any]

#: Time allowed, on top of a limit that our own code keeps, for starting Python and compiling.
START_SECONDS = 20
#: In `compare`, whatever blows up is stopped well before it troubles an ordinary laptop.
COMPARE_BYTES = 4_000_000_000


class Limits(NamedTuple):
    seconds: float = math.inf
    #: The resident memory of the process and of all that it starts.
    memory_bytes: float = math.inf
    #: Another thread sets this to end the run early, as if its time were up.
    cancel: Event | None = None


class Outcome(NamedTuple):
    status: Status
    #: What the function returned, or the text that the program printed.
    value: Any = None
    message: str = ""
    seconds: float = 0
    peak_bytes: int = 0
    #: The start of what a program wrote to standard error.
    errors: str = ""

    def failure(self) -> Record:
        """The record of a run that gave no answer."""
        if self.message:
            return {"status": self.status, "message": self.message}
        return {"status": self.status}


def status_of(error: BaseException) -> Status:
    """Call this inside the budget that the failed work had, whose clock tells a timeout."""
    if isinstance(error, MemoryError):
        return "memory"
    if isinstance(error, Undecided | TooLarge):
        return "timeout" if seconds_left() <= 0 else "out of room"
    return "unsupported" if isinstance(error, Unsupported) else "crash"
