"""What a workbook's XML says and calamine does not: uncalculated formulas, and ODS merges."""

import io
import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from csp_vs.runtime.budget import check_time

#: A row and a column, from 0.
Cell = tuple[int, int]
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"


def cell_name(cell: Cell) -> str:
    letters, column = "", cell[1] + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{cell[0] + 1}"


def _column_of(name: str) -> int:
    column = 0
    for letter in name.rstrip("0123456789").upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return column - 1


def uncalculated_formulas(archive: ZipFile, sheet: str) -> list[Cell]:
    """The cells of an xlsx sheet whose formula has no stored result."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    content = archive.read(_sheet_path(archive, book, sheet))
    if not re.search(rb"[<:]f[ >/]", content):
        return []
    results = dict(_formula_results(content))
    # XlsxWriter, and so pandas, stores 0 for every formula and asks for a calculation on loading.
    is_stale = book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
    if is_stale and set(results.values()) == {"0"}:
        return list(results)
    return [cell for cell, result in results.items() if result is None]


def _sheet_path(archive: ZipFile, book: ElementTree.Element, sheet: str) -> str:
    entries = {entry.get("name"): entry for entry in book.iterfind("{*}sheets/{*}sheet")}
    identifiers = {key.rpartition("}")[2]: value for key, value in entries[sheet].items()}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.attrib["Target"] for link in links}
    return posixpath.normpath(posixpath.join("/xl", targets[identifiers["id"]])).lstrip("/")


def _formula_results(content: bytes) -> Iterator[tuple[Cell, str | None]]:
    row = -1
    for _, element in ElementTree.iterparse(io.BytesIO(content)):
        if element.tag.rpartition("}")[2] != "row":
            continue
        check_time()
        # A row or cell that does not give its place follows the one before.
        row, column = int(element.get("r", row + 2)) - 1, -1
        for cell in element:
            column = _column_of(cell.attrib["r"]) if "r" in cell.attrib else column + 1
            if cell.find("{*}f") is not None:
                result = cell.findtext("{*}v")
                is_stored = result or (result == "" and cell.get("t") == "str")
                yield (row, column), result if is_stored else None
        element.clear()


def ods_merges_and_errors(
    archive: ZipFile, sheet: str
) -> tuple[list[tuple[Cell, Cell]], dict[Cell, str]]:
    """The first and last cell of each merged range, and the text of each error."""
    merges: list[tuple[Cell, Cell]] = []
    errors: dict[Cell, str] = {}
    content = archive.read("content.xml")
    if b"-spanned" not in content and b'value-type="error"' not in content:
        return merges, errors
    tables = ElementTree.fromstring(content).iter(f"{_TABLE}table")
    table = {table.get(f"{_TABLE}name"): table for table in tables}[sheet]
    row = 0
    for cells in table.iter(f"{_TABLE}table-row"):
        check_time()
        column = 0
        for cell in cells:
            height, width = _number(cell, "rows-spanned"), _number(cell, "columns-spanned")
            if height * width > 1:
                merges.append(((row, column), (row + height - 1, column + width - 1)))
            if cell.get(f"{_CALC}value-type") == "error":
                errors[row, column] = "".join(cell.itertext()).strip()
            column += _number(cell, "columns-repeated")
        row += _number(cells, "rows-repeated")
    return merges, errors


def _number(element: ElementTree.Element, of: str) -> int:
    return int(element.get(f"{_TABLE}number-{of}", 1))
