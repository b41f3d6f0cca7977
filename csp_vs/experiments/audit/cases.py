"""The inputs that a learner is given: a table, or a hypergraph. Both have rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from csp_vs.formats.reader import read
from csp_vs.model.kinds.value import Value
from csp_vs.model.problem import Problem
from csp_vs.render.spreadsheet import csv_text


@dataclass(frozen=True)
class Examples:
    noun: ClassVar[str] = "table"
    file_name: ClassVar[str] = "table.csv"

    names: list[str]
    rows: list[list[str]]
    labels: list[bool]
    #: The words for a positive and a negative row.
    words: Sequence[str] = ("yes", "no")
    has_header: bool = True

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.names)

    @property
    def header(self) -> list[str]:
        return [*self.names, "Label"]

    @property
    def cells(self) -> list[list[str]]:
        """The rows, each with its label."""
        yes, no = self.words
        return [[*row, yes if label else no] for row, label in zip(self.rows, self.labels)]

    def text(self) -> str:
        return csv_text([self.header, *self.cells] if self.has_header else self.cells)

    def arguments(self) -> tuple[object, ...]:
        """What a function is called with."""
        return self.rows, self.labels

    def problem(self) -> Problem:
        attributes = [Value(name, [], declared=False) for name in self.names]
        return Problem.of(attributes, self.rows, self.labels)

    def part(self, rows: Sequence[int], columns: Sequence[int]) -> "Examples | None":
        """None without a positive row, as G then depends on domains that a table cannot state."""
        labels = [self.labels[row] for row in rows]
        if not any(labels) or not columns:
            return None
        cells = [[self.rows[row][column] for column in columns] for row in rows]
        return replace(self, names=[self.names[at] for at in columns], rows=cells, labels=labels)


@dataclass(frozen=True)
class Edges:
    """The vertices are 1 to n, and each is in some edge."""

    noun: ClassVar[str] = "hypergraph"
    file_name: ClassVar[str] = "edges.dat"

    cells: list[list[int]]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.cells), max(map(max, self.cells))

    @property
    def header(self) -> list[str]:
        return [str(column + 1) for column in range(self.shape[1])]

    def text(self) -> str:
        return "".join(" ".join(map(str, edge)) + "\n" for edge in self.cells)

    def arguments(self) -> tuple[object, ...]:
        return (self.cells,)

    def problem(self) -> Problem:
        return read(self.cells, format="hypergraph")

    def part(self, rows: Sequence[int], columns: Sequence[int]) -> "Edges | None":
        """None with no edge or an empty one, which programs write in different ways."""
        edges = [[v for v in self.cells[row] if v - 1 in columns] for row in rows]
        if not edges or not all(edges):
            return None
        used = sorted({vertex for edge in edges for vertex in edge})
        return Edges([[used.index(vertex) + 1 for vertex in edge] for edge in edges])


Case = Examples | Edges
