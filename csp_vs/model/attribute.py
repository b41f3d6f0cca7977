"""What every kind of attribute has in common."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

from csp_vs.model.cnf import Cnf
from csp_vs.model.literals import Literals
from csp_vs.runtime.bits import elements, span
from csp_vs.text.domain import Domain
from csp_vs.text.messages import quote

KINDS: dict[str, type["Attribute"]] = {}


class Attribute(Domain):
    """A column and the constraints that a hypothesis may put on it.

    The domain is cut into *points* 0..size-1: the values, then "anything else" if the domain
    is inferred. Point `size` is a missing cell. A *constraint* is the set of points that it
    accepts, as the bits of an integer. Only `?` accepts a missing cell.

    A subclass that sets `kind` is registered under that name. It describes its constraints
    three times over: by number, as literals and as clauses. Each is used to check the others.
    It also says how they are written, through the methods of `Domain`.
    """

    #: Whether a constraint can single out a value that no row has shown.
    names_unseen_values: ClassVar[bool] = True

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    # What a kind must define.

    @property
    @abstractmethod
    def constraint_count(self) -> int:
        """How many constraints there are besides `?`."""

    @abstractmethod
    def constraint_at(self, index: int) -> int:
        """Each constraint other than `?`, once, for index in range(constraint_count)."""

    @abstractmethod
    def make_literals(self) -> Literals: ...

    @abstractmethod
    def add_clauses(self, cnf: Cnf, accepts: Sequence[int], is_any: int) -> None:
        """Allow exactly this kind's constraints, and all variables false, on these variables.

        accepts[p] means "point p is accepted". It is given that `is_any` implies them all.
        """

    # What follows from the above.

    @cached_property
    def any(self) -> int:
        """The constraint `?`."""
        return span(0, self.size)

    @cached_property
    def every_point(self) -> int:
        return span(0, self.size - 1)

    @cached_property
    def literals(self) -> Literals:
        return self.make_literals()

    def copies(self, names: Iterable[str]) -> Iterator[Self]:
        """The same domain under other names, far quicker than making each afresh."""
        shared = vars(self) | {"any": self.any, "literals": self.literals}
        for name in names:
            other = object.__new__(type(self))
            other.__dict__ = shared.copy()
            other.name = name
            yield other

    def constraints(self) -> Iterator[int]:
        yield self.any
        yield from map(self.constraint_at, range(self.constraint_count))

    def closure(self, points: int) -> int:
        """The tightest constraint that accepts these points, of which there is at least one."""
        return self.literals.closure(points)

    def to_sympy(self, constraint: int) -> Any:
        from sympy import Not, Or, Symbol

        def one_of(points: int) -> Any:
            pairs = (f"{quote(self.name)}={quote(self.values[p])}" for p in elements(points))
            return Or(*map(Symbol, pairs))

        if constraint >> len(self.values):
            return Not(one_of(self.every_point ^ constraint))
        return one_of(constraint)
