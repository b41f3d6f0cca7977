"""Random tables, written in every format and spelling, read back as themselves or are refused."""

import csv
import io
from dataclasses import dataclass
from random import Random

import numpy as np
import openpyxl
import pandas
import polars
import pytest

import csp_vs

DOMAINS = {
    "colour": ["red", "green", "blue"],
    "size": ["big", "small"],
    "town": ["New York", "Oslo", "São Paulo", "Zürich"],
    "note": ["hot, dry", 'a "b"', "wet; cold", "it's"],
    "windy": ["yes", "no"],
    "legs": ["0", "2", "4", "8"],
    "weight": ["0.5", "1.25", "7.5", "-3.5"],
    "grade": ["A", "B", "C"],
    "smoker": ["smoker", "never"],
    "bit": ["0", "1"],
}
#: The positive label comes first. The last three are no known pair, so they need `positive=`.
LABELS = [
    *(("yes", "no"), ("Y", "N"), ("TRUE", "FALSE"), ("1", "0"), ("+", "-"), ("T", "F")),
    *(("positive", "negative"), ("sick", "well"), ("cat", "dog", "hen"), ("3", "5", "7")),
]
TABLES = 250


@dataclass
class Table:
    names: list
    rows: list
    labels: list
    classes: tuple

    @property
    def options(self):
        return {"positive": self.classes[0]} if self.classes in LABELS[-3:] else {}


def random_table(random, plain=False):
    """With `plain`, no value has a space in it."""
    usable = [name for name in DOMAINS if not plain or name not in ("town", "note")]
    names, classes = random.sample(usable, random.randint(2, 6)), random.choice(LABELS)
    rows = [
        ["?" if random.random() < 0.02 else random.choice(DOMAINS[name]) for name in names]
        for _ in range(random.choice([4, 6, 10, 30]))
    ]
    labels = [*classes[:2], *random.choices(classes, k=len(rows) - 2)]
    random.shuffle(labels)
    return Table(names, rows, labels, classes)


def laid_out(random, table, header, ids=True):
    """The rows with the label in some position and perhaps an id, and the options they need."""
    options, names = table.options, list(table.names)
    at = random.choice([len(names)] * 3 + [0, 1])
    rows = [[*row[:at], label, *row[at:]] for row, label in zip(table.rows, table.labels)]
    name = random.choice(["class", "Label", "Y", "sold", table.classes[0] + "?"])
    if ids and at and random.random() < 0.3:
        rows = [[str(n), *row] for n, row in enumerate(rows, random.choice([0, 1, 101]))]
        names.insert(0, random.choice(["id", "No.", "", "Day"]))
        at += 1
    names.insert(at, name)
    is_named_so = header and name in ("class", "Label")
    if at < len(names) - 1 and not (is_named_so and random.random() < 0.5):
        options["target"] = name if header and random.random() < 0.5 else at + 1
    return [names, *rows] if header else rows, options


def with_titles(random, rows):
    titles = random.choice([[], [], [], [["Survey"]], [["Survey of 2020"], []], [["# by Ann"]]])
    if random.random() < 0.5:
        titles = [title + [""] * (len(rows[0]) - len(title)) for title in titles]
    return titles + rows


def delimited(random, write):
    separator = random.choice(",;\t| ")
    table = random_table(random, plain=separator == " ")
    rows, options = laid_out(random, table, header=random.random() < 0.6)
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=separator,
        quoting=random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        lineterminator=random.choice(["\n", "\r\n", "\r", "\n\n"]),
    ).writerows(rows if separator == " " else with_titles(random, rows))
    encoding = random.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    if encoding == "cp1252":
        options["encoding"] = encoding
    return table, write(text.getvalue().encode(encoding)), options


def workbook(random, write):
    table, book, saved = random_table(random), openpyxl.Workbook(), io.BytesIO()
    rows, options = laid_out(random, table, header=random.random() < 0.6)
    for row in with_titles(random, rows):
        book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
    book.save(saved)
    return table, write(saved.getvalue(), "table.xlsx"), options


def arff(random, write):
    def quoted(cell):
        return cell if cell == "?" else "'" + cell.replace("'", "\\'") + "'"

    table, is_sparse = random_table(random), random.random() < 0.5
    (names, *rows), options = laid_out(random, table, header=True, ids=False)
    domains = [DOMAINS.get(name, table.classes) for name in names]
    lines = ["% A comment", "@relation r"]
    for name, domain in zip(names, domains):
        lines.append(f"@attribute {quoted(name)} {{{','.join(map(quoted, domain))}}}")
    lines.append("@data")
    for row in rows:
        stated = (f"{at} {quoted(x)}" for at, x in enumerate(row) if x != domains[at][0])
        lines.append("{" + ", ".join(stated) + "}" if is_sparse else ",".join(map(quoted, row)))
    return table, write("\n".join(lines), "table.arff"), options


def classic(random, write):
    table = random_table(random, plain=True)
    table.rows = [[random.choice(DOMAINS[name]) for name in table.names] for _ in table.rows]
    schema, lines = [str(len(table.names))], [str(len(table.rows))]
    for name in table.names:
        schema.append(" ".join([name, str(len(DOMAINS[name])), *DOMAINS[name]]))
    for row, label in zip(table.rows, table.labels):
        indices = [DOMAINS[name].index(cell) + 1 for name, cell in zip(table.names, row)]
        lines.append(" ".join(map(str, [*indices, int(label == table.classes[0])])))
    options = {"schema": write("\n".join(schema), "hypothesis.txt")}
    return table, write("\n".join(lines), "samples.txt"), options


def numbered(random, write):
    table = random_table(random, plain=True)
    lines = [
        " ".join([str(n), *row, "Yes" if label == table.classes[0] else "No"])
        for n, (row, label) in enumerate(zip(table.rows, table.labels))
    ]
    return table, write("\n".join([*lines, "end"]), "rows.txt"), {}


def frame(random, write):
    table = random_table(random)
    (names, *rows), options = laid_out(random, table, header=True)
    columns = {name: list(column) for name, column in zip(names, zip(*rows))}
    records = [dict(zip(names, row)) for row in rows]
    make = random.choice([pandas.DataFrame, polars.DataFrame, lambda _: records])
    return table, make(columns), options


def lists(random, write):
    table, header = random_table(random), random.random() < 0.5
    rows, options = laid_out(random, table, header)
    make = random.choice([list, np.array, pandas.DataFrame] if header else [list, np.array])
    return table, make(rows), options | ({"header": True} if header else {})


@pytest.mark.parametrize("spell", [delimited, workbook, arff, classic, numbered, frame, lists])
def test_a_table_reads_back_as_itself_or_is_refused(spell, write):
    seeds = range(TABLES * 4 if spell is delimited else TABLES // 2)
    refused, misread = [], []
    for seed in seeds:
        table, data, options = spell(Random(seed), write)
        try:
            problem = csp_vs.read(data, **options)
        except csp_vs.InputError as error:
            assert "--" in str(error) or "header=" in str(error), f"seed {seed} names no option"
            refused.append(seed)
            continue
        rows = [list(problem.row(at).values()) for at in range(len(problem))]
        labels = [label == table.classes[0] for label in table.labels]
        if (rows, problem.labels.tolist()) != (table.rows, labels):
            misread.append(seed)
    assert not misread
    assert len(refused) < 0.1 * len(seeds)
