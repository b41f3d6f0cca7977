"""`verify`, `check` and `audit`."""

from argparse import Namespace

import csp_vs
from csp_vs.cli.common import read_problem, show
from csp_vs.cli.status import OF_VERDICT, notice
from csp_vs.runtime.budget import budget


def verify(args: Namespace) -> int:
    with budget(args.timeout, args.jobs):
        options = {
            name: getattr(args, name) for name in ("trace", "certificate", "solver", "scheduler")
        }
        verdict = csp_vs.verify(read_problem(args), args.claim, **options)
    show(args, verdict)
    if args.certificate is not None:
        notice(f"wrote {args.certificate}" if verdict else "no proof, so no certificate")
    return OF_VERDICT[verdict.verdict]


def check(args: Namespace) -> int:
    verdict = csp_vs.check(args.certificate, timeout=args.timeout, jobs=args.jobs)
    show(args, verdict)
    return OF_VERDICT[verdict.verdict]


def audit(args: Namespace) -> int:
    options = {"tables": args.tables, "seed": args.seed, "header": not args.no_header}
    with budget(jobs=args.jobs):
        timeout = args.timeout or 1e9
        result = csp_vs.audit(args.learner, timeout=timeout, labels=args.labels, **options)
    show(args, result)
    return OF_VERDICT[result.verdict]
