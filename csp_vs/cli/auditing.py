"""`audit`."""

from argparse import Namespace

import csp_vs
from csp_vs.cli.common import show
from csp_vs.cli.status import OF_VERDICT
from csp_vs.runtime.budget import budget


def audit(args: Namespace) -> int:
    names = ("tables", "seed", "labels", "format", "file_name", "columns")
    options = {name: getattr(args, name) for name in names}
    with budget(jobs=args.jobs):
        timeout = args.timeout or 1e9
        result = csp_vs.audit(args.learner, timeout=timeout, header=not args.no_header, **options)
    show(args, result)
    return OF_VERDICT[result.verdict]
