"""A report's figures, as SVG."""

import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from statistics import median
from typing import Any

from csp_vs.experiments.bench.standings import Standings
from csp_vs.text.messages import printable

Lines = Mapping[str, Sequence[tuple[float, float]]]

#: Okabe and Ito's palette, with markers, so that no line is told apart by colour alone.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS = "osD^vPX*"
#: Growth lines have no markers, so there can be only one of each colour.
_MOST_GROWTH_LINES = len(_COLOURS)
#: A legend with a longer name has room for only one column.
_LONG_NAME = 36


def figures(standings: Standings) -> Iterator[str]:
    cactus, order = {}, standings.contestants
    for name in standings.ranked:
        times = (standings.seconds(problem, name) for problem in standings.problems)
        cactus[name] = list(enumerate(sorted(filter(None, times)), 1))
    yield plot("Cactus plot", "problems solved", "seconds for each", cactus, order)

    for family, lines in scaling_curves(standings).items():
        title, _, axis = family.rpartition(" by ")
        yield plot(f"Scaling: {title}", axis, "seconds", lines, order)

    growth = {r["problem"]: r["growth"] for r in standings.raw if r.get("growth")}
    largest = sorted(growth, key=lambda name: -max(size for _, size in growth[name]))
    if shown := {name: growth[name] for name in largest[:_MOST_GROWTH_LINES]}:
        yield plot("Size of G, row by row", "rows seen", "members of G", shown, list(shown), False)


def scaling_curves(standings: Standings) -> dict[str, Lines]:
    """For each family of problems, each contestant's median time over the seeds."""
    times: dict[str, dict[str, dict[float, list[float]]]] = {}
    for (problem, name), record in standings.records.items():
        if (
            record["curve"]
            and name in standings.ranked
            and (time := standings.seconds(problem, name))
        ):
            family, size = record["curve"]
            times.setdefault(family, {}).setdefault(name, {}).setdefault(size, []).append(time)
    return {
        family: {
            name: [(x, median(y)) for x, y in sorted(own.items())] for name, own in lines.items()
        }
        for family, lines in times.items()
    }


def plot(title: str, x: str, y: str, lines: Lines, order: list[str], marked: bool = True) -> str:
    from matplotlib import rc_context
    from matplotlib.figure import Figure
    from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

    settings: Any = {
        "svg.fonttype": "none",
        "text.parse_math": False,
        "svg.hashsalt": title,
        "font.size": 9,
    }
    with rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser, not matplotlib, picks the font.
        figure = Figure((6.2, 4.2), layout="constrained")
        axes = figure.subplots()
        drawn = {}
        for name, points in lines.items():
            if points:
                at = order.index(name)
                marker = _MARKERS[at % len(_MARKERS)] if marked else ""
                (drawn[printable(name)],) = axes.plot(
                    *zip(*points), color=_COLOURS[at % len(_COLOURS)], marker=marker, markersize=4
                )
        axes.set(title=printable(title), xlabel=x, ylabel=y)
        if any(value > 0 for points in lines.values() for _, value in points):
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.10g}"))
            axes.yaxis.set_minor_formatter(NullFormatter())
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(color="#e5e7eb")
        axes.spines[["top", "right"]].set_visible(False)
        columns = 3 if marked else 2
        if any(len(name) > _LONG_NAME for name in drawn):
            columns = 1
        figure.legend(
            drawn.values(), drawn, loc="outside lower center", ncols=columns, frameon=False
        )
        text = io.StringIO()
        figure.savefig(
            text, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    return text.getvalue()[text.getvalue().index("<svg") :]
