"""A reading option is honoured or refused, and the limits hold while reading."""

import io
import os
import sys

import pytest

import csp_vs
from csp_vs.formats.files import delimited
from csp_vs.formats.options import Options
from csp_vs.formats.source import Source
from csp_vs.runtime import limits

TABLE = "hue,ok\nred,yes\nblue,no\n"
ARFF = "@relation r\n@attribute a {x,y}\n@attribute l {yes,no}\n@data\nx,yes\n"


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (TABLE, {"sheet": "One"}),
        (ARFF, {"separator": ";"}),
        (ARFF, {"header": False}),
        ("1 a Yes\n2 b No\nend\n", {"separator": ","}),
        ("PK\x03\x04", {"encoding": "utf-8"}),
        ("1 2\n", {"missing": "2", "format": "hypergraph"}),
        ("1 2\n", {"case": "sensitive", "format": "hypergraph"}),
        ("1 2\n", {"id_column": False, "format": "hypergraph"}),
    ],
)
def test_formats_refuse_what_they_do_not_take(text, options, write):
    name = next(iter(options)).replace("_", "-")
    with pytest.raises(csp_vs.InputError, match=f"--{name} does not apply"):
        csp_vs.read(write(text), **options)


@pytest.mark.parametrize("name", ["format", "separator", "sheet", "encoding"])
def test_rows_in_memory_refuse_file_options(name):
    with pytest.raises(csp_vs.InputError, match=f"--{name} does not apply"):
        csp_vs.read([["red", "yes"]], **{name: "csv"})


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("header", 0), ("header", "no"), ("id_column", "hue"), ("sheet", 1), ("schema", 3)],
        *[("target", ["ok"]), ("target", True), ("ignore", [1.5]), ("positive", ["yes"])],
        *[("missing", {"a": 1}), ("separator", 9), ("encoding", b"x"), ("format", ["csv"])],
    ],
)
def test_wrong_types(name, value, write):
    with pytest.raises(csp_vs.InputError, match=f"{name} must be"):
        csp_vs.read(write(TABLE), **{name: value})


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        ('hue = ["red", "blue"]\n[attributes]\n', "'hue' must stand inside"),
        ('[attributes]\nhue = ["red"]\n"hue " = ["blue"]\n', "two attributes"),
    ],
)
def test_no_part_of_a_schema_is_skipped(schema, message, write):
    with pytest.raises(csp_vs.InputError, match=message):
        csp_vs.read(write(TABLE), schema=write(schema, "schema.toml"))


def cells(text):
    grid = delimited.read(Source("t", text.encode()), Options())
    return [grid.row(row) for row in range(len(grid))]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("'a', 'l'\n'red' , 'yes'\n'blue', 'no'\n", "red"),
        ("a,l\n'dark red',yes\nblue,no\n", "dark red"),
        ("a,l\n'red, dark',yes\nblue,no\n", "red, dark"),
        ("'a' 'l'\n'dark red' 'yes'\n'sky blue' 'no'\n", "dark red"),
        ("'a';'l'\n'it''s';'yes'\n'it\\'s not';'no'\n", "it's"),
        ("a,l\n'tis,yes\n5',no\n", "'tis"),
        ("a,l\n'n',yes\nrock,no\n", "'n'"),
        ("a,l\n'=A1',yes\n'-x,no\n", "=A1'"),
        ("a,l\n\"'red'\",yes\n\"'blue'\",no\n", "'red'"),
    ],
)
def test_single_quotes_and_apostrophes(text, value):
    assert cells(text)[:2] == [["a", "l"], [value, "yes"]]


def test_apostrophes_in_neighbouring_cells():
    assert cells("a,b,l\n'tis,5',yes\n'twas,6',no\n")[1] == ["'tis", "5'", "yes"]


def test_word_with_and_without_quotes():
    with pytest.raises(csp_vs.InputError, match=r"line 2.*with and without single quotes"):
        cells("a,l\n'red',yes\nred,no\n")


def test_markup_in_a_cell_does_not_choose_the_encoding():
    assert cells("a,l\n<meta charset=koi8-r>,yes\ncafé,no\n")[2] == ["café", "no"]


def test_size_limit_holds_for_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TABLE.encode())))
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(csp_vs.InputError, match="too many bytes in standard input"):
        csp_vs.read("-")


def test_time_limit_holds_for_a_silent_pipe(monkeypatch):
    reading, writing = os.pipe()
    with open(reading) as stdin, open(writing, "w"):
        monkeypatch.setattr(sys, "stdin", stdin)
        with pytest.raises(csp_vs.Undecided), csp_vs.budget(timeout=0.05):
            csp_vs.read("-")
