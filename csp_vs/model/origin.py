"""Where a problem came from. The mathematics never looks at it."""

from dataclasses import dataclass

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


def origin_of(problem: Problem) -> Origin:
    """The defaults, for a problem that was not read from a table."""
    return Origin(problem.target, problem.columns, problem.is_hypergraph, problem.notes)
