"""The lattice from G down to S, as Graphviz draws it (Mitchell, Machine Learning, figure 2.3)."""

from collections.abc import Sequence
from html import escape

from csp_vs.errors import InputError, Unsupported
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.lattice import steps_down
from csp_vs.runtime.files import Location, path_of

_LONGEST_LINE = 200
#: This makes a slide 1920 pixels wide.
_SLIDE_DPI = 144
COLOURS = {"G": "#dbeafe", "S": "#fef3c7", "S = G": "#dcfce7", "": "#ffffff"}


def escaped(text: str) -> str:
    """Graphviz expands both backslash escapes and HTML entities."""
    return escape(text).replace("\\", "\\\\")


def _label(text: str) -> str:
    lines = (x if len(x) <= _LONGEST_LINE else x[:_LONGEST_LINE] + "…" for x in text.split("\n"))
    return '"' + "\\n".join(map(escaped, lines)) + '"'


def _graph(statements: list[str]) -> str:
    settings = [
        'graph [fontname="Helvetica", pad=0.2, nodesep=0.25]',
        'node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11]',
        'edge [dir=back, color="#64748b", arrowsize=0.7]',
    ]
    return "digraph version_space {\n" + "".join(f"  {s};\n" for s in settings + statements) + "}\n"


def _node(name: str, text: str, role: str) -> str:
    text = f"{role}: {text}" if role else text
    return f'{name} [label={_label(text)}, fillcolor="{COLOURS[role]}"]'


def lattice(members: Sequence[Hypothesis], S: Hypothesis, G: Sequence[Hypothesis]) -> str:
    """Every member, with an arrow to each that is one step more general."""
    names = {member: f"h{number}" for number, member in enumerate(members)}
    statements, below = [], steps_down(S)
    for member, name in names.items():
        role = " = ".join(role for role, own in (("S", [S]), ("G", G)) if member in own)
        statements.append(_node(name, member.show(), role))
        statements += [f"{name} -> {names[lower]}" for lower in below(member)]
    return _graph([*statements, "{rank=min; " + "; ".join(names[member] for member in G) + "}"])


def outline(S: Hypothesis, G: Sequence[Hypothesis], more: str, size: str) -> str:
    """Only the boundaries, with the size of the space between them."""
    listed = "\n".join(["", *(member.show() for member in G), *([more] if more else [])])
    nodes = [_node("G", listed, "G"), _node("space", size, ""), _node("S", S.show(), "S")]
    return _graph([*nodes, "G -> space -> S"])


def message(text: str) -> str:
    return _graph([_node("note", text, "")])


def format_of(path: Location) -> str:
    format = path_of(path).suffix.lower().lstrip(".")
    if format not in ("svg", "png", "pdf"):
        raise InputError("a picture's file name must end in .svg, .png or .pdf")
    return format


def picture(dot: str, format: str, shape: float | None = None) -> bytes:
    """`shape` is a width over a height, to which the one node of a slide is padded."""
    try:
        import pygraphviz
    except ImportError:
        raise Unsupported(
            'drawing needs Graphviz: install the extra, ".[draw]", or use `export --to dot`'
        ) from None
    graph = pygraphviz.AGraph(string=dot)
    if shape is not None:
        if format == "png":
            graph.graph_attr["dpi"] = _SLIDE_DPI
        # Only a first layout tells how much room the text takes in this machine's font.
        graph.layout(prog="dot")
        for node in graph.nodes():
            height = max(float(node.attr["height"]), float(node.attr["width"]) / shape)
            node.attr.update(width=height * shape, height=height)
    drawn: bytes = graph.draw(format=format, prog="dot")
    return drawn
