"""`learn`."""

import sys
from argparse import Namespace

from csp_vs.api.report import Request, report
from csp_vs.cli.arguments import SCREENFUL
from csp_vs.cli.common import read_problem
from csp_vs.cli.status import DONE, UNDECIDED, notice
from csp_vs.errors import Undecided
from csp_vs.runtime.budget import budget


def learn(args: Namespace) -> int:
    limit = SCREENFUL if args.limit is None else args.limit
    request = Request(limit, args.trace, args.repair, args.max_literals, args.out)
    with budget(args.timeout, args.jobs):
        learned = report(read_problem(args), request)
        if args.out:
            notice(f"wrote {args.out}")
        pieces = learned.json() if args.json else learned.text()
        try:
            sys.stdout.writelines(pieces)
        except Undecided as stop:
            # The output has said so itself, and a second JSON object would spoil it.
            notice(f"undecided: {stop}")
            return UNDECIDED
    return DONE
