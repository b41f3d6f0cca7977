"""`count`."""

from argparse import Namespace

from csp_vs.api.sizes import sizes
from csp_vs.cli.common import read_problem, show
from csp_vs.cli.status import DONE, UNDECIDED, notice
from csp_vs.runtime.budget import budget
from csp_vs.space.pac import pac_bound


def count(args: Namespace) -> int:
    # A bad ε or δ is refused before any counting.
    pac_bound(1, args.epsilon, args.delta)
    with budget(args.timeout, args.jobs):
        found = sizes(read_problem(args), args.of, args.by, args.epsilon, args.delta)
    for message in found.notices():
        notice(message)
    show(args, found)
    return UNDECIDED if found.is_undecided else DONE
