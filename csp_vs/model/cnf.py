"""A formula in conjunctive normal form, with variables numbered from 1 as in DIMACS."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from csp_vs.runtime.bits import Ints


@dataclass
class Cnf:
    """Helper variables are defined both ways, so they never multiply the models."""

    variables: int = 0
    clauses: list[list[int]] = field(default_factory=list)

    def new(self) -> int:
        self.variables += 1
        return self.variables

    def add(self, *literals: int) -> None:
        self.clauses.append(list(literals))

    def any_of(self, literals: Sequence[int]) -> int:
        """A literal that is true exactly when one of these is."""
        if len(literals) == 1:
            return literals[0]
        gate = self.new()
        self.add(-gate, *literals)
        self.clauses += [[gate, -literal] for literal in literals]
        return gate

    def all_of(self, literals: Sequence[int]) -> int:
        return -self.any_of([-literal for literal in literals])

    def running_any(self, literals: Sequence[int]) -> list[int]:
        """For each position, a literal that says "this one or an earlier one is true"."""
        running = list(literals[:1])
        for literal in literals[1:]:
            running.append(self.any_of([running[-1], literal]))
        return running

    def two_imply(self, literals: Sequence[int], consequence: int) -> None:
        """If two of the literals are true, so is the consequence. Linear in size."""
        for earlier, literal in zip(self.running_any(literals[:-1]), literals[1:]):
            self.add(-earlier, -literal, consequence)

    def flat(self) -> Ints:
        """All clauses end to end, each closed by 0."""
        return np.array([x for clause in self.clauses for x in (*clause, 0)], np.int64)

    def dimacs_lines(self, comments: Iterable[str] = ()) -> Iterator[str]:
        yield from (f"c {comment}\n" for comment in comments)
        yield f"p cnf {self.variables} {len(self.clauses)}\n"
        yield from (" ".join(map(str, [*clause, "0\n"])) for clause in self.clauses)

    def dimacs(self) -> str:
        return "".join(self.dimacs_lines())


@dataclass(frozen=True)
class FlatCnf:
    """A finished formula with no Python object for any clause."""

    variables: int
    _numbers: Ints

    def flat(self) -> Ints:
        return self._numbers

    @property
    def clauses(self) -> list[list[int]]:
        numbers, ends = self._numbers.tolist(), np.flatnonzero(self._numbers == 0).tolist()
        return [numbers[last + 1 : end] for last, end in zip([-1, *ends], ends)]

    def dimacs(self) -> str:
        return Cnf(self.variables, self.clauses).dimacs()


Formula = Cnf | FlatCnf
