"""The kind `value`: a constraint is one value (Mitchell, Machine Learning, chapter 2)."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from csp_vs.model.attribute import Attribute
from csp_vs.model.cnf import Cnf
from csp_vs.model.literals import Literals
from csp_vs.runtime.bits import lowest


class Value(Attribute):
    """`?` is strictly more general than any value, even the only one."""

    kind = "value"
    names_unseen_values = False
    is_plain = True

    @property
    def constraint_count(self) -> int:
        return len(self.values)

    def constraint_at(self, index: int) -> int:
        return 1 << index

    def make_literals(self) -> Literals:
        return _single_points(self.size, len(self.values))

    def add_clauses(self, cnf: Cnf, accepts: Sequence[int], is_any: int) -> None:
        cnf.two_imply(accepts[: len(self.values)], is_any)
        if not self.declared:
            cnf.add(-accepts[-1], is_any)

    def to_json(self, constraint: int) -> Any:
        return self.values[lowest(constraint)]

    def from_json(self, data: Any) -> int:
        return 1 << self.named_point(data)


@lru_cache(64)
def _single_points(size: int, named: int) -> Literals:
    """Shared, since a wide table has thousands of attributes of one size."""
    return Literals(size, low=range(named), high=range(named))
