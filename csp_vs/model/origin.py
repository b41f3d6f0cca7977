"""Where a problem came from. The mathematics never looks at it."""

from dataclasses import dataclass, fields, replace
from typing import Any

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


@dataclass(frozen=True, eq=False, repr=False)
class ReadProblem(Problem):
    """What `read` gives. Problems that are made from it keep its origin."""

    origin: Origin = Origin()

    @property
    def notes(self) -> tuple[str, ...]:
        return self.origin.notes


def origin_of(problem: Problem) -> Origin:
    """The defaults, for a problem that was not read from a table."""
    return problem.origin if isinstance(problem, ReadProblem) else Origin()


def with_origin(problem: Problem, **changes: Any) -> ReadProblem:
    """The problem, with these fields of its origin changed."""
    examples = {field.name: getattr(problem, field.name) for field in fields(Problem)}
    return ReadProblem(**examples, origin=replace(origin_of(problem), **changes))
