"""One step of a trace of candidate elimination."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

#: A hypothesis, or its text or JSON.
Member = TypeVar("Member")
Item = TypeVar("Item")


@dataclass(frozen=True)
class Some(Generic[Item]):
    """The start of a list that may be too long to show, and the length of all of it."""

    first: Sequence[Item] = ()
    total: int = 0

    @property
    def left_out(self) -> int:
        return self.total - len(self.first)


@dataclass(frozen=True)
class Step(Generic[Member]):
    """The boundaries after a row, and how it changed them. Row 0 is the start.

    Each pair is an old member and a new one that was made from it.
    """

    row: int
    S: Sequence[Member]
    G: Some[Member]
    generalised: Sequence[tuple[Member, Member]] = ()
    removed_from_S: Sequence[Member] = ()
    specialised: Some[tuple[Member, Member]] = Some()
    removed_from_G: Some[Member] = Some()
