"""What a failed check reports. Witnesses, line numbers and words are added outside the checker."""

from typing import Generic, Literal, NamedTuple, TypeVar

Member = TypeVar("Member")
Boundary = Literal["S", "G"]


class Flaw(NamedTuple, Generic[Member]):
    #: A "wrong" member is claimed and does not belong. A "needless_empty" one is ∅ in a G that has
    #: other members.
    kind: Literal["wrong", "needless_empty", "duplicate", "missing"]
    boundary: Boundary
    member: Member
    #: The member's place in the claim's list, if it has one.
    place: int | None = None


class Misstatement(NamedTuple):
    """A key of a JSON claim whose value is false."""

    key: str
    stated: object
    true: object
