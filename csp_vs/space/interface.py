"""What every case of version space answers. Rows and instances are encoded, and count from 0."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import ClassVar, Generic, Literal, NamedTuple, Protocol, TypeVar

from csp_vs.errors import Unsupported
from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.runtime.bits import Ints

Status = Literal["collapsed", "converged", "open"]
Member = TypeVar("Member", covariant=True)

#: In arrays, a label is its position in `Label`.
NEGATIVE, POSITIVE, UNKNOWN = range(3)


class Boundary(Protocol[Member]):
    """S or G. It may be too large to hold, so it is only streamed and counted."""

    def __iter__(self) -> Iterator[Member]: ...

    def count(self) -> int: ...


@dataclass(frozen=True)
class Listed(Generic[Member]):
    """A boundary small enough to hold."""

    members: Sequence[Member]

    def __iter__(self) -> Iterator[Member]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, index: int) -> Member:
        return self.members[index]

    def count(self) -> int:
        return len(self.members)

    def __repr__(self) -> str:
        return repr(list(self.members))


class Query(NamedTuple):
    """Instances, one a row, and what is wanted for each besides its label."""

    instances: Ints
    #: The attributes that the instances were given without. No member constrains them.
    absent: Sequence[int] = ()
    votes: bool = False
    reasons: bool = False
    #: The answer is over all hypotheses that get at most this many rows wrong.
    errors: int = 0


class Reason(NamedTuple):
    #: For a certain answer: training rows that force it.
    rows: Sequence[int] | None = None
    #: For an unknown one: a member that covers the instance, and one that does not.
    accepted_by: Hypothesis | Dnf | None = None
    rejected_by: Hypothesis | Dnf | None = None


class Answers(NamedTuple):
    """An entry for each instance. What was not asked for is None."""

    labels: Ints
    #: How many members cover each instance. One with a missing cell has no votes.
    votes: list[int | None] | None = None
    reasons: list[Reason] | None = None


class Split(NamedTuple):
    """An instance, and how many members cover it."""

    instance: Ints
    votes: int
    #: Whether it is proved that no instance, or none in the pool, splits the space more evenly.
    optimal: bool = False
    pool_row: int | None = None


class Space(Protocol[Member]):
    """The hypotheses that fit one problem. All is worked out when first asked for.

    A case inherits from this. It must define the abstract methods. Each of the others raises
    `Unsupported` unless the case defines it.
    """

    #: The case, as the message of `Unsupported` names it.
    name: ClassVar[str]
    problem: Problem

    @property
    @abstractmethod
    def status(self) -> Status: ...

    @property
    @abstractmethod
    def S(self) -> Boundary[Member]: ...

    @property
    @abstractmethod
    def G(self) -> Boundary[Member]: ...

    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def hypothesis_count(self) -> int:
        """The size of the language, whatever the rows."""

    @abstractmethod
    def members(self) -> Iterable[Member]: ...

    @abstractmethod
    def contains(self, hypothesis: object) -> bool: ...

    @abstractmethod
    def needed_attributes(self) -> Collection[int] | None:
        """The attributes that can affect an answer, or None for all."""

    @abstractmethod
    def predict(self, query: Query) -> Answers:
        """Raises `Collapsed` if no hypothesis fits."""

    def unsupported(self, job: str) -> Unsupported:
        return Unsupported(f"{job} is not supported for {self.name}")

    def refuse_votes_and_errors(self, query: Query) -> None:
        """For a case that gives only labels and reasons."""
        if query.votes:
            raise self.unsupported("--votes")
        if query.errors:
            raise self.unsupported("--errors")

    def ask(self, pool: Query | None) -> Split | None:
        """The instance, of all or of a pool, that splits the members most evenly, if any does."""
        raise self.unsupported("ask")

    def sample(self, count: int, random: Random) -> Sequence[Member]:
        """Members drawn independently and exactly uniformly."""
        raise self.unsupported("sample")

    def conflict(self) -> list[int]:
        """Rows that cannot all hold, though they can without any one of them, or else none."""
        raise self.unsupported("explain")

    def rows_to_drop(self) -> list[int]:
        """The fewest rows without which some hypothesis fits."""
        raise self.unsupported("repair")

    def intersection(self, other: Problem) -> Problem:
        """The problem whose members are those of both this space and the other problem's."""
        raise self.unsupported("intersection")

    def is_subset(self, other: Problem) -> bool:
        """Whether every member fits the other problem too."""
        raise self.unsupported("comparing spaces")

    def equals(self, other: "Space[object]") -> bool:
        raise self.unsupported("comparing spaces")
