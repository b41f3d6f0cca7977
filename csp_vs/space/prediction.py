"""The answer about one instance."""

from dataclasses import dataclass
from typing import Any

from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import Label
from csp_vs.text.messages import digits

#: In arrays, a label is its position in `Label`.
NEGATIVE, POSITIVE, UNKNOWN = range(3)


@dataclass(frozen=True, eq=False)
class Prediction:
    label: Label
    votes_for: int | None = None
    votes_against: int | None = None
    #: For a certain answer: training rows, from 1, that force it.
    rows: tuple[int, ...] | None = None
    #: For an unknown one: a member that covers the instance, and one that does not.
    accepted_by: Hypothesis | Dnf | None = None
    rejected_by: Hypothesis | Dnf | None = None

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"label": str(self.label)}
        if self.votes_for is not None and self.votes_against is not None:
            data |= {
                "votes_for": digits(self.votes_for),
                "votes_against": digits(self.votes_against),
            }
        if self.rows is not None:
            data["reason"] = {"rows": list(self.rows)}
        elif self.accepted_by is not None and self.rejected_by is not None:
            members = {"accepted_by": self.accepted_by, "rejected_by": self.rejected_by}
            data["reason"] = {key: member.to_json() for key, member in members.items()}
        return data

    def __repr__(self) -> str:
        parts = [str(self.label)]
        if self.votes_for is not None and self.votes_against is not None:
            parts.append(f"{digits(self.votes_for)} for, {digits(self.votes_against)} against")
        if self.rows is not None:
            parts.append(
                f"forced by row{'s' * (len(self.rows) != 1)} {', '.join(map(str, self.rows))}"
            )
        elif self.accepted_by is not None and self.accepted_by == self.rejected_by:
            parts.append(f"{self.accepted_by} accepts it or not, depending on its missing cells")
        elif self.accepted_by is not None:
            parts.append(f"{self.accepted_by} accepts it, {self.rejected_by} does not")
        return "  ".join(parts)
