"""The words that start a boundary: `S:`, `G₄ =`, `Final General_h`, `Specific boundary for X`."""

import re
import unicodedata
from typing import NamedTuple

_NAMES = {"s": "S", "specific": "S", "g": "G", "general": "G", "generic": "G"}
_FINAL = {"final", "summary", "result", "resulting", "learned", "learnt"}
_PLAIN = _FINAL | {
    *("the", "most", "maximally", "set", "boundary", "hypothesis", "hypotheses", "is", "are", "h"),
    *("after", "row", "step", "member", "members", "of", "initial", "example", "instance"),
}
#: With one of these, the words are about a boundary and do not introduce it.
_ABOUT = re.compile(
    r"size|number|count|len|length|total|not|no|from|to|by|than|because|before|old|previous"
    r"|remov\w*|drop\w*|add\w*|discard\w*|delet\w*|candidates?|covers?|has|have|status|attributes"
)
# After any `===` or `[INFO]` come the words, with any `[4]` or `(G)` among them, and then a sign,
# a bracket or the line's end.
_HEAD = re.compile(
    r"(?:=+|\[[A-Z]{4,}\])?"
    r"""(?P<words>(?:[\w \t*#'"’.]|-(?!>)|,(?= ?[SG]_?\d)|(?<=\w)\[\d+\]|(?<=_)\{\d+\}|^\{(?=')"""
    r"|\((?:[SG]|\d+|(?:after|only|step|row|final|most|\d+ (?:mem|hyp))[\w ]*)\))++)"
    r"(?P<sign>:=|->|→|[:=]+(?:-?>)?|$|(?=[<⟨〈\[{(∅]))"
)
#: A longer text is a sentence or a row of data.
_MOST_WORDS = 14


class Label(NamedTuple):
    boundary: str
    words: tuple[str, ...]
    #: Mitchell writes `G0, G1, G2:` for a boundary that several steps share.
    numbers: tuple[int, ...]
    sign: str
    #: Where the text after the label starts.
    end: int

    @property
    def is_plain(self) -> bool:
        """Whether it has no words but those that labels usually have."""
        return all(word in _PLAIN or word in _NAMES for word in self.words)

    @property
    def is_final(self) -> bool:
        return not _FINAL.isdisjoint(self.words)


def find_label(text: str) -> Label | None:
    """The label that the text starts with."""
    head = _HEAD.match(text)
    if head is None:
        return None
    # NFKC makes digits of subscripts. A list's own numbering, or a count, is not a step.
    written = unicodedata.normalize("NFKC", head["words"])
    written = re.sub(r"^\d+\.|\((?:only|\d+ )[^)]*\)|['’]s\b", "", written)
    written = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", written)
    cased = re.findall(r"[^\W\d_]+", written)
    words = tuple(word.lower() for word in cased)
    named = {_NAMES[word] for word in words if word in _NAMES}
    if len(named) != 1 or len(words) > _MOST_WORDS or any(map(_ABOUT.fullmatch, words)):
        return None
    numbers = tuple(map(int, re.findall(r"\d{1,9}", written)))
    label = Label(named.pop(), words, numbers, head["sign"], head.end())
    # In a sentence such as `took 2 s`, a small letter is not a boundary.
    is_small_letter = {word for word in cased if word.lower() in _NAMES} <= {"s", "g"}
    if is_small_letter and not (label.is_plain and not written.strip()[0].isdigit()):
        return None
    return label
