"""`export` and `draw`."""

import sys
from argparse import Namespace

from csp_vs.api import drawing, exporting
from csp_vs.cli import models
from csp_vs.cli.arguments import refuse
from csp_vs.cli.common import open_data, read_problem, require_suffix, unused_name
from csp_vs.cli.status import DONE, notice
from csp_vs.formats.models.loading import is_json
from csp_vs.runtime.budget import budget
from csp_vs.runtime.files import staged, write_text

_SUFFIXES = {"dimacs": ".cnf", "hypergraph": ".dat", "sympy": ".py", "latex": ".tex"}


def export(args: Namespace) -> int:
    refuse(args, "--json", "to export: --to chooses the format, and `learn --json` gives JSON")
    if args.to not in ("sympy", "latex"):
        refuse(args, "--limit", f"to {args.to}, which lists no boundary")
    require_suffix(args.out, _SUFFIXES.get(args.to, f".{args.to}"), args.to)
    with budget(args.timeout, args.jobs):
        source = open_data(args)
        if is_json(source):
            refuse(args, "--limit", "to a saved model, whose rules are all written")
            text = models.load(args, source).export(args.to)
        else:
            text = exporting.export(read_problem(args, source), args.to, args.limit)
    if args.out:
        write_text(args.out, [text])
    else:
        sys.stdout.write(text)
    return DONE


def draw(args: Namespace) -> int:
    refuse(args, "--json", "to draw, which prints nothing")
    if args.trace:
        return _draw_trace(args)
    refuse(args, "--limit", "without --trace")
    path = args.out or unused_name(args, ".svg")
    with budget(args.timeout, args.jobs):
        drawing.draw(read_problem(args), path)
    notice(f"wrote {path}")
    return DONE


def _draw_trace(args: Namespace) -> int:
    limit = drawing.SLIDE_LINES if args.limit is None else args.limit
    with budget(args.timeout, args.jobs):
        problem = read_problem(args)
        if args.out is not None:
            files = drawing.draw_trace(problem, args.out, limit)
        else:
            folder = unused_name(args, "-trace")
            with staged(folder, folder=True) as draft:
                drafts = drawing.draw_trace(problem, draft / "step.svg", limit)
            files = [folder / file.name for file in drafts]
    early = ", the row at which the space collapses" if len(files) <= len(problem) else ""
    notice(f"wrote {files[0]} to {files[-1]}{early}")
    return DONE
