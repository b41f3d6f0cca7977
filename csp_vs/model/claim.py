"""What somebody says S and G are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import prod

from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language
from csp_vs.model.packed import Packed

#: The version of the JSON that `learn` writes and that claims are read from.
RESULT_FORMAT = 1


@dataclass(frozen=True)
class Claim:
    """Repeats are kept, since they are faults. A claim of collapse has nothing in S or G."""

    #: The problem's language, widened by any unseen values that the claim names.
    language: Language
    S: Sequence[Hypothesis]
    #: G is every conjunction of one hypothesis from each factor. Usually there is one factor.
    factors: Sequence[Packed]
    #: How many times G lists ∅.
    empties: int = 0

    @classmethod
    def of(cls, language: Language, S: Iterable[Hypothesis], G: Iterable[Hypothesis]) -> "Claim":
        members = list(G)
        proper = [member for member in members if not member.is_empty]
        return cls(language, list(S), [Packed.of(language, proper)], len(members) - len(proper))

    @property
    def G_size(self) -> int:
        return prod(map(len, self.factors)) + self.empties

    def member(self, choice: dict[int, Hypothesis]) -> Hypothesis:
        """The member of G with these parts, and with the first of every other factor."""
        member = Hypothesis(self.language, {})
        for index, factor in enumerate(self.factors):
            member &= choice[index] if index in choice else factor[0]
        return member


@dataclass(frozen=True)
class DnfClaim:
    language: Language
    S: Sequence[Dnf]
    G: Sequence[Dnf]
