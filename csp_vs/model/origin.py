"""Where a problem came from. The mathematics never looks at it."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from csp_vs.model.problem import Problem


@dataclass(frozen=True)
class Origin:
    """What a reader knew about a table, besides its examples."""

    #: The name of the column of labels.
    target: str = "label"
    #: The names of all columns of the table, ids and the label included.
    columns: tuple[str, ...] = ()
    is_hypergraph: bool = False
    #: What the reader inferred, for the user to check.
    notes: tuple[str, ...] = ()
    #: Whether `--missing` was given, in which case it holds for files of instances too.
    has_chosen_marks: bool = False
    #: Whether `--encoding` did not apply here, so that a file of instances must use it.
    has_unused_encoding: bool = False


class InputFile(NamedTuple):
    #: Without its folder, which is nobody else's business.
    name: str
    sha256: str


class Reading(NamedTuple):
    """What it takes to read the same problem again."""

    data: InputFile | None
    schema: InputFile | None
    #: The options that were given, as JSON.
    options: dict[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class ReadProblem(Problem):
    """What `read` gives. Problems that are made from it keep its origin."""

    origin: Origin = Origin()
    #: `replace` drops this, and rightly: a problem with other rows is not what the file holds.
    reading: Reading | None = field(default=None, init=False)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.origin.notes


def origin_of(problem: Problem) -> Origin:
    """The defaults, for a problem that was not read from a table."""
    return problem.origin if isinstance(problem, ReadProblem) else Origin()


def reading_of(problem: Problem) -> Reading | None:
    return problem.reading if isinstance(problem, ReadProblem) else None


def with_origin(problem: Problem, **changes: Any) -> ReadProblem:
    """The problem, with these fields of its origin changed."""
    examples = {own.name: getattr(problem, own.name) for own in fields(Problem)}
    return ReadProblem(**examples, origin=replace(origin_of(problem), **changes))
