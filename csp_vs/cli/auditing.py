"""`audit`."""

from argparse import Namespace

import csp_vs
from csp_vs.cli.common import show
from csp_vs.cli.status import OF_VERDICT
from csp_vs.runtime.budget import budget


def audit(args: Namespace) -> int:
    options = {"tables": args.tables, "seed": args.seed, "header": not args.no_header}
    with budget(jobs=args.jobs):
        timeout = args.timeout or 1e9
        result = csp_vs.audit(args.learner, timeout=timeout, labels=args.labels, **options)
    show(args, result)
    return OF_VERDICT[result.verdict]
