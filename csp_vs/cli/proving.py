"""`verify`."""

from argparse import Namespace

import csp_vs
from csp_vs.cli.common import read_problem, show
from csp_vs.cli.status import OF_VERDICT, notice
from csp_vs.runtime.budget import budget


def verify(args: Namespace) -> int:
    with budget(args.timeout, args.jobs):
        names = ("trace", "max_literals", "certificate", "solver", "scheduler")
        options = {name: getattr(args, name) for name in names}
        verdict = csp_vs.verify(read_problem(args), args.claim, **options)
    show(args, verdict)
    if args.certificate is not None:
        notice(f"wrote {args.certificate}" if verdict else "no proof, so no certificate")
    return OF_VERDICT[verdict.verdict]
