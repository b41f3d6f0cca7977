"""What a reader knows about a table that a model needs, once it has left the table behind."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from csp_vs.model.origin import Origin, origin_of
from csp_vs.model.problem import Problem
from csp_vs.runtime.bits import Ints


@dataclass(frozen=True)
class TableOrigin(Origin):
    #: With one class against the rest, these name the negative rows and the positive ones.
    classes: tuple[str, ...] = ("negative", "positive")
    #: For each row its class, if the table was read for all of its classes.
    row_classes: Ints | None = field(default=None, compare=False)
    #: By attribute, the cells that were taken for a value which is spelled otherwise.
    spellings: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False)
    has_decimal_commas: bool = False
    #: What the user has chosen, and `rules` must therefore not choose: kinds, by attribute, and N.
    fixed_kinds: frozenset[str] = frozenset()
    has_max_negatives: bool = False


def table_origin_of(problem: Problem) -> TableOrigin:
    """With the defaults, for a problem that came from no table."""
    origin = origin_of(problem)
    return origin if isinstance(origin, TableOrigin) else TableOrigin(**asdict(origin))
