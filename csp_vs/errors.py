"""Every failure that a user can cause or meet."""


class CspVsError(Exception):
    """Base of this package's errors. The message is one line, written for the user."""


class InputError(CspVsError, ValueError):
    """A file, value or option is wrong."""


class TooLarge(InputError):
    """The job is past a stated limit."""


class Unsupported(InputError):
    """This language, solver or representation cannot do what was asked."""


class Collapsed(CspVsError):
    """No hypothesis fits the rows, so the question has no answer."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message or "the version space is collapsed: no hypothesis fits the rows (see `explain`)"
        )


class Undecided(CspVsError):
    """The time or room allowed ran out before the answer was known."""


class BadCertificate(Exception):
    """A certificate does not prove its claim. `check` turns this, and no other, into "refuted"."""
