"""`compare` and `bench`."""

import json
from argparse import Namespace

import csp_vs
from csp_vs.cli.arguments import refuse
from csp_vs.cli.common import read_problem, reading_options, show
from csp_vs.cli.status import DONE, REFUTED, notice, until_pipe_closes
from csp_vs.errors import InputError
from csp_vs.render.text import columns
from csp_vs.runtime.budget import budget
from csp_vs.text.messages import printable

_NO_LIMIT = 1e9


def compare(args: Namespace) -> int:
    if args.languages:
        refuse(args, "--only", "to --languages: it chooses representations")
    else:
        refuse(args, "--test", "without --languages")
        refuse(args, "--folds", "without --languages")
    if args.test is not None:
        refuse(args, "--seed", "with --test, since no rows are drawn")
        refuse(args, "--folds", "with --test, since no rows are drawn")
    problem, timeout = read_problem(args), args.timeout or _NO_LIMIT
    with budget(jobs=args.jobs):
        if args.languages:
            test = None if args.test is None else csp_vs.read(args.test, **reading_options(args))
            show(args, csp_vs.compare_languages(problem, test, timeout, args.seed, args.folds))
            return DONE
        comparison = csp_vs.compare(problem, args.only, timeout, args.seed)
    show(args, comparison)
    return DONE if comparison.agree else REFUTED


def bench(args: Namespace) -> int:
    if not all("=" in setting for setting in args.set):
        raise InputError("--set takes NAME=VALUE")
    settings = dict(setting.split("=", 1) for setting in args.set)
    if len(settings) < len(set(args.set)):
        raise InputError("--set gives one name two values")
    groups = csp_vs.run_suite(
        args.suite,
        args.out,
        settings=settings,
        timeout=args.timeout,
        jobs=args.jobs,
        scheduler=args.scheduler,
    )
    agree = all(group.agree for group in groups)
    with until_pipe_closes():
        if args.json:
            print(json.dumps({"groups": [group.to_json() for group in groups], "agree": agree}))
        else:
            for group in groups:
                tables = (
                    "\n".join([columns(table.rows), *map(printable, table.notes)])
                    for table in group.tables()
                )
                print(printable(group.group.name), *tables, "", sep="\n\n")
    notice(f"wrote results.jsonl, results.csv, tables.tex, report.html and plots/ in {args.out}")
    return DONE if agree else REFUTED
