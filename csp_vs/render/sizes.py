"""The result of `count`, as text and as JSON."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from csp_vs.errors import TooLarge, Undecided
from csp_vs.text.messages import counted, digits, quote

_TITLES = {
    "hypotheses": "hypothesis space",
    "size": "version space",
    "S_size": "S",
    "G_size": "G",
    "by": "breakdown of G",
}

#: A number of hypotheses, or such numbers by size or by attribute.
Count = int | Mapping[int, int] | Mapping[str, int]


@dataclass(frozen=True, repr=False)
class Sizes:
    #: By JSON key: the count, or what stopped it.
    outcomes: Mapping[str, Count | Undecided | TooLarge]
    epsilon: float
    delta: float
    #: The PAC bound, if the size of the language is known.
    examples: int | None
    #: "size" or "attribute", if G is broken down.
    by: str | None = None
    #: The S of a plain space has one member at most, which is not worth a line of text.
    shows_S: bool = True

    @property
    def is_undecided(self) -> bool:
        return any(isinstance(outcome, Undecided) for outcome in self.outcomes.values())

    def notices(self) -> Iterator[str]:
        for key, outcome in self.outcomes.items():
            if isinstance(outcome, Undecided):
                yield f"undecided ({_TITLES[key]}): {outcome}"
            elif isinstance(outcome, TooLarge):
                yield f"the {_TITLES[key]} is not counted: {outcome}"

    def _counts(self) -> dict[str, str | None]:
        return {
            key: digits(outcome) if isinstance(outcome, int) else None
            for key, outcome in self.outcomes.items()
            if key != "by" and not isinstance(outcome, TooLarge)
        }

    def _breakdown(self) -> dict[str, str] | None:
        counts = self.outcomes["by"]
        if not isinstance(counts, Mapping):
            return None
        return {str(name): digits(count) for name, count in counts.items()}

    def _breakdown_lines(self) -> list[str]:
        counts = self._breakdown()
        if counts is None:
            return [f"G by {self.by}: undecided"]
        show = str if self.by == "size" else quote
        return [f"G by {self.by}:", *(f"  {show(name)}: {n}" for name, n in counts.items())]

    def to_json(self) -> dict[str, Any]:
        pac = {"epsilon": self.epsilon, "delta": self.delta, "examples": self.examples}
        verdict = {"verdict": "undecided"} if self.is_undecided else {}
        by = {"by": self._breakdown()} if self.by else {}
        return {**self._counts(), **by, "pac": pac, **verdict}

    def __repr__(self) -> str:
        lines = [
            f"{_TITLES[key]}: {text or 'undecided'}"
            for key, text in self._counts().items()
            if key != "S_size" or self.shows_S
        ]
        if self.by:
            lines += self._breakdown_lines()
        if self.examples:
            risk = f"ε = {self.epsilon}, δ = {self.delta}"
            lines.append(f"PAC bound: {counted(self.examples, 'example')} for {risk}")
        return "\n".join(lines)
