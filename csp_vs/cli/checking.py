"""`check`."""

from argparse import Namespace

import csp_vs
from csp_vs.cli.common import show
from csp_vs.cli.status import OF_VERDICT


def check(args: Namespace) -> int:
    verdict = csp_vs.check(args.certificate, timeout=args.timeout, jobs=args.jobs)
    show(args, verdict)
    return OF_VERDICT[verdict.verdict]
