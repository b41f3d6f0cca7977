"""ARFF as Weka writes and reads it."""

from random import Random

import pytest

import csp_vs
from csp_vs.formats.files import arff
from csp_vs.formats.options import Options
from csp_vs.formats.reader import read_instances
from csp_vs.formats.source import Source
from csp_vs.formats.syntax.arff_header import cell_of
from csp_vs.formats.syntax.arff_tokens import tokens

HEAD = (
    "@relation r\n@attribute fur {long,short}\n@attribute legs numeric\n@attribute pet {yes,no}\n"
)
CLEAN = HEAD + "@data\nlong,4,yes\nshort,0,no\n?,2,no\n"
ROWS = [["long", "4", "yes"], ["short", "0", "no"], ["", "2", "no"]]
MARKED = "@relation r\n@attribute key {'?',x}\n@attribute l {yes,no}\n@data\n'?',yes\nx,no\n?,no\n"


def cells(text):
    grid = arff.read(Source("t.arff", text.encode(), "utf-8"), Options())
    return [grid.row(row) for row in range(len(grid))]


SPELLINGS = {
    "comments": "% a\n" + CLEAN.replace("\n", " % it's {so}\n  % more\n"),
    "tabs": CLEAN.replace(" ", "\t").replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "capitals": CLEAN.replace("@attribute", "@ATTRIBUTE").replace("@data", "@Data"),
    "quotes": CLEAN.replace("long", "'long'").replace("short", '"short"').replace("fur", "'fur'"),
    "weights": CLEAN.replace("yes\n", "yes,{2}\n").replace("no\n", "no {0.5}\n"),
    "attribute weights": CLEAN.replace("numeric", "REAL {2}").replace("short}", "short} {3}"),
    "range": CLEAN.replace("numeric", "INTEGER [0, 9]"),
    "no gap": CLEAN.replace("fur {", "fur{"),
    "string": CLEAN.replace("{long,short}", "string"),
    "sparse": HEAD + "@data\n{1 4}\n{0 short, 2 no}, {3}\n{0 ?,1 2,2 'no'} % c\n",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_spellings_give_the_same_cells(name):
    assert cells(SPELLINGS[name]) == ROWS


def test_random_values_come_back():
    random = Random(7)

    def quoted(value):
        mark = random.choice("'\"")
        escaped = value.replace("\\", "\\\\").replace(mark, "\\" + mark).replace("\t", "\\t")
        return mark + escaped + mark

    for _ in range(200):
        words = ("".join(random.choices("ab ,'\"%{}\\?\té", k=3)).strip() for _ in range(4))
        values = sorted(set(words) - {""})
        rows = [random.choices(values, k=2) for _ in range(3)]
        domain = "{" + ",".join(map(quoted, values)) + "}"
        lines = ["@relation r", f"@attribute a {domain}", "@attribute b string", "@data"]
        lines += [random.choice([",", "\t", " , "]).join(map(quoted, row)) for row in rows]
        assert cells("\n".join(lines)) == rows


def test_long_list_before_a_comment(write):
    values = ",".join(f"s{n}" for n in range(5000))
    text = CLEAN.replace("short}", f"short,{values}}} % many")
    assert len(csp_vs.read(write(text)).attributes[0].values) == 5002


@pytest.mark.parametrize(
    ("declared", "cell", "iso"),
    [
        ("", "2021-03-04T05:06:07", "2021-03-04T05:06:07"),
        ("dd/MM/yyyy", "04/03/2021", "2021-03-04"),
        ("\"d MMM yy 'at' h:mm a\"", "'4 Mar 21 at 5:06 PM'", "2021-03-04T17:06:00"),
        ("'yyyy-MM-dd HH:mmZ'", "'2021-03-04 05:06+0100'", "2021-03-04T04:06:00"),
    ],
)
def test_dates_become_iso(declared, cell, iso):
    assert cells(f"@relation r\n@attribute d date {declared}\n@data\n{cell}\n?") == [[iso], [""]]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("numeric", "relational", "line 3: 'legs' is relational"),
        ("numeric", "number", "line 3: 'number' is not a type"),
        ("legs", "fur", "line 3: two attributes"),
        ("short}", "short", "line 2: the values"),
        ("short}", "short,''}", "line 2: 'fur' declares an empty value"),
        ("numeric", "date yyyy-MM", "line 6: '4' is not a date"),
        ("long,4", "'long,4", "line 6: a quote is not closed"),
        ("long,4", "long,4,4", "line 6: the row has 4 values"),
        ("long,4", "long,four", r"line 6\): 'four' is not a number"),
        ("0,no", "0,nope", r"line 7\): 'nope' is not declared"),
        ("long,4,yes", "{3 yes}", "line 6: '3' is not an index"),
        ("long,4,yes", "{1 1, 1 2}", "line 6: the index 1 is given twice"),
        ("4,yes", "4,yes,{heavy}", "line 6: the weight"),
        ("@data\n", "", "line 5: expected @attribute or @data"),
    ],
)
def test_faults_name_their_line(old, new, message, write):
    with pytest.raises(csp_vs.InputError, match=message):
        csp_vs.read(write(CLEAN.replace(old, new)))


def test_dates_are_ordered(write):
    head = "@relation r\n@attribute day date dd.MM.yyyy\n@attribute l {yes,no}\n@data\n"
    space = csp_vs.learn(csp_vs.read(write(head + "31.01.2020,yes\n01.02.2020,no\n")))
    assert [member.to_json() for member in space.G] == [{"day": {"lt": "2020-02-01"}}]


def test_quoted_mark_is_a_value(write):
    problem = csp_vs.read(write(MARKED))
    assert problem.points[:, 0].tolist() == [0, 1, 2]
    assert [member.to_json() for member in csp_vs.learn(problem).G] == [{"key": "?"}]


def test_missing_option(write):
    text = CLEAN.replace("short}", "short,NA}") + "NA,-1,no\nlong,NaN,no\n"
    problem = csp_vs.read(write(text), missing=["NA", -1])
    fur, legs = problem.attributes
    assert (fur.values, legs.values) == (("long", "short"), ("0", "2", "4"))
    assert problem.points[2:, 0].tolist() == [fur.size, fur.size, 0]
    assert problem.points[3:, 1].tolist() == [legs.size] * 2


def test_kind_value_applies_to_numbers(write):
    assert csp_vs.read(write(CLEAN), kind="value").attributes[1].kind == "value"


def test_instances_keep_their_own_marks(write):
    from_arff = csp_vs.read(write(MARKED))
    from_csv = csp_vs.read(write("key,l\n?,yes\nx,no\n"), missing="NA")
    arff_file, csv_file = write(MARKED, "new.arff"), write("key\n?\nx\n", "new.csv")
    assert read_instances(arff_file, from_arff, None).points[:, 0].tolist() == [0, 1, 2]
    assert read_instances(csv_file, from_arff, None).points[:, 0].tolist() == [2, 1]
    key = from_csv.attributes[0]
    expected = [key.point("?"), key.point("x"), key.size]
    assert read_instances(arff_file, from_csv, None).points[:, 0].tolist() == expected


def test_simply_quoted_rows_read_as_their_tokens_do():
    random = Random(0)
    cells = ["a", "'a'", "?", "'?'", "'a,b'", "'%'", "'{'", "a\\b", "'a\\'b'", "''", "a'b", "'é'"]
    for _ in range(500):
        text = ",".join(random.choices(cells, k=3))
        if row := arff._plain_row(text):
            assert ["" if x == "?" else x for x in row] == list(map(cell_of, tokens(text)))
    assert arff._plain_row("'a',?,b") == ["a", "?", "b"]
