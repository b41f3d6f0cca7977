"""LaTeX that any engine compiles, and that breaks across lines and pages. It needs amsmath."""

import re
from collections.abc import Iterable, Iterator, Sequence

from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.runtime.budget import check_time
from csp_vs.text.messages import printable
from csp_vs.text.notation import WIDE, show_named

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
        # Of the default fonts, only the typewriter one has straight quotes.
        '"': r"\texttt{\char34}",
        "≥": r"\ensuremath{\geq}",
        "≤": r"\ensuremath{\leq}",
        "±": r"\ensuremath{\pm}",
    }
)
#: What pdfLaTeX cannot set in its default font encoding.
_UNICODE_ONLY = re.compile(r"[^ -~À-ÏÑ-Ýß-ïñ-ýÿ°µ£§–—ŒœŠšŽžČčŁłŃńŚśŹźŻżŐőŰű]+")
#: What fits the text block of the class `article`.
_LINE_CHARACTERS, _TABLE_ROWS = 56, 36
#: TeX holds a whole alignment in memory, so a long list is set as several.
_BLOCK_LINES = 200


def escape(text: str) -> str:
    """XeLaTeX and LuaLaTeX set any character. pdfLaTeX shows the number of one that it lacks."""

    def by_engine(run: re.Match[str]) -> str:
        numbers = " ".join(f"U+{ord(character):04X}" for character in run[0])
        return rf"{{\ifdefined\Umathchar {run[0]}\else({numbers})\fi}}"

    return _UNICODE_ONLY.sub(by_engine, printable(text).translate(_ESCAPES))


def _pieces(member: Hypothesis | Dnf, named: bool = False) -> list[tuple[str, int]]:
    """The formula, cut wherever a line may end. Each piece comes with its rough width."""
    if isinstance(member, Dnf):
        pieces = _pieces(member.terms[0] if member.terms else member.language.empty)
        for term in member.terms[1:]:
            pieces += [(r"{}\lor{}", 2), *_pieces(term)]
        return pieces
    if member.is_empty:
        return [(r"\emptyset", 1)]
    language, constraints = member.language, member.constraints
    if named or len(language) > WIDE:
        texts = [show_named(language[at], constraint) for at, constraint in constraints.items()]
    else:
        texts = [
            a.show(constraints[at]) if at in constraints else "?" for at, a in enumerate(language)
        ]
    texts = texts or ["?"]
    formulas = [rf"\text{{{escape(text)}}}," for text in texts]
    formulas[0] = r"\langle " + formulas[0]
    formulas[-1] = formulas[-1].removesuffix(",") + r" \rangle"
    return [(formula, _width(text) + 2) for formula, text in zip(formulas, texts)]


def _width(text: str) -> int:
    """In letters. A character's number, as in (U+597D), takes the room of about ten."""
    return len(text) + 10 * sum(map(len, _UNICODE_ONLY.findall(text)))


def lines_of(member: Hypothesis | Dnf, named: bool = False) -> list[str]:
    """A member's formula, in lines that fit the page."""
    check_time()
    lines: list[list[str]] = [[]]
    room = _LINE_CHARACTERS
    for formula, width in _pieces(member, named):
        if lines[-1] and width > room:
            lines.append([r"\quad"])
            room = _LINE_CHARACTERS
        lines[-1].append(formula)
        room -= width
    return [" ".join(line) for line in lines]


def _set_of(name: str, members: Sequence[Hypothesis | Dnf], complete: bool) -> list[str]:
    entries = [lines_of(member) for member in members]
    if not complete:
        entries.append([r"\ldots"])
    for entry in entries[:-1]:
        entry[-1] += ","
    rows = [f"& {line}" for entry in entries for line in entry] or ["&"]
    rows[0] = rf"{name} = \{{ {rows[0]}"
    rows[-1] += r" \}"
    return rows


def aligned(rows: Sequence[str]) -> str:
    """`align*` blocks of these rows, between any two of which a page may end."""
    blocks = (
        "\\begin{align*}\n" + " \\\\\n".join(run) + "\n\\end{align*}\n"
        for run in _runs(rows, _BLOCK_LINES)
    )
    return "\\begingroup\\allowdisplaybreaks\n" + "".join(blocks) + "\\endgroup\n"


def boundaries(S: Sequence[Hypothesis | Dnf], G: Sequence[Hypothesis | Dnf], complete: bool) -> str:
    return aligned(_set_of("S", S, True) + _set_of("G", G, complete))


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A `tabular` cannot break, so a long table is set as several, each under the header."""
    heading, *lines = (" & ".join(map(escape, row)) + r" \\" for row in (header, *rows))
    opening = rf"\noindent\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}"
    closing = r"\end{tabular}\par\medskip"
    return "".join(
        "\n".join([opening, heading, r"\hline", *run, closing, ""])
        for run in _runs(lines, _TABLE_ROWS)
    )


def _runs(lines: Sequence[str], size: int) -> Iterator[Sequence[str]]:
    return (lines[start : start + size] for start in range(0, max(1, len(lines)), size))
