"""CSV that a spreadsheet will not run. Our own reader removes the guard again."""

import csv
import io
from collections.abc import Iterable

from csp_vs.text.messages import needs_spreadsheet_guard


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    cells = (["" if cell is None else str(cell) for cell in row] for row in rows)
    guarded = (["'" + x if needs_spreadsheet_guard(x) else x for x in row] for row in cells)
    csv.writer(text, lineterminator="\n").writerows(guarded)
    return text.getvalue()
