"""The files that a run leaves beside its records: a page, a CSV file and LaTeX tables."""

import re
from collections.abc import Iterator
from html import escape
from pathlib import Path

from csp_vs.errors import InputError
from csp_vs.experiments.bench.plots import figures
from csp_vs.experiments.bench.standings import Standings, TextRows
from csp_vs.render import latex
from csp_vs.render.spreadsheet import csv_text
from csp_vs.runtime.files import write_text

_COLUMNS = (
    "group",
    "job",
    "problem",
    "seed",
    "contestant",
    "status",
    "seconds",
    "peak_bytes",
    "answer",
)
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem;
       color: #111827; background: #fff }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #d1d5db }
p { color: #4b5563 }
.scroll { overflow-x: auto }
table { border-collapse: collapse; margin: 1rem 0; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .8rem; text-align: right; border-bottom: 1px solid #e5e7eb;
         white-space: nowrap }
th:first-child, td:first-child { text-align: left; white-space: normal }
svg { max-width: 100%; height: auto }
"""


#: How each of our files starts.
_OPENINGS = {
    "results.csv": re.compile(rb"group,job,problem,seed,contestant,"),
    "tables.tex": re.compile(rb"% .*\n.*\\begin\{tabular\}.*\n *contestant & solved"),
    "report.html": re.compile(rb"(?s)<!doctype html>.{,200}<title>csp-vs benchmark report"),
}


def require_only_ours(folder: Path, resumed: bool) -> None:
    """Refuse a folder in which a report would replace a file that no run of ours wrote."""
    for name, opening in _OPENINGS.items():
        path = folder / name
        if path.exists() and not (resumed and opening.match(path.read_bytes())):
            raise InputError(f"{path} is not from a benchmark run: give --out another folder")


def write_reports(folder: Path, groups: list[Standings]) -> None:
    records = [record for group in groups for record in group.records.values()]
    rows = [_COLUMNS, *([record.get(column) for column in _COLUMNS] for record in records)]
    write_text(folder / "results.csv", [csv_text(rows)])
    tables = ((g.group.name, table) for g in groups for table in (g.ranking(), g.times()))
    write_text(
        folder / "tables.tex",
        (f"% {latex.escape(name)}\n{latex.table(table[0], table[1:])}\n" for name, table in tables),
    )
    write_text(folder / "report.html", _page(groups))


def _page(groups: list[Standings]) -> Iterator[str]:
    yield '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    yield f"<title>csp-vs benchmark report</title><style>{_STYLE}</style>\n"
    yield "<h1>Benchmark report</h1>\n"
    for machine in dict.fromkeys(_machine(record) for group in groups for record in group.raw):
        yield f"<p>{escape(machine)}</p>\n"
    yield (
        "<p>PAR-2 is the mean time, with twice the limit for each problem not solved. A speed-up is"
        " a geometric mean, in which a baseline's timeout counts as the limit. A contestant whose"
        " answer differs from the expected one, or from the majority's, is not ranked.</p>\n"
    )
    for standings in groups:
        group = standings.group
        yield f"<h2>{escape(group.name)}</h2>\n"
        limits = f"{group.seconds:g} s and {group.memory_mb:,g} MB"
        yield f"<p>Job: {escape(group.job)}. Limits: {limits}.</p>\n"
        yield from map(_table, (standings.ranking(), standings.times()))
        yield from figures(standings)
    yield "</html>\n"


def _machine(record: dict[str, dict[str, float]]) -> str:
    hardware = record["hardware"]
    versions = ", ".join(f"{name} {number}" for name, number in record["versions"].items())
    memory = f"{hardware['memory_bytes'] / 2**30:.0f} GiB"
    processor = f"{hardware['processor']}, {hardware['cores']} cores"
    return f"{processor}, {memory}, {hardware['system']}; {versions}"


def _table(table: TextRows) -> str:
    rows = (
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>\n"
        for tag, row in zip(["th"] + ["td"] * len(table), table)
    )
    return f'<div class="scroll"><table>\n{"".join(rows)}</table></div>\n'
