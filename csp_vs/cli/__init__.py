"""The `csp-vs` command: arguments in, text out, and no logic of its own.

Nothing is imported here until Ctrl-C can be caught, so that an early one shows no traceback.
"""

#: `status.INTERRUPTED`, which may be the very module that was being imported.
_INTERRUPTED = 130


def main(argv: list[str] | None = None) -> int:
    from csp_vs.cli import dispatch

    return dispatch.main(argv)


def run() -> int:
    """The entry point of the process."""
    try:
        from csp_vs.cli import dispatch

        return dispatch.run()
    except KeyboardInterrupt:
        return _INTERRUPTED
