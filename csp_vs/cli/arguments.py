"""The commands and their options."""

import argparse
from collections.abc import Callable, Sequence

from csp_vs import __version__
from csp_vs.cli.parser import Either, Parser, at_least
from csp_vs.cli.shared_options import add_reading_options, add_running_options
from csp_vs.errors import InputError

SCREENFUL = 40
#: The time limit of the commands that answer a question. `--timeout 0` lifts it.
QUESTION_SECONDS = 300


def refuse(args: argparse.Namespace, option: str, because: str) -> None:
    """Stop if the user gave this option, which would have no effect."""
    name = option.removeprefix("--").replace("-", "_")
    value = getattr(args, name)
    if name in args.given or value is True or (isinstance(value, list) and value):
        raise InputError(f"{option} does not apply {because}")


def parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = Parser(prog="csp-vs", description="Version-space learning, proved by a SAT solver.")
    parser.add_argument("--version", action="version", version=f"csp-vs {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(
        name: str, module: str, job: str, data: bool = True, timeout: float = 0
    ) -> Callable[..., object]:
        sub = commands.add_parser(name, help=job, description=job[0].upper() + job[1:] + ".")
        sub.set_defaults(module=module)
        if data:
            sub.add_argument("data", metavar="DATA", help="the examples, or - for standard input")
            add_reading_options(sub, name, "reading DATA (whatever is left out is inferred)")
        add_running_options(sub, name, timeout)
        return sub.add_argument

    count, flag = at_least(0), "store_true"

    add = command("learn", "learning", "find the boundaries S and G")
    add("--trace", action=flag, help="show what each row does to S and G")
    add(
        "--limit",
        metavar="N",
        type=count,
        help=f"members to show, 0 for all (default: {SCREENFUL})",
    )
    add("--max-literals", metavar="K", type=count, help="only members with at most K constraints")
    add(
        "--out", metavar="FILE", help="write all of S and G as JSON, or hitting sets to a .dat file"
    )
    add("--repair", action=flag, help="after a collapse, drop the fewest rows and learn the rest")

    add = command("verify", "proving", "prove S and G with a SAT solver, or refute them")
    add("--claim", metavar="FILE", help="check these boundaries, not the learner's")
    add("--trace", action=flag, help="check each numbered step of the claim, not just the last")
    add("--max-literals", metavar="K", type=count, help="prove the part of G up to K constraints")
    add("--certificate", metavar="PATH", help="also write a proof for `check`: a .zip or a folder")
    add("--solver", metavar="NAME", help="such as minisat22, glucose4 or cadical195")
    add("--scheduler", metavar="ADDRESS", help="prove the parts on a Dask cluster")

    add = command("check", "checking", "re-check a certificate with no SAT solver", data=False)
    add("certificate", metavar="CERTIFICATE", help="a .zip file or a folder")
    add("--data", metavar="FILE", help="confirm that it is about this table")
    add("--claim", metavar="FILE", help="confirm that it is about this claim")
    add("--unpack", metavar="DIR", help="also write each part as standard DIMACS and DRAT")
    add("--checker", metavar="PATH", help="also hand each part to this program, such as drat-trim")
    title = "reading --data (default: as the certificate records)"
    add_reading_options(commands.choices["check"], "check", title)

    add = command("audit", "auditing", "test another learner", data=False, timeout=5)
    add("--tables", metavar="N", type=at_least(1), default=100, help="how many (default: 100)")
    add("--seed", metavar="N", type=int, default=0, help="of the random choices (default: 0)")
    add("--no-header", action=flag, help="write the tables without a header")
    add("--labels", nargs=2, metavar=("YES", "NO"), default=("yes", "no"), help="label words")
    add("--format", choices=["table", "hypergraph"], default="table", help="what the learner reads")
    add("--file-name", metavar="NAME", help="write the input under this name in the working folder")
    add("--columns", metavar="N", type=at_least(1), help="give every table this many attributes")
    add("learner", metavar="-- COMMAND {}", nargs="+", help="{} stands for a CSV file")

    def question(name: str, job: str) -> Callable[..., object]:
        return command(name, "questions", job, timeout=QUESTION_SECONDS)

    job = "count hypotheses, members and boundaries, without listing them"
    add = command("count", "counting", job, timeout=QUESTION_SECONDS)
    add("--of", choices=["space", "S", "G"], help="count just this")
    add("--by", choices=["size", "attribute"], help="break the count of G down by this")
    add("--epsilon", type=float, default=0.1, help="the PAC bound's error (default: 0.1)")
    add("--delta", type=float, default=0.05, help="the PAC bound's risk (default: 0.05)")

    job = "find readable rules for any number of classes"
    add = command("rules", "models", job)
    add("--top", metavar="K", type=count, help="each class's K widest members of G, 0 for all")
    add("--smallest", choices=["rules", "constraints"], help="prove a cover with the fewest")
    add("--out", metavar="MODEL.json", help="save the model, for `predict` and `export`")

    add = question("predict", "label instances by the version space, or by a saved model as DATA")
    add("instances", metavar="INSTANCES", help="a file of the rows to label")
    add("--out", metavar="FILE", help="with a model, write the rows and their classes as CSV")
    add("--votes", action=flag, help="count the members for and against")
    add("--reasons", action=Either, help="say why (default: for up to 100 instances)")
    add("--errors", metavar="K", type=count, default=0, help="allow K wrong training rows")

    add = question("ask", "find the instance that splits the space most evenly")
    add("--pool", metavar="FILE", help="choose among these instances")
    add("--interactive", action=flag, help="keep asking until the space converges")
    add("--out", metavar="FILE", help="the new file for the rows and answers")

    add = question("sample", "draw members uniformly")
    add("-n", type=count, default=1, help="how many (default: 1)")
    add("--seed", metavar="N", type=int, default=0, help="of the random choices (default: 0)")

    question("explain", "show why the space collapsed, and the fewest rows to drop")

    add = command(
        "export", "exporting", "write a model, a problem or its boundaries for another tool"
    )
    add(
        "--to",
        required=True,
        choices=["dimacs", "hypergraph", "sympy", "latex", "dot", "sql", "csv"],
        help="the format; a saved model as DATA goes to sql, csv, latex or sympy",
    )
    add("--limit", metavar="N", type=count, help="members of S and of G (default: 1000)")
    add("--out", metavar="FILE", help="default: standard output")

    add = command("draw", "exporting", "draw the lattice from G down to S, or a slide of each step")
    add("--out", metavar="FILE", help="an .svg, .png or .pdf file (default: a new .svg)")
    add("--trace", action=flag, help="a slide a row: --out a.png gives a-0.png, a-1.png, ...")
    add("--limit", metavar="N", type=count, help="lines of G on each slide (default: 8)")

    add = command("compare", "comparing", "compare representations or languages", timeout=10)
    add("--languages", action=flag, help="compare hypothesis languages, not representations")
    add("--only", metavar="NAME", action="append", help="just this representation (repeatable)")
    add("--test", metavar="FILE", help="labelled rows to hold out, in place of folds")
    add("--folds", metavar="K", type=at_least(2), help="to cross-validate languages (default: 10)")
    add("--seed", metavar="N", type=int, default=0, help="of the random choices (default: 0)")

    add = command("bench", "comparing", "run a benchmark suite", data=False)
    add("suite", metavar="SUITE", help="a TOML file, or smoke, standard, scaling or published")
    add("--out", metavar="DIR", required=True, help="for the results; a run there is resumed")
    add(
        "--set", metavar="NAME=VALUE", action="append", default=[], help="fills {NAME} in the suite"
    )
    add("--scheduler", metavar="ADDRESS", help="run the tasks on a Dask cluster")

    args = parser.parse_args(argv)
    args.timeout = args.timeout or None
    return args
