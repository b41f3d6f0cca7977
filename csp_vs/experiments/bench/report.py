"""The files that a run leaves beside its records: a page, a CSV file, LaTeX tables and plots."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import product
from pathlib import Path

from csp_vs.errors import InputError
from csp_vs.experiments.bench import plots, typeset
from csp_vs.experiments.bench.environment import machine
from csp_vs.experiments.bench.section import Section, TextTable
from csp_vs.experiments.bench.suite import Group
from csp_vs.experiments.outcome import Record
from csp_vs.render.spreadsheet import csv_text
from csp_vs.runtime.files import opened, write_text, writing

COLUMNS = (
    *("group", "job", "problem", "seed", "contestant", "status", "seconds", "peak_bytes", "answer"),
    *("compared", "digest", "free_vertices", "timing", "cores", "at_once", "mode", "times"),
    "message",
    *("folds", "fold_seed", "rows", "accuracy", "accuracy_sd", "certain", "certain_accuracy"),
    *("size", "S_size", "G_size", "model_size", "model_unit"),
)
_PLOTS = "plots"
#: The most letters of a group's name, and of a plot's title, that go into the name of a file.
_SLUG_CHARACTERS = 60
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem;
       color: #111827; background: #fff }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #d1d5db }
p { color: #4b5563; margin: .25rem 0 }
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
    "tables.tex": re.compile(
        rb"% Tables from csp-vs bench|% .*\n.*\\begin\{tabular\}.*\n *contestant & solved"
    ),
    "report.html": re.compile(rb"(?s)<!doctype html>.{,200}<title>csp-vs benchmark report"),
}


def require_only_ours(folder: Path, groups: Iterable[Group], resumed: bool) -> None:
    """Refuse a folder in which a report would replace a file that no run of ours wrote."""
    for name, opening in _OPENINGS.items():
        path = folder / name
        if path.exists() and not (resumed and path.is_file() and opening.match(path.read_bytes())):
            raise _foreign(path)
    if (folder / _PLOTS).exists() and not (folder / _PLOTS).is_dir():
        raise _foreign(folder / _PLOTS)
    for group, suffix in product(groups, plots.Drawing._fields):
        for path in (folder / _PLOTS).glob(f"{_slug(group.name)}--*.{suffix}"):
            if not (resumed and path.is_file() and plots.CREATOR.encode() in path.read_bytes()):
                raise _foreign(path)


def _foreign(path: Path) -> InputError:
    return InputError(f"{path} is not from a benchmark run: give --out another folder")


def write_reports(folder: Path, sections: Sequence[Section], contestants: Sequence[str]) -> None:
    """`contestants` are those of the whole suite, in the order that gives them their colours."""
    # A run can take hours, in which somebody may have put a file here.
    require_only_ours(folder, (section.group for section in sections), resumed=True)
    records = [record for section in sections for record in section.rows()]
    write_text(folder / "results.csv", [csv_text([COLUMNS, *map(_csv_row, records)])])
    write_text(folder / "tables.tex", typeset.document(sections))
    drawings = _write_plots(folder / _PLOTS, sections, contestants)
    write_text(folder / "report.html", _page(sections, drawings, records))


def _csv_row(record: Record) -> list[object]:
    cells = (record.get(column) for column in COLUMNS)
    return [" ".join(map(str, cell)) if isinstance(cell, list) else cell for cell in cells]


def _slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:_SLUG_CHARACTERS] or "group"


def _write_plots(
    folder: Path, sections: Sequence[Section], contestants: Sequence[str]
) -> list[list[str]]:
    """For each section, its plots as elements of a page."""
    with writing(folder):
        folder.mkdir(exist_ok=True)
    uses: Counter[str] = Counter()
    elements: list[list[str]] = [[] for _ in sections]
    for section, own in zip(sections, elements):
        for plot in section.plots():
            stem = f"{_slug(section.group.name)}--{_slug(plot.title)}"
            uses[stem] += 1
            stem += f"--{uses[stem]}" if uses[stem] > 1 else ""
            drawing = plots.draw(plot, contestants)
            for suffix, content in drawing._asdict().items():
                with opened(folder / f"{stem}.{suffix}") as file:
                    file.write(content)
            svg = drawing.svg.decode()
            own.append(re.sub(r"(?s)<metadata>.*?</metadata>", "", svg[svg.index("<svg") :]))
    return elements


def _page(
    sections: Sequence[Section], drawings: list[list[str]], records: list[Record]
) -> Iterator[str]:
    yield '<!doctype html>\n<html lang="en"><meta charset="utf-8">\n'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
    yield f"<title>csp-vs benchmark report</title><style>{_STYLE}</style>\n"
    yield "<h1>Benchmark report</h1>\n"
    yield from map(_paragraph, dict.fromkeys(map(machine, records)))
    for section, own in zip(sections, drawings):
        group = section.group
        yield f"<h2>{escape(group.name)}</h2>\n"
        limits = f"{group.seconds:g} s and {group.memory_mb:,g} MB"
        yield _paragraph(f"Job: {group.job}. Limits: {limits}.")
        yield from map(_table, section.tables())
        yield from own
    yield "</html>\n"


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>\n"


def _table(table: TextTable) -> str:
    rows = (
        "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in row) + "</tr>\n"
        for tag, row in zip(["th"] + ["td"] * len(table.rows), table.rows)
    )
    notes = "".join(map(_paragraph, table.notes))
    return f'<div class="scroll"><table>\n{"".join(rows)}</table></div>\n{notes}'
