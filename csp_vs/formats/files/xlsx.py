"""Excel and OpenDocument workbooks."""

import io
from dataclasses import replace

from csp_vs.formats.grid import Grid
from csp_vs.formats.options import Options
from csp_vs.formats.source import Source
from csp_vs.model.errors import InputError
from csp_vs.model.text import cell_text, listing, mention

ORDER = 0


def recognises(source: Source, options: Options) -> bool:
    return source.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read(source: Source, options: Options) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False) for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"this is not a readable workbook: {error}") from None
    tables = [name for name, sheet in sheets.items() if sheet.width > 1] or list(sheets)[:1]
    chosen = tables if options.sheet is None else [options.sheet]
    if len(chosen) != 1 or chosen[0] not in sheets:
        raise InputError(f"choose one of the sheets {listing(list(sheets))} with --sheet")
    rows = sheets[chosen[0]].to_python(skip_empty_area=False)
    grid = Grid.of((line, list(map(cell_text, row))) for line, row in enumerate(rows, 1))
    return replace(grid, notes=(f"sheet {mention(chosen[0])}",))
