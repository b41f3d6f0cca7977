"""Which row is the header, which column the id and which the label: decided, or asked for."""

import numpy as np
import pandas
import polars
import pytest

import csp_vs


def table(text):
    return text.replace(" / ", "\n") + "\n"


ARFF = "@relation r / @attribute class {0,1} / @attribute door {1,2} / @attribute roof {1,2}"
ARFF += " / @data / 0,2,2 / 1,1,2 / 1,1,1"
DAYS = "storeys,roof,let / 1,flat,no / 2,flat,yes / 3,tiled,"

#: The text, the options, the number of rows, and the attributes.
DECIDED = {
    "ranks": ("x,r,l / 5,1st,yes / 2,2nd,no / 4,3rd,no", {"kind": "interval"}, 3, "x r"),
    "header ends in Y": ("V1,V2,Y / oak,old,Y / elm,new,N", {}, 2, "V1 V2"),
    "header of words above numbers": ("w,h,y / 3,4,y / 5,9,n", {}, 2, "w h"),
    "truth table": ("A,B,F / T,T,T / T,F,F / F,T,F / F,F,F", {}, 4, "A B"),
    "long table": ("tree,age,Y" + " / oak,old,Y / elm,new,N" * 30, {}, 60, "tree age"),
    "name is the positive label": ("w,h,ill / 3,4,ill / 5,9,well", {"positive": "ill"}, 2, "w h"),
    "name is a value": ("vegan,age,fit / vegan,30,yes / other,41,no", {}, 2, "vegan age"),
    "numbers as names": ("0,1,2 / 0,1,1 / 1,1,0", {}, 2, "0 1"),
    "years as names": ("2019,2020,grew / 5,7,yes / 6,2,no", {}, 2, "2019 2020"),
    "header in a comment": ("# legs,fur,pet / 4,soft,yes / 8,none,no", {}, 2, "# legs fur"),
    "lone class first": (
        "oak,old,ash / oak,new,fir / elm,old,yew / elm,new,fir",
        {"positive": "fir"},
        4,
        "a1 a2",
    ),
    "lone numeric class first": ("4,1,9 / 2,1,3 / 5,0,2", {"positive": 3}, 3, "a1 a2"),
    "lone negative first": ("elm,new,N / oak,old,Y / oak,old,Y", {}, 3, "a1 a2"),
    "stray word among numbers": ("NA,oak,yes / 3,oak,no / 7,elm,no", {}, 3, "a1 a2"),
    "rows that start with #": ("# 1,oak,yes / # 2,elm,no", {}, 2, "a1 a2"),
    "title is the first name": (
        "tree / tree,age,fell / oak,old,yes / elm,new,no",
        {},
        2,
        "tree age",
    ),
    "running numbers that change nothing": (DAYS + "yes", {}, 3, "roof"),
    "running numbers kept": (DAYS + "no", {"id_column": False}, 3, "storeys roof"),
    "running numbers dropped": (DAYS + "no", {"id_column": True}, 3, "roof"),
    "plain id name": (DAYS.replace("storeys", "S. No") + "no", {}, 3, "roof"),
    "shuffled id": ("UserID,roof,let / 7,flat,no / 2,flat,yes / 5,tiled,no", {}, 3, "roof"),
    "id among intervals": ("id,x,l / 1,5,no / 2,3,yes / 3,9,no", {"kind": "interval"}, 3, "x"),
    "row names": ("age,fell / oak,90,yes / elm,12,no", {"id_column": True}, 2, "age"),
    "class first": (ARFF, {}, 3, "door roof"),
    "class first, positive given": (ARFF, {"positive": 1}, 3, "door roof"),
    "class is an attribute": ("class,sex,saved / 1,f,1 / 3,m,0 / 2,m,0", {}, 3, "class sex"),
    "label declared": ("a,l / x,yes / z,no", {"schema": {"l": ["yes", "no"]}}, 2, "a"),
}


@pytest.mark.parametrize("name", DECIDED)
def test_decided(name, write):
    text, options, rows, attributes = DECIDED[name]
    problem = csp_vs.read(write(table(text)), **options)
    assert (len(problem), " ".join(problem.language.names)) == (rows, attributes)


PLAIN = "tree,age,fell / oak,old,yes / elm,new,no"
REFUSED = {
    "units": ("x,w,l / 1,5 kg,yes / 2,7 kg,no / 4,9 kg,no", {"kind": "interval"}, "row 1 .*'5 kg'"),
    "thousands": ("x;w;l / 1;900;yes / 2;1 200,5;no", {"kind": "interval"}, "row 2 .*'1 200,5'"),
    "wavelengths": (
        "1.5,2.5,4,9,ore / 7,3,5,1,tin / 2,8,1,4,zinc",
        {"positive": "tin"},
        "--header",
    ),
    "positions": ("0,1,2,3,4 / 7,3,5,1,4 / 2,8,1,4,6", {"positive": 6}, "--header"),
    "header or positive row": ("tree,age,Y / oak,old,Y / elm,old,N", {}, "line 1 .* --no-header"),
    "typo in the first label": ("oak,old,yse / oak,new,yes / elm,old,no", {}, "line 1 .* --header"),
    "first label missing": ("1.5,2.5, / 3.5,1.5,yes / 2,2,no", {}, "row 1 .* column 3 is missing"),
    "short first row": (
        "ash,yes / oak,old,big,yes / elm,new,big,no / elm,old,big,no",
        {},
        "line 1",
    ),
    "comment or row": ("# ash,old,yes / oak,old,yes / elm,new,no", {}, "line 1 may be a comment"),
    "repeated header": (
        "w,h,kind / 1,2,ash / w,h,kind / 3,4,fir",
        {"positive": "ash"},
        "line 3 repeats the header",
    ),
    "row names": ("age,fell / oak,90,yes / elm,12,no", {}, "2 names.* --id-column"),
    "id decides S": (DAYS + "no", {}, "'storeys' .* --no-id-column"),
    "id decides sets": (DAYS + "yes", {"kind": "set"}, "'storeys' .* --no-id-column"),
    "id decides terms": (DAYS + "yes", {"terms": 2}, "'storeys' .* --no-id-column"),
    "two labels": ("label,a,b / 1,0,1 / 0,1,1 / 0,0,0", {}, "'label' or 'b'.* --target"),
    "label first": (
        "ash,t,f,t / ash,t,t,? / fir,f,t,f / fir,f,f,t",
        {},
        r"column 4 is missing.* --target: perhaps 1 \('ash', 'fir'\)$",
    ),
    "pair first": ("fell,tree / yes,oak / no,elm / no,ash", {}, "--target: perhaps 'fell'"),
    "named label": ("wet,class / yes,oak / no,elm", {}, "--positive, or mend a typo$"),
    "kind fits nothing": (PLAIN, {"kind": "interval"}, "--kind interval applies to none"),
    "target ignored": (PLAIN, {"target": "fell", "ignore": 3}, "'fell' .* --target and --ignore"),
    "all ignored": (PLAIN, {"ignore": [1, 2, 3]}, "leaves no column"),
    "id is the label": ("yes,oak / no,elm", {"target": 1, "id_column": True}, "it is the label"),
    "label against schema": (PLAIN, {"schema": {"fell": ["yes", "n"]}}, "row 2 .* 'no' is not"),
    "ignored against schema": (PLAIN, {"ignore": 1, "schema": {"tree": ["oak"]}}, "'elm' is not"),
    "names of its own": (ARFF, {"header": False}, "header does not apply"),
    "no table": ("", {"schema": {"a": ["x"]}, "target": "b"}, "--target"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refused(name, write):
    text, options, message = REFUSED[name]
    with pytest.raises(csp_vs.InputError, match=message):
        csp_vs.read(write(table(text)), **options)


ROWS = [["tree", "age", "fell"], ["oak", "old", "yes"], ["elm", "new", "no"]]


@pytest.mark.parametrize(
    "make", [list, np.array, pandas.DataFrame, lambda rows: polars.DataFrame(rows, orient="row")]
)
def test_options_apply_to_tables_in_memory(make):
    problem = csp_vs.read(make(ROWS), header=True)
    assert (len(problem), problem.language.names) == (2, ["tree", "age"])
    assert csp_vs.read(make(ROWS), header=True, id_column=True).language.names == ["age"]
    assert len(csp_vs.read(make(ROWS[1:]), header=False)) == 2


def test_a_header_in_memory_never_becomes_a_row():
    with pytest.raises(csp_vs.InputError, match="header=True"):
        csp_vs.read(ROWS, positive="yes")
    with pytest.raises(csp_vs.InputError, match="names its own columns"):
        csp_vs.read(pandas.DataFrame(ROWS[1:], columns=ROWS[0]), header=False)


def test_a_format_that_fixes_the_label_may_have_an_attribute_named_class(write):
    schema = write("2\nclass 2 0 1\nwet 2 0 1\n", "hypothesis.txt")
    problem = csp_vs.read(write("2\n1 2 1\n2 1 0\n", "samples.txt"), schema=schema)
    assert (problem.language.names, problem.labels.tolist()) == (["class", "wet"], [True, False])


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("row,wood,ok / 1,oak,yes / 2,oak,no / 3,elm,no", "--id-column"),
        ("n,wood,ok / 1,oak,yes / 2,oak,no / 3,elm,no", "--id-column"),
        ("a,b,n / oak,old,y / oak,new,n", "--header"),
        ("Wood,Age,1 / oak,old,1 / elm,new,0 / oak,new,1", "--header"),
        ("Wood,Age,True / oak,old,True / elm,new,False", "--header"),
    ],
)
def test_a_guess_that_changes_the_boundaries_is_not_made(text, option, write):
    with pytest.raises(csp_vs.InputError, match=option):
        csp_vs.read(write(table(text)))


def test_a_last_column_that_holds_the_positive_label_stays_the_label(write):
    path = write(table("class,wood,grade / 0,oak,1 / 1,oak,2 / 1,elm,2"))
    assert csp_vs.read(path, positive="1").language.names == ["class", "wood"]


@pytest.mark.parametrize("header", [None, True])
def test_the_header_that_numpy_writes(header, write):
    assert len(csp_vs.read(write(table("# u,v,y / oak,old,yes / elm,old,no")), header=header)) == 2


def test_versions_are_values_and_two_weights_are_amounts(write):
    assert len(csp_vs.read(write(table("x,v,ok / 5,2.0.1,yes / 3,2.0.4,no")), kind="interval")) == 2
    with pytest.raises(csp_vs.InputError, match="'7 g'"):
        csp_vs.read(write(table("x,w,ok / 5,7 g,yes / 3,8 g,no")), kind="interval")


def test_a_header_in_a_list_of_instances_gets_no_answer(write):
    space = csp_vs.learn(csp_vs.read(write(table("wood,age,ok / oak,old,yes / elm,old,no"))))
    with pytest.raises(csp_vs.InputError, match="looks like a header"):
        space.predict([["age", "wood"], ["old", "oak"]])
