"""Which of a table's values and attribute names a line of text mentions, in any notation."""

import re
from typing import NamedTuple

from csp_vs.model.language import Language
from csp_vs.runtime.budget import check_time
from csp_vs.text.cells import fold
from csp_vs.text.numbers import parse_number

#: A number, a word, or one other character. `Size:big` and `size_big` both come apart.
_PIECE = re.compile(r"\d++(?:\.\d++)?(?![^\W_])|[^\W_]++|\S")
#: A longer name or value is known by its start, which bounds the work for each piece of a line.
_LONGEST_PHRASE = 6
WILDCARDS = {"?", "*", "∅", "_", "all", "any", "anything"}
_NEGATIONS = {"not", "except", "¬", "~", "≠"}
_OPERATORS = {*"=<>≤≥→⇒∧∨∈∉&|^!", *"[](){}⟨⟩〈〉«»", *_NEGATIONS}
#: These make a constraint only straight after a name, as in `Size: big` and `Size is big`.
_LINKS = {":", "is", "equals"}


class Mentions(NamedTuple):
    pieces: list[str]
    names: int
    #: The values that are words, and those that are numbers.
    words: int
    numbers: int
    #: Whether a name stands next to an operator, a bracket or a wildcard.
    constrains_name: bool

    @property
    def values(self) -> int:
        return self.words + self.numbers

    @property
    def has_wildcard(self) -> bool:
        return not WILDCARDS.isdisjoint(self.pieces) or self.pieces.count("-") > self.values

    @property
    def could_constrain(self) -> bool:
        """Whether a value or a name comes with a wildcard, bracket, operator or another value."""
        if self.constrains_name or (self.values and self.values + self.names > 1):
            return True
        if self.values and self.has_wildcard:
            return True
        # A lone number with a sign is a statistic, as in `accuracy = 1`.
        return bool(self.words) and not _OPERATORS.isdisjoint(self.pieces)


class Vocabulary:
    def __init__(self, language: Language) -> None:
        self._names = {_phrase(name) for name in language.names}
        self._values: set[tuple[str, ...]] = set()
        for attribute in language:
            check_time()
            self._values.update(map(_phrase, attribute.spellings))
        self._has_scale = any(attribute.on_scale for attribute in language)

    def mentions(self, text: str) -> Mentions:
        pieces = _PIECE.findall(fold(text))
        names = words = numbers = at = 0
        constrains_name = False
        while at < len(pieces):
            check_time()
            phrase = self._phrase_at(pieces, at)
            end = at + len(phrase)
            if phrase in self._names:
                names += 1
                before, after = set(pieces[max(at - 1, 0) : at]), set(pieces[end : end + 1])
                is_signed = (before | after) & (_OPERATORS | WILDCARDS) or after & _LINKS
                constrains_name = constrains_name or bool(is_signed)
            elif parse_number("".join(phrase)) is not None:
                numbers += self._has_scale or phrase in self._values
            else:
                words += phrase in self._values
            at = end
        return Mentions(pieces, names, words, numbers, constrains_name)

    def _phrase_at(self, pieces: list[str], at: int) -> tuple[str, ...]:
        """The longest name or value that starts here, or else the one piece."""
        for length in range(_LONGEST_PHRASE, 1, -1):
            phrase = tuple(pieces[at : at + length])
            if phrase in self._names or phrase in self._values:
                return phrase
        return (pieces[at],)


def _phrase(text: str) -> tuple[str, ...]:
    return tuple(_PIECE.findall(fold(text))[:_LONGEST_PHRASE])
