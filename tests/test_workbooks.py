"""Workbooks are read as a person sees them."""

import datetime
import io
from zipfile import ZipFile

import openpyxl
import pytest

import csp_vs
from csp_vs.formats.files import xlsx
from csp_vs.formats.options import Options
from csp_vs.formats.source import Source

HEADER = ["Soil", "Light", "Grows"]
ROWS = [HEADER, ["clay", "sun", "yes"], ["clay", "shade", "yes"], ["sand", "sun", "no"]]


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(rows, *merges, **changes):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, value in changes.items():
        book.active[cell] = value
    for merge in merges:
        book.active.merge_cells(merge)
    return book


def with_xml(book, old, new):
    file = io.BytesIO()
    with ZipFile(io.BytesIO(saved(book))) as before, ZipFile(file, "w") as after:
        for name in before.namelist():
            after.writestr(name, before.read(name).replace(b"<v/>", b"<v />").replace(old, new))
    return file.getvalue()


def cells(data):
    grid = xlsx.read(Source("book", data), Options())
    return [grid.row(row) for row in range(len(grid))]


def general(path, **options):
    return [member.to_json() for member in csp_vs.learn(csp_vs.read(path, **options)).G]


def test_merged_cells_have_their_value():
    assert cells(saved(workbook(ROWS, "A2:A3", "C2:C3"))) == ROWS
    assert cells(saved(workbook(ROWS, "A4:B4")))[3] == ["sand", "sand", "no"]


@pytest.mark.parametrize("title", ["A1:C1", "A1:C2", "A1:A2", "A1:F1"])
def test_merged_title_stays_a_title(title, write):
    book = workbook([["Garden"], [], *ROWS], title, "A4:A5")
    assert general(write(saved(book))) == [{"Soil": "clay"}]


def test_errors_stop_unless_an_option_covers_them(write):
    path = write(saved(workbook(ROWS, B3="#N/A")))
    with pytest.raises(csp_vs.InputError, match=r"cell B3 .* #N/A"):
        csp_vs.read(path)
    for options in ({"missing": "#N/A"}, {"ignore": "Light"}, {"ignore": 2}):
        assert general(path, **options) == [{"Soil": "clay"}]


def test_formulas_need_a_stored_value():
    book = workbook(ROWS, B3="=B2")
    for data in (saved(book), with_xml(book, b"<v />", b"<v>0</v>")):
        with pytest.raises(csp_vs.InputError, match=r"cell B3 .* no stored value"):
            cells(data)
    assert cells(with_xml(book, b"<v />", b"<v>7</v>"))[2][1] == "7"
    assert cells(with_xml(book, b'"B3"><f>', b'"B3" t="str"><f>'))[2][1] == ""


def test_hidden_sheets_are_read_only_by_name(write):
    book = workbook(ROWS)
    hidden = book.create_sheet("Old", 0)
    hidden.sheet_state = "hidden"
    for row in [HEADER, ["peat", "sun", "yes"], ["loam", "sun", "no"]]:
        hidden.append(row)
    book.active = 1
    assert general(write(saved(book))) == [{"Soil": "clay"}]
    assert general(write(saved(book)), sheet="Old") == [{"Soil": "peat"}]


def test_typed_cells():
    row = [1, 1.0, 0.1 + 0.2, 0.1234567890123456, True, datetime.datetime(2024, 3, 1)]
    expected = ["1", "1", "0.3", "0.1234567890123456", "True", "2024-03-01"]
    assert cells(saved(workbook([row]))) == [expected]


def test_open_document_merges():
    def cell(text, extra=""):
        return f'<table:table-cell office:value-type="string" {extra}><text:p>{text}</text:p></table:table-cell>'  # noqa: E501

    rows = [
        cell("clay", 'table:number-rows-spanned="2"') + cell("yes"),
        "<table:covered-table-cell/>" + cell("no"),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="S">'
            + "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
            + "</table:table></office:document-content>",
        )
    assert cells(file.getvalue()) == [["clay", "yes"], ["clay", "no"]]


def test_damaged_workbook():
    with pytest.raises(csp_vs.InputError, match="not a readable workbook"):
        cells(saved(workbook(ROWS))[:900])


def test_encoding_passes_a_workbook_by_and_reaches_the_instances(cli, write):
    rows = [["Sol", "Light", "Grows"], ["glïna", "sun", "yes"], ["sand", "sun", "no"]]
    book = write(saved(workbook(rows)), "book.xlsx")
    instances = write("Sol,Light\nglïna,sun\n".encode("mac_roman"), "new.csv")
    answer = cli("predict", book, instances, "--encoding", "mac_roman", "--json").json
    assert [row["label"] for row in answer["predictions"]] == ["positive"]
    for words in (["learn", book], ["predict", book, book]):
        assert "--encoding does not apply" in cli(*words, "--encoding", "mac_roman").err
