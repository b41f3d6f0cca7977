"""`export` and `draw`."""

import sys
from argparse import Namespace

from csp_vs.api import exports
from csp_vs.cli.arguments import refuse
from csp_vs.cli.common import read_problem, unused_name
from csp_vs.cli.status import DONE, notice
from csp_vs.runtime.budget import budget
from csp_vs.runtime.files import write_text


def export(args: Namespace) -> int:
    refuse(args, "--json", "to export: --to chooses the format, and `learn --json` gives JSON")
    if args.to not in ("sympy", "latex"):
        refuse(args, "--limit", f"to {args.to}, which lists no boundary")
    with budget(args.timeout, args.jobs):
        text = exports.export(read_problem(args), args.to, args.limit)
    if args.out:
        write_text(args.out, [text])
    else:
        sys.stdout.write(text)
    return DONE


def draw(args: Namespace) -> int:
    refuse(args, "--json", "to draw, which prints nothing")
    path = args.out or unused_name(args, ".svg")
    with budget(args.timeout, args.jobs):
        exports.draw(read_problem(args), path)
    notice(f"wrote {path}")
    return DONE
