"""LaTeX. Text outside ASCII is kept as it is, for XeLaTeX or LuaLaTeX."""

from collections.abc import Iterable, Sequence

from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import WIDE, Hypothesis, show_named
from csp_vs.model.text import printable

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*-`"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "≥": r"\ensuremath{\geq}",
        "≤": r"\ensuremath{\leq}",
    }
)


def escape(text: str) -> str:
    return printable(text).translate(_ESCAPES)


def formula(member: Hypothesis | Dnf) -> str:
    if isinstance(member, Dnf):
        return r" \lor ".join(map(formula, member.terms)) or r"\emptyset"
    if member.is_empty:
        return r"\emptyset"
    language, constraints = member.language, member.constraints
    if len(language) > WIDE:
        parts = [show_named(language[at], constraint) for at, constraint in constraints.items()]
    else:
        parts = [
            a.show(constraints[at]) if at in constraints else "?" for at, a in enumerate(language)
        ]
    inside = ", ".join(rf"\text{{{escape(part)}}}" for part in parts or ["?"])
    return rf"\langle {inside} \rangle"


def boundaries(S: Sequence[Hypothesis | Dnf], G: Sequence[Hypothesis | Dnf], complete: bool) -> str:
    """An `align*` block, which needs the package amsmath."""

    def rows(name: str, members: list[str]) -> str:
        return rf"{name} = \{{ & " + ", \\\\\n  & ".join(members) + r" \}"

    listed = [*map(formula, G), *([] if complete else [r"\ldots"])]
    body = rows("S", list(map(formula, S))) + " \\\\\n" + rows("G", listed)
    return f"\\begin{{align*}}\n{body}\n\\end{{align*}}\n"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [" & ".join(map(escape, row)) + r" \\" for row in (header, *rows)]
    opening = rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}"
    return "\n".join([opening, lines[0], r"\hline", *lines[1:], r"\end{tabular}", ""])
