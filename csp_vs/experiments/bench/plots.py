"""The one writer of plots, as SVG and PDF, with one style and one order for each contestant."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from csp_vs.experiments.bench.section import Plot, Point
from csp_vs.text.messages import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

#: Each file names this as its creator, which tells it from a user's own.
CREATOR = "csp-vs bench"

#: Okabe and Ito's palette, then some of Tol's. With the markers, 84 contestants all differ.
_COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"),
    *("#882255", "#999933", "#332288", "#44aa99", "#777777"),
)
_MARKERS = "osD^vPX"
#: A line that is no contestant's has no marker and none of their colours.
_OTHER_COLOURS = ("#1b1f3b", "#a6611a", "#7b3294", "#4d9221")
_DASHES = ("-", "--", ":")
#: A longer line has a marker only at every few points.
_MOST_MARKERS = 40
_WIDTH_INCHES, _AXES_INCHES, _LINE_INCHES = 6.2, 3.7, 0.17
#: What fits across the figure, in the title, the legend and the notes.
_TITLE_CHARACTERS, _LEGEND_CHARACTERS, _NOTE_CHARACTERS = 64, 80, 100


class Drawing(NamedTuple):
    svg: bytes
    pdf: bytes


def draw(plot: Plot, contestants: Sequence[str]) -> Drawing:
    """`contestants` are those of the whole suite, whose places decide their styles."""
    from matplotlib import style

    settings: Any = {
        "svg.fonttype": "none",
        "svg.hashsalt": printable(plot.title),
        # Publishers refuse the Type 3 fonts that are the default.
        "pdf.fonttype": 42,
        "text.parse_math": False,
        "font.size": 9,
    }
    # A user's own settings could hand names to TeX, so they are left out.
    with style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # A browser picks its own font for the SVG.
        figure, svg, pdf = _figure(plot, contestants), io.BytesIO(), io.BytesIO()
        figure.savefig(svg, format="svg", metadata={"Creator": CREATOR, "Date": None})
        _number_missing_characters(figure)
        figure.savefig(pdf, format="pdf", metadata={"Creator": CREATOR, "CreationDate": None})
    return Drawing(svg.getvalue(), pdf.getvalue())


def _number_missing_characters(figure: "Figure") -> None:
    """A PDF file holds its font, which would draw all that it lacks as the same box."""
    from matplotlib.font_manager import FontProperties, findfont, get_font
    from matplotlib.text import Text

    known = {"\n", *map(chr, get_font(findfont(FontProperties())).get_charmap())}
    for text in figure.findobj(Text):
        text.set_text("".join(c if c in known else f"(U+{ord(c):04X})" for c in text.get_text()))


def _styles(plot: Plot, contestants: Sequence[str]) -> dict[str, dict[str, Any]]:
    """For each line with a point, in the legend's order."""
    styles: dict[str, dict[str, Any]] = {
        name: {"color": _COLOURS[at % len(_COLOURS)], "marker": _MARKERS[at % len(_MARKERS)]}
        for at, name in enumerate(contestants)
    }
    for at, name in enumerate([name for name in plot.lines if name not in styles]):
        colour = _OTHER_COLOURS[at % len(_OTHER_COLOURS)]
        styles[name] = {"color": colour, "linestyle": _DASHES[at % len(_DASHES)]}
    return {name: style for name, style in styles.items() if plot.lines.get(name)}


def _figure(plot: Plot, contestants: Sequence[str]) -> "Figure":
    from matplotlib.figure import Figure

    styles = _styles(plot, contestants)
    names = [_wrapped(name, _LEGEND_CHARACTERS) for name in styles]
    # The sample of a line takes the room of about eight letters.
    columns = max(1, min(4, _LEGEND_CHARACTERS // (max(map(len, names), default=0) + 8)))
    notes = "\n".join(_wrapped(note, _NOTE_CHARACTERS) for note in plot.notes)
    notes_inches = _LINE_INCHES * len(notes.splitlines())
    legend_inches = _LINE_INCHES * sum(name.count("\n") + 1 for name in names) / columns
    height = _AXES_INCHES + legend_inches + notes_inches
    figure = Figure((_WIDTH_INCHES, height), layout="constrained")
    grid = figure.add_gridspec(2, height_ratios=[height - notes_inches, notes_inches + 0.01])
    above, below = figure.add_subfigure(grid[0]), figure.add_subfigure(grid[1])
    below.text(0.02, 0.95, notes, fontsize=7.5, verticalalignment="top", color="#374151")
    axes = above.subplots()
    lines = [_line(axes, plot.lines[name], style) for name, style in styles.items()]
    _label(axes, plot)
    if lines:
        above.legend(lines, names, loc="outside lower center", ncols=columns, frameon=False)
    return figure


def _line(axes: "Axes", points: Sequence[Point], style: dict[str, Any]) -> Any:
    if bars := [(point.x, *point.bar) for point in points if point.bar]:
        places, lows, highs = zip(*bars)
        axes.vlines(places, lows, highs, color=style["color"], linewidth=1, alpha=0.6)
    x, y, _ = zip(*points)
    step = len(points) // _MOST_MARKERS + 1
    return axes.plot(x, y, markersize=4, markevery=step, **style)[0]


def _label(axes: "Axes", plot: Plot) -> None:
    from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

    title = _wrapped(plot.title, _TITLE_CHARACTERS)
    axes.set(title=title, xlabel=printable(plot.x_label), ylabel=printable(plot.y_label))
    numbers = FuncFormatter(lambda value, _: f"{value:,.10g}")
    if plot.logarithmic and any(point.y > 0 for line in plot.lines.values() for point in line):
        axes.set_yscale("log")
        low, high = axes.get_ylim()
        if high < 100 * low:  # Powers of ten alone could leave the axis without a number.
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axes.yaxis.set_major_formatter(numbers)
        axes.yaxis.set_minor_formatter(NullFormatter())
    if plot.doubling and any(plot.lines.values()):
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter(numbers)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.grid(color="#e5e7eb")
    axes.spines[["top", "right"]].set_visible(False)


def _wrapped(text: str, width: int) -> str:
    return textwrap.fill(printable(text), width, break_on_hyphens=False)
