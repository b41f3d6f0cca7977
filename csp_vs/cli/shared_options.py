"""The options that many commands share, and their help."""

import argparse
from collections.abc import Callable
from typing import Any

from csp_vs.cli.parser import Either, at_least

#: Where a shared option means something else. One that a command always refuses is not shown.
_OWN_HELP = {
    ("audit", "--timeout"): "time limit for each table (default: 5)",
    ("bench", "--jobs"): "tasks to run at once (default: 1); a contestant has its own `cores`",
    ("bench", "--timeout"): "time limit for each task (default: the suite's `seconds`)",
    ("compare", "--timeout"): "time limit for each operation or figure (default: 10)",
    ("draw", "--json"): argparse.SUPPRESS,
    ("export", "--json"): argparse.SUPPRESS,
    ("rules", "--terms"): argparse.SUPPRESS,
    ("rules", "--positive"): "rules for this class only",
    ("rules", "--min-positives"): "each rule covers at least P positives, or 5%%",
    ("rules", "--max-negatives"): "each rule covers at most N negatives, or 5%%",
    ("rules", "--timeout"): "time limit (default: none, but --smallest seeks its proof for 60 s)",
}


def _adder(command: str, add_argument: Callable[..., object]) -> Callable[..., None]:
    def add(option: str, help: str, **settings: Any) -> None:
        add_argument(option, help=_OWN_HELP.get((command, option), help), **settings)

    return add


def terms(text: str) -> int | str:
    try:
        return text if text == "min" else int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is neither a whole number nor min") from None


def add_running_options(parser: argparse.ArgumentParser, command: str, timeout: float) -> None:
    add = _adder(command, parser.add_argument)
    add("--json", action="store_true", help="print JSON")
    limit = f"time limit, 0 for none (default: {timeout or 'none'})"
    add("--timeout", metavar="SECONDS", type=at_least(0, float), default=timeout, help=limit)
    add("--jobs", metavar="N", type=at_least(1), help="cores to use (default: all)")


def add_reading_options(parser: argparse.ArgumentParser, command: str, title: str) -> None:
    add = _adder(command, parser.add_argument_group(title).add_argument)
    add("--schema", metavar="FILE", help="declared domains and kinds")
    add("--target", metavar="COLUMN", help="the label's name, or number from 1 (usually last)")
    add("--positive", metavar="LABEL", help="this label against the rest")
    add("--ignore", metavar="COLUMN", action="append", help="leave a column out (repeatable)")
    add("--kind", help="value, set or interval, for attributes that the schema leaves out")
    add("--terms", metavar="K", type=terms, help="DNF of at most K terms, or min")
    add("--min-positives", metavar="P", help="cover at least P positives, or 5%% (default: all)")
    add("--max-negatives", metavar="N", help="cover at most N negatives, or 5%% (default: 0)")
    add("--format", metavar="NAME", help="delimited, xlsx, arff, hypergraph, classic or numbered")
    add("--missing", metavar="TOKEN", action="append", help="marks a missing cell, in place of ?")
    add("--case", choices=["sensitive", "insensitive"], default="auto", help="whether case matters")
    add("--header", action=Either, help="whether the first row holds names")
    add("--id-column", action=Either, help="whether the first column is an id")
    add("--separator", metavar="CHARACTER", help="between cells; also the words tab and space")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
