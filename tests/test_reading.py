"""Files as people save them give the clean file's result, or one line that names the cause."""

import io
import unicodedata

import openpyxl
import pandas
import polars
import pytest
from conftest import ENJOYSPORT

import csp_vs
from csp_vs.runtime import limits

CLEAN = ENJOYSPORT.read_text()
HEADER, *BODY = CLEAN.splitlines()
G = [["sunny", *"?????"], ["?", "warm", *"????"]]


def lines(rows):
    return "\n".join(rows) + "\n"


def positions(problem):
    members = (member.to_json() for member in csp_vs.learn(problem).G)
    return [
        [member.get(name, "?").lower() for name in problem.language.names] for member in members
    ]


def workbook(*sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


VARIANTS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "aligned with spaces": CLEAN.replace(",", "   "),
    "space after comma": CLEAN.replace(",", " , "),
    "quoted": lines(",".join(f'"{x}"' for x in row.split(",")) for row in [HEADER, *BODY]),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom, no header": lines(BODY).encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "cp1252": CLEAN.replace("Strong", "Très fort").encode("cp1252"),
    "titles": "Days out\nFrom the book, chapter 2\n\n" + CLEAN,
    "title of six cells": "Days out, by Aldo, A, B, C, D\n" + CLEAN,
    "padded title": "Days out,,,,,,\n,,,,,,\n" + CLEAN,
    "blank lines": CLEAN.replace("\n", "\n\n"),
    "empty columns": lines(f",{row},," for row in [HEADER, *BODY]),
    "some trailing commas": lines([HEADER, BODY[0] + ",", *BODY[1:]]),
    "id": lines([f"Nr,{HEADER}", *(f"{n},{row}" for n, row in enumerate(BODY, 7))]),
    "id without a name": lines([HEADER, *(f"{n},{row}" for n, row in enumerate(BODY))]),
    "full stop": CLEAN.replace("Sunny", "Sunny.", 1),
    "mixed case": CLEAN.replace("Sunny", "SUNNY", 1).replace("yes", "Yes", 1),
    "unicode forms": CLEAN.replace("Strong", unicodedata.normalize("NFD", "Thé"), 1).replace(
        "Strong", "Thé"
    ),
    "numbered rows": lines(
        [*(f"{n} {row.replace(',', ' ')}" for n, row in enumerate(BODY)), "end"]
    ),
    "xlsx": workbook([["Days out"], [], *(row.split(",") for row in [HEADER, *BODY])]),
    **{
        f"{yes}/{no}": CLEAN.replace("yes", yes).replace(",no", f",{no}")
        for yes, no in [
            ("Y", "N"),
            ("TRUE", "FALSE"),
            ("1", "0"),
            ("+", "-"),
            ("p", "n"),
            ("是", "否"),
        ]
    },
}


@pytest.mark.parametrize("name", VARIANTS)
def test_ordinary_variants(name, write):
    problem = csp_vs.read(write(VARIANTS[name]))
    assert (len(problem), positions(problem)) == (4, G)


ERRORS = {
    "ragged": (lines([HEADER, BODY[0], "Sunny,Warm,yes", *BODY[1:]]), [], "line 3"),
    "ragged first row": (lines(["Sunny,Warm,yes", *BODY]), [], "line 1"),
    "too long": (lines([HEADER, BODY[0] + ",x", *BODY[1:]]), [], "line 2"),
    "missing label": (CLEAN.replace(",no", ","), [], "row 3 (line 4): the label"),
    "unknown labels": (CLEAN.replace(",no", ",maybe"), [], "'yes', 'maybe'. Name the positive"),
    "positive matches nothing": (CLEAN, ["--positive", "yep"], "matches no row"),
    "short codes": ("g,label\nAa,yes\naa,no\n", [], "--case"),
    "header twice": (CLEAN + CLEAN, ["--positive", "yes"], "line 6 repeats the header"),
    "open quote": (CLEAN.replace("Normal", '"Normal'), [], "line 2"),
    "same names": (CLEAN.replace("AirTemp", "Sky"), [], "two attributes are named 'Sky'"),
    "no such column": (CLEAN, ["--target", "Mood"], "--target 'Mood'"),
    "empty": ("", [], "no table"),
    "binary": (bytes(range(256)) * 4, [], "not text"),
    "word among numbers": (
        "x,l\n1,yes\n2,no\nNA,no\n",
        ["--kind", "interval"],
        "row 3 (line 4): 'NA'",
    ),
    "two sheets": (workbook([["a", "yes"]], [["b", "no"]]), [], "--sheet"),
    "bad vertex": ("1 2\n3 x\n", ["--format", "hypergraph"], "line 2: 'x'"),
    "bad arff": (
        "@relation r\n@attribute a {x}\n@attribute l {yes,no}\n@data\nz,yes\n",
        [],
        "line 5",
    ),
    "bad option": (CLEAN, ["--limit", "-1"], "--limit"),
}


@pytest.mark.parametrize("name", ERRORS)
def test_bad_input_gets_one_line(name, write, cli):
    content, options, cause = ERRORS[name]
    status, out, err = cli("learn", write(content), *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err


def test_a_declared_domain_is_closed(write, cli):
    status, _, err = cli(
        "learn", ENJOYSPORT, "--schema", write('[attributes]\nSky = ["Sunny"]', "s.toml")
    )
    assert status == 2 and "row 3" in err and "'Rainy' is not a value of 'Sky'" in err


def test_a_lone_positive_in_the_first_row_is_kept(write):
    assert len(csp_vs.read(write("a,b,yes\nc,d,no\n"))) == 2
    assert len(csp_vs.read(write("a,b,cat\nc,d,dog\n"), positive="cat")) == 2
    assert len(csp_vs.read(write("a,b,yes\n"))) == 1


def test_options_override_what_is_inferred(write):
    path = write("index,g,y\n1,Aa,y\n2,aa,n\n3,aa,n\n")
    options = {"header": True, "case": "sensitive"}
    assert csp_vs.read(path, **options).language.names == ["g"]
    assert csp_vs.read(path, id_column=False, **options).language.names == ["index", "g"]
    assert csp_vs.read(path, kind="interval", **options).language.names == ["index", "g"]
    assert csp_vs.read(path, schema={"index": [1, 2, 3]}, **options).language.names == [
        "index",
        "g",
    ]
    assert csp_vs.learn(csp_vs.read(path, header=True, case="insensitive")).status == "collapsed"


def test_missing_cells(write, cli):
    path = write("a,b,l\nNA,?,yes\nNone,,no\nnull,x,no\n")
    assert cli("learn", path, "--json").json["S"] == [{"a": "NA"}]
    assert "2 missing cells" in cli("learn", path).out
    assert cli("learn", path, "--json", "--missing", "NA").json["S"] == [{"b": "?"}]


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert cli("learn", "-", "--json").json["G"] == [{"Sky": "Sunny"}, {"AirTemp": "Warm"}]


def test_classic_indices(write):
    schema = write("2\nsky 2 sunny rainy\nwind 3 strong weak calm\n", "hypothesis.txt")
    space = csp_vs.learn(csp_vs.read(write("2\n1 3 1\n2 3 0\n", "samples.txt"), schema=schema))
    assert [member.to_json() for member in space.S] == [{"sky": "sunny", "wind": "calm"}]
    with pytest.raises(csp_vs.InputError, match="promises 3 rows"):
        csp_vs.read(write("3\n1 3 1\n", "samples.txt"), schema=schema)


def test_sparse_arff_with_numbers(write):
    text = "@relation r\n@attribute a {x,y,z}\n@attribute n integer [0,9]\n@attribute l {no,yes}\n"
    space = csp_vs.learn(csp_vs.read(write(text + "@data\n{2 yes}\n{1 4.5}\n{0 ?}\n", "t.arff")))
    assert [member.to_json() for member in space.G] == [{"a": "x", "n": {"lt": 4.5}}]
    assert space.problem.attributes[0].values == ("x", "y", "z")


def test_numbers_and_their_notice(write, cli):
    path = write("x;l\n1,5;yes\n2,5;yes\n4;no\n")
    assert "--kind interval" in cli("learn", path).err
    space = csp_vs.learn(csp_vs.read(path, kind="interval"))
    assert [space.classify([x]) for x in (2, 3.3, 4, 7)] == [
        "positive",
        "unknown",
        *["negative"] * 2,
    ]


@pytest.mark.parametrize("library", [pandas, polars])
def test_frames(library):
    frame = library.read_csv(ENJOYSPORT)
    problem = csp_vs.read(frame)
    assert positions(problem) == G
    assert csp_vs.learn(problem).predict(frame[frame.columns[::-1]])[2].label == "negative"
    gaps = csp_vs.read(library.DataFrame({"a": [5.0, None], "b": ["x", None], "l": [True, False]}))
    assert (gaps.row(0), gaps.row(1)) == ({"a": "5", "b": "x"}, {"a": "?", "b": "?"})


@pytest.mark.parametrize(
    "instances",
    [
        CLEAN,
        lines(BODY),
        lines(f"{7 * n},{row.rpartition(',')[0]}" for n, row in enumerate(BODY)),
        lines(row.rpartition(",")[0] for row in BODY),
        lines(f"{n},{row.rpartition(',')[0]}" for n, row in enumerate(BODY)),
        lines(";".join(row.upper().split(",")[::-1]) for row in [HEADER, *BODY]),
    ],
)
def test_instances_are_matched_by_name_or_position(instances, write, cli):
    answers = cli("predict", ENJOYSPORT, write(instances), "--json").json["predictions"]
    assert [answer["label"] for answer in answers] == [
        "positive",
        "positive",
        "negative",
        "positive",
    ]


def test_instances_that_lack_a_column(write, cli):
    status, _, err = cli("predict", ENJOYSPORT, write(CLEAN.replace("Wind", "Gust")))
    assert status == 2 and "no column named 'Wind'" in err


@pytest.mark.parametrize(
    "limit", ["ROWS", "ATTRIBUTES", "CELLS", "DISTINCT_VALUES", "FIELD_CHARACTERS", "FILE_BYTES"]
)
def test_limits_are_refused(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(csp_vs.TooLarge, match="the limit is 3"):
        csp_vs.read(ENJOYSPORT)


def test_notes_outlast_changes_to_the_rows(write):
    problem = csp_vs.read(write("Soil,Grows\nclay,yes\nsand,no\n"))
    assert "header on line 1" in problem.notes[0]
    assert problem.select([0]).narrowed().notes == problem.notes
    assert csp_vs.learn(problem).add(["loam"], True).problem.notes == problem.notes
