"""What somebody says S and G are."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Any, ClassVar

from csp_vs.errors import InputError, Unsupported
from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.packed import Packed
from csp_vs.runtime import bits

#: The version of the JSON that `learn` writes and that claims are read from.
RESULT_FORMAT = 1
#: The value that a claim keeps for its key `hitting_sets`, if that lists the members of its G.
SETS_OF_G = "the sets of G"


def no_line(index: int) -> int | None:
    return None


@dataclass(frozen=True, kw_only=True)
class Stated:
    """What a claim holds besides its members."""

    #: The extras that are checked, and those that only describe how the claim was made.
    KNOWN_KEYS: ClassVar[set[str]] = {
        *("rows", "attributes", "missing_cells", "status", "S_size", "G_size"),
        *("note", "hitting_sets"),
    }

    #: "SG", or the one boundary that the claim is about.
    boundaries: str = "SG"
    #: The keys of a JSON claim besides S and G, with their values.
    extras: Mapping[str, Any] = field(default_factory=dict)
    #: Whether the text lists a boundary more than once, as a trace does.
    has_earlier_lists: bool = False
    #: The line that a member came from, by its index. Any ∅ in G comes after the other members.
    S_line: Callable[[int], int | None] = field(default=no_line, compare=False)
    G_line: Callable[[int], int | None] = field(default=no_line, compare=False)

    @property
    def unchecked(self) -> list[str]:
        """The extras that an inspection of the claim does not vouch for."""
        about_G = set() if "G" in self.boundaries else {"G_size", "status"}
        known = self.KNOWN_KEYS - about_G
        return [key for key in self.extras if key not in known]


@dataclass(frozen=True)
class Claim(Stated):
    """Repeats are kept, since they are faults. A claim of collapse has nothing in S or G."""

    KNOWN_KEYS = Stated.KNOWN_KEYS | {"collapsed_at", "min_positives", "max_negatives"}

    #: The problem's language, widened by any unseen values that the claim names.
    language: Language
    #: That of a tolerant space has many members, so it comes packed unless it lists ∅.
    S: Sequence[Hypothesis] | Packed
    #: G is every conjunction of one hypothesis from each factor. Usually there is one factor.
    factors: Sequence[Packed]
    #: How many times G lists ∅.
    empties: int = 0
    #: G is claimed to be complete only among the members that constrain at most so many attributes.
    max_literals: int | None = None
    #: For each numbered step, a function that reads its claim about that many rows.
    steps: Mapping[int, Callable[[], "Claim"]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.max_literals is not None and "G" not in self.boundaries:
            raise InputError("--max-literals is about G, and the claim is S alone")
        if self.max_literals is not None and len(self.factors) > 1:
            raise Unsupported("--max-literals is not supported with G_factors: list the members")

    @classmethod
    def of(cls, language: Language, S: Iterable[Hypothesis], G: Iterable[Hypothesis]) -> "Claim":
        members = list(G)
        proper = [member for member in members if not member.is_empty]
        return cls(language, list(S), [Packed.of(language, proper)], len(members) - len(proper))

    @property
    def G_size(self) -> int:
        return prod(map(len, self.factors)) + self.empties

    @cached_property
    def longer_members(self) -> int:
        """How many listed members are above `max_literals`. A product is never capped."""
        if self.max_literals is None:
            return 0
        (G,) = self.factors
        suspects = G.select(bits.sizes(G.words) > self.max_literals)
        return int((suspects.constraint_counts() > self.max_literals).sum())

    def lists(self, boundary: str) -> list[Packed]:
        """The factors of a boundary, without any ∅."""
        if boundary == "G":
            return list(self.factors)
        if isinstance(self.S, Packed):
            return [self.S]
        return [Packed.of(self.language, (member for member in self.S if not member.is_empty))]

    def member(self, choice: dict[int, Hypothesis]) -> Hypothesis:
        """The member of G with these parts, and with the first of every other factor."""
        member = Hypothesis(self.language, {})
        for index, factor in enumerate(self.factors):
            member &= choice[index] if index in choice else factor[0]
        return member


@dataclass(frozen=True)
class DnfClaim(Stated):
    KNOWN_KEYS = Stated.KNOWN_KEYS | {"terms", "hypothesis"}

    language: Language
    S: Sequence[Dnf]
    G: Sequence[Dnf]
