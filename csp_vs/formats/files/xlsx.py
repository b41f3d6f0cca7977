"""Excel and OpenDocument workbooks, with the values that a person sees in them."""

import io
import zlib
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from csp_vs.errors import InputError
from csp_vs.formats.options import TABLE_OPTIONS, Options
from csp_vs.formats.source import Source, within_time
from csp_vs.formats.tables.grid import Grid, require_size
from csp_vs.formats.tables.layout import MOST_TITLE_ROWS
from csp_vs.runtime.budget import check_time
from csp_vs.text.cells import cell_text, fold
from csp_vs.text.messages import listing, mention

ORDER = 0
OPTIONS = TABLE_OPTIONS | {"header", "sheet"}
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_Cell = tuple[int, int]


@dataclass
class _Sheet:
    name: str
    rows: list[list[str]] = field(default_factory=list)
    merges: list[tuple[_Cell, _Cell]] = field(default_factory=list)
    errors: dict[_Cell, str] = field(default_factory=dict)
    uncalculated: list[_Cell] = field(default_factory=list)


def recognises(source: Source, options: Options) -> bool:
    return source.data.startswith((_ZIP, _OLD_EXCEL))


def read(source: Source, options: Options) -> Grid:
    from zipfile import BadZipFile

    from python_calamine import CalamineError

    try:
        sheet = within_time(lambda: _load(source.data, options.sheet))
    except InputError:
        raise
    except (CalamineError, BadZipFile, zlib.error, SyntaxError, KeyError, ValueError) as error:
        raise InputError(f"this is not a readable workbook: {error}") from None
    _require_values(sheet, options)
    _fill_merges(sheet)
    grid = Grid.of(enumerate(sheet.rows, 1))
    return replace(grid, notes=(f"sheet {mention(sheet.name)}",))


def _load(data: bytes, name: str | None) -> _Sheet:
    from zipfile import ZipFile

    from python_calamine import CalamineWorkbook, CellError

    from csp_vs.formats.syntax import workbook_xml

    archive = ZipFile(io.BytesIO(data)) if data.startswith(_ZIP) else None
    is_ods = archive is not None and "content.xml" in archive.namelist()
    found = _choose_sheet(CalamineWorkbook.from_filelike(io.BytesIO(data)), name, is_ods)
    last_row, last_column = found.end or (0, 0)
    require_size(last_row + 1, last_column + 1)
    sheet = _Sheet(found.name)
    for row, cells in enumerate(found.to_python(skip_empty_area=False, preserve_errors=True)):
        check_time()
        for column, cell in enumerate(cells):
            if isinstance(cell, CellError):
                sheet.errors[row, column], cells[column] = cell.value, ""
        sheet.rows.append(list(map(_as_shown, cells)))

    if archive and is_ods:
        sheet.merges, errors = workbook_xml.ods_merges_and_errors(archive, sheet.name)
        sheet.errors |= errors
        return sheet
    sheet.merges = found.merged_cell_ranges
    if archive and "xl/workbook.xml" in archive.namelist():
        sheet.uncalculated = workbook_xml.uncalculated_formulas(archive, sheet.name)
    return sheet


def _choose_sheet(book: Any, name: str | None, is_ods: bool) -> Any:
    """The named sheet, or else the only visible one that holds a table."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    load = partial(book.get_sheet_by_name, load_merged_cells=not is_ods)
    worksheets = [x for x in book.sheets_metadata if x.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in worksheets]
    if name is not None and name in names:
        return load(name)
    if name is None:
        visible = [x.name for x in worksheets if x.visible == SheetVisibleEnum.Visible]
        sheets = list(map(load, visible))
        filled = [sheet for sheet in sheets if sheet.width] or sheets[:1]
        tables = [sheet for sheet in sheets if sheet.width > 1] or filled[:1]
        if len(tables) == 1:
            return tables[0]
    raise InputError(f"choose one of the sheets {listing(names)} with --sheet")


def _as_shown(cell: object) -> str:
    """A spreadsheet shows 15 digits, which hides the noise in a sum such as 0.1 + 0.2."""
    if isinstance(cell, float) and not cell.is_integer():
        shown = float(f"{cell:.15g}")
        # A number that fills its 15 digits was not rounded off by noise, and keeps the rest too.
        if shown == float(f"{cell:.12g}"):
            return cell_text(shown)
    return cell_text(cell)


def _require_values(sheet: _Sheet, options: Options) -> None:
    """Stop at a cell that has no value, unless the options leave it out or call it missing."""
    from csp_vs.formats.syntax.workbook_xml import cell_name

    faults = dict.fromkeys(
        sheet.uncalculated,
        "is a formula with no stored value: open the workbook in a spreadsheet, and save it",
    )
    for cell, error in sheet.errors.items():
        if error not in options.spelling.missing:
            faults[cell] = f"holds the error {error}: mend it, or use --missing {mention(error)}"
    ignored = {fold(str(column)) for column in options.ignored}
    for row, column in sorted(faults):
        check_time()
        above = sheet.rows[: min(row, MOST_TITLE_ROWS + 1)]
        names = {str(column + 1), *(fold(cells[column]) for cells in above if cells[column:])}
        if not names & ignored:
            place = f"cell {cell_name((row, column))} of sheet {mention(sheet.name)}"
            raise InputError(f"{place} {faults[row, column]}")


def _fill_merges(sheet: _Sheet) -> None:
    """Give each cell of a merged range the range's value, in the rows and columns of the table.

    A row or column that has nothing of its own only makes its neighbour larger. A row that has
    nothing but ranges across columns is a title. Those stay as they are.
    """
    if not sheet.merges:
        return
    rows = sheet.rows
    wide = {first for first, last in sheet.merges if last[1] > first[1]}
    row_has_own = [
        any(text and (row, column) not in wide for column, text in enumerate(cells))
        for row, cells in enumerate(rows)
    ]
    column_has_own = list(map(any, zip(*rows)))
    for (top, left), (bottom, right) in sheet.merges:
        check_time()
        columns = [x for x in range(left, min(right + 1, len(column_has_own))) if column_has_own[x]]
        for row in range(top, min(bottom + 1, len(rows))):
            if row_has_own[row]:
                for column in columns:
                    rows[row][column] = rows[top][left]
