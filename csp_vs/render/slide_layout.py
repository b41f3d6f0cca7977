"""A slide as one of Graphviz's tables, with three columns. All its text is escaped here."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from csp_vs.render.dot import escaped

#: The characters in a line of an outer column, and in a line across the slide.
COLUMN, ACROSS = 34, 78
GREY, RED, GREEN = "#64748b", "#b91c1c", "#166534"
#: An SVG places each piece of a line by itself, so the viewer's font must have the widths that
#: Graphviz measured. Most machines have one of the first two, whose widths are nearly the same.
_FONTS = "DejaVu Sans,Verdana,sans-serif"


class Part(NamedTuple):
    """A constraint or a cell, and whether it is to stand out."""

    text: str
    is_marked: bool = False


def page(rows: Iterable[str]) -> str:
    """Scaled to the usual slide, 13⅓ by 7½ inches, the type is about 18 points."""
    table = '<TABLE BORDER="0" CELLSPACING="0" CELLPADDING="5">\n<TR><TD HEIGHT="20"></TD></TR>\n'
    return (
        "digraph step {\n"
        '  graph [size="13.334,7.5!", pad=0, margin=0];\n'
        f'  node [shape=none, margin=0.3, labelloc=t, fontname="{_FONTS}", fontsize=20];\n'
        f"  step [label=<{table}{''.join(rows)}</TABLE>>];\n"
        "}\n"
    )


def wrapped(
    parts: Sequence[Part],
    brackets: str,
    width: int = COLUMN,
    most: int | None = None,
    indent: int = 0,
) -> str:
    """The parts in brackets, on lines of this width. Past `most` lines, the rest are counted."""
    if most is not None and sum(len(part.text) + 2 for part in parts) > (most - 1) * width:
        # The end may be cut, so what is marked goes first.
        parts = sorted(parts, key=lambda part: not part.is_marked)
    lines: list[list[str]] = [[]]
    used = indent
    for index, (whole, is_marked) in enumerate(parts):
        text = _shortened(whole)
        rest = f"… and {len(parts) - index:,} more"
        is_last_line = len(lines) == most
        needed = len(text) + (len(rest) if is_last_line and index < len(parts) - 1 else 0)
        if lines[-1] and used + needed > width:
            if is_last_line:
                lines[-1].append(coloured(rest, GREY))
                break
            lines.append([])
            used = 0
        marked = coloured(f"<B>{escaped(text)}</B>", GREEN)
        lines[-1].append(marked if is_marked else escaped(text))
        used += len(text) + 2
    return brackets[0] + ",<BR/>".join(map(",&#160;".join, lines)) + brackets[1]


def _shortened(text: str) -> str:
    """The middle goes, since a value stands at the end, after a name that may be long."""
    half = COLUMN // 2
    return text if len(text) <= COLUMN else f"{text[: half - 1]}…{text[-half:]}"


def coloured(markup: str, colour: str) -> str:
    return markup and f'<FONT COLOR="{colour}">{markup}</FONT>'


def _cell(markup: str, settings: str) -> str:
    return f'<TD ALIGN="LEFT" BALIGN="LEFT" VALIGN="TOP"{settings}>{markup}</TD>'


def across(markup: str) -> str:
    return "<TR>" + _cell(markup, ' COLSPAN="3"') + "</TR>"


def row(old: str, verb: str, new: str, settings: str = "") -> str:
    """The columns have the same least widths, in points, on every slide."""
    cells = ((old, 420), (verb, 165), (new, 420))
    return "<TR>" + "".join(_cell(x, f' WIDTH="{w}"{settings}') for x, w in cells) + "</TR>"
