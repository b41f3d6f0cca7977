"""`check`."""

from argparse import Namespace

import csp_vs
from csp_vs.cli.common import reading_options, show
from csp_vs.cli.status import OF_VERDICT, notice


def check(args: Namespace) -> int:
    names = ("data", "claim", "unpack", "checker", "timeout", "jobs")
    options = {name: getattr(args, name) for name in names} | reading_options(args)
    verdict = csp_vs.check(args.certificate, **options)
    show(args, verdict)
    if args.unpack is not None:
        notice(f"wrote {args.unpack}" if verdict else "not verified, so nothing was unpacked")
    return OF_VERDICT[verdict.verdict]
