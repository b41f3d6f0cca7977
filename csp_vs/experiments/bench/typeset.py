"""A report's tables as LaTeX, which compiles alone and also under `\\input`."""

from collections.abc import Iterator, Sequence

from csp_vs.experiments.bench.section import Section
from csp_vs.render import latex

#: LaTeX makes \@nodocument mean nothing once a document has begun.
_OPENING = r"""% Tables from csp-vs bench. Compile this file, or \input it into a document.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\benchtablesend{}
\else
  \documentclass{article}
  \usepackage[landscape,margin=15mm]{geometry}
  \def\benchtablesend{\end{document}}
  \begin{document}
\fi
\begingroup\footnotesize\raggedright
"""
_CLOSING = "\\endgroup\n\\benchtablesend\n"
#: What fits across that page, and what the space between two columns takes of it.
_LINE_CHARACTERS, _GAP_CHARACTERS = 160, 3


def document(sections: Sequence[Section]) -> Iterator[str]:
    yield _OPENING
    for section in sections:
        yield f"\n\\noindent\\textbf{{{latex.escape(section.group.name)}}}\\par\\nobreak\\medskip\n"
        for table in section.tables():
            for header, *rows in _narrowed(table.rows):
                yield latex.table(header, rows)
            yield from (f"\\noindent {latex.escape(note)}\\par\n" for note in table.notes)
            yield "\\bigskip\n"
    yield _CLOSING


def _narrowed(rows: list[list[str]]) -> Iterator[list[list[str]]]:
    """A wide table as several that fit the page, each with the first column."""
    first, *widths = (max(map(len, column)) + _GAP_CHARACTERS for column in zip(*rows))
    runs: list[list[int]] = [[]]
    room = _LINE_CHARACTERS - first
    for column, width in enumerate(widths, 1):
        if runs[-1] and width > room:
            runs.append([])
            room = _LINE_CHARACTERS - first
        runs[-1].append(column)
        room -= width
    for run in runs:
        yield [[row[column] for column in (0, *run)] for row in rows]
