"""What any kind of group gives the reports: its records, tables and plots, as plain data."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from csp_vs.experiments.bench.suite import Group
from csp_vs.experiments.outcome import Record


class TextTable(NamedTuple):
    #: The header, and the rows below it.
    rows: list[list[str]]
    #: Sentences that go wherever the table does.
    notes: Sequence[str] = ()


class Point(NamedTuple):
    x: float
    y: float
    #: The ends of its error bar, if it has one.
    bar: tuple[float, float] | None = None


class Plot(NamedTuple):
    #: It also names the plot's files.
    title: str
    x_label: str
    y_label: str
    #: A line that is named after a contestant has that contestant's colour, marker and place.
    lines: Mapping[str, Sequence[Point]]
    notes: Sequence[str] = ()
    logarithmic: bool = True
    #: Whether x doubles from one point to the next, and so needs a logarithmic axis too.
    doubling: bool = False


class Section(Protocol):
    """A group's results. The terminal, the page, LaTeX and the plots all come from these."""

    @property
    def group(self) -> Group: ...

    @property
    def agree(self) -> bool:
        """False makes the exit status 1."""

    def rows(self) -> Iterable[Record]:
        """For `results.csv`: the task's record, in which `report.COLUMNS` are looked up."""

    def tables(self) -> Iterable[TextTable]: ...

    def plots(self) -> Iterable[Plot]: ...

    def to_json(self) -> dict[str, Any]: ...
