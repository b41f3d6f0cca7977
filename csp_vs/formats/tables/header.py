"""Whether the first row of a table is a header.

The cell in the label's column suggests an answer, and the other columns confirm or contest it.
Where they leave it open, the reader stops: a wrong guess would add or lose an example.
"""

from dataclasses import replace

from csp_vs.errors import InputError
from csp_vs.formats.options import Options
from csp_vs.formats.tables import layout
from csp_vs.formats.tables.columns import Columns, is_column_number
from csp_vs.formats.tables.grid import Grid
from csp_vs.formats.tables.header_evidence import gather_evidence
from csp_vs.text.cells import fold
from csp_vs.text.messages import listing
from csp_vs.text.numbers import parse_number


def find_columns(grid: Grid, options: Options) -> tuple[Columns, list[str]]:
    """The names and data rows of a trimmed grid, and notes of what was decided."""
    if grid.names and not (options.header and has_default_names(grid)):
        if options.header is False and not has_default_names(grid):
            raise InputError(
                "header=False does not apply: this table names its own columns"
                f" ({listing(grid.names, 4)})"
            )
        return Columns(list(grid.names), grid, options), []
    has_header = _infer(grid, options) if options.header is None else options.header
    if has_header and not len(grid):
        raise InputError("--header is given, but there is no row")
    is_file = grid.names is None
    names, body = layout.split_header(replace(grid, names=None), has_header)
    if not has_header:
        return Columns(names, body, options), ["no header"] if is_file else []
    note = f"header on line {grid.lines[0]}" if is_file else "header in the first row"
    return Columns(names, body, options), [note]


def has_default_names(grid: Grid) -> bool:
    """Whether this is a frame whose columns pandas or polars numbered, for want of names."""
    return any(
        grid.names == [f"{stem}{at}" for at in range(start, start + grid.width)]
        for stem, start in (("", 0), ("column_", 0), ("column_", 1))
    )


def _infer(grid: Grid, options: Options) -> bool:
    if not len(grid):
        return False
    first = layout.header_names(grid)
    if _options_name_columns(first, options):
        return True
    evidence = gather_evidence(grid, first, options)
    if grid.names is not None:
        # Rows in memory are data unless the caller says otherwise, but not in spite of all signs.
        if evidence.is_plainly_header():
            raise InputError(
                f"row 1 ({listing(first, 4)}) looks like a header: pass header=True or header=False"
            )
        return False
    if evidence.is_label and _is_commented_out(grid):
        raise InputError(
            f"line {grid.lines[0]} may be a comment or a row: remove the line, or say with --header"
            " or --no-header that it is a header or an example"
        )
    answer = evidence.despite_label() if evidence.is_label else evidence.without_label()
    if answer is None:
        raise InputError(
            f"line {grid.lines[0]} ({listing(first, 4)}) may be a header or an example: its cells"
            " look partly like names and partly like values. Say which with --header or --no-header"
        )
    return answer


def _is_commented_out(grid: Grid) -> bool:
    """Whether the first row starts with `# `, and the last two show that values do not."""
    ends = (grid.texts[cell] for cell in grid.cells[-2:, 0])
    return grid.row(0)[0].startswith("# ") and not any(text.startswith("#") for text in ends)


def _options_name_columns(first: list[str], options: Options) -> bool:
    """Whether the options call columns by the names in the first row."""
    folded = set(map(fold, first))
    given = [column for column in [*options.ignored, options.target] if column is not None]
    by_name = [str(column) for column in given if not is_column_number(column, len(first))]
    # A misspelt name is best reported beside the real ones, so any word counts.
    if any(parse_number(name) is None or fold(name) in folded for name in by_name):
        return True
    declared = set(map(fold, options.declared.attributes))
    return len(declared) > 1 and declared <= folded
