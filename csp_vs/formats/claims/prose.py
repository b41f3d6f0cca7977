"""Telling text that could be a hypothesis from text that is plainly something else."""

import re
from itertools import pairwise

from csp_vs.formats.claims.members import MemberReader
from csp_vs.formats.claims.positional import ANY_MARKS, EMPTY_MARKS
from csp_vs.formats.claims.syntax import GROUP, SIGNS, TOKEN, unquoted

#: After these words, hypotheses are plainly not members of a boundary.
OTHER_HYPOTHESES = re.compile(
    r"(?i)version.?space|\b(targets?|test\w*|predict\w*|classif\w*|quer\w+)\b"
)
#: After these, or those above, a list of values is an instance.
OTHER_SUBJECT = re.compile(
    OTHER_HYPOTHESES.pattern
    + r"|\b(examples?|instances?|samples?|rows?|steps?|iteration|train\w*|attributes?|status"
    + r"|data(set)?)\b"
)


def could_be_member(text: str, reader: MemberReader, is_among_bare: bool = False) -> bool:
    """Whether the whole text could be a hypothesis without brackets.

    Among members that have no brackets, the right number of words is enough.
    """
    tokens = TOKEN.findall(text)
    words = [unquoted(token) for token in tokens if token not in (",", ";", "|", *SIGNS)]
    if reader.is_named(text) or "?" in words or words.count("*") > 1:
        return True
    known = sum(word == "*" or reader.is_some_value(word) for word in words)
    width = len(reader.language)
    if width in (len(words), tokens.count(",") + 1):
        is_row = tokens.count(",") + 1 == len(words) == width > 2
        if is_row or (len(words) == width and (known or is_among_bare)):
            return True
    return bool(words) and 2 * known >= len(words) and not text.endswith(":")


def has_a_constraint(text: str, reader: MemberReader) -> bool:
    """Whether there is more to go on than the number of words, which a sentence may have too."""
    words = [unquoted(token) for token in TOKEN.findall(text) if token not in (",", ";")]
    if reader.is_named(text) or {"?", "*", *SIGNS}.intersection(words):
        return True
    is_all_marks = {word.lower() for word in words} <= ANY_MARKS | EMPTY_MARKS
    return is_all_marks or any(map(reader.is_some_value, words))


def holds_member(text: str, reader: MemberReader) -> bool:
    """Whether a hypothesis stands among other words. An instance with its class is not one."""
    if re.search(r"(?<!\w)\?|[⟨⟩∅]|(?<!\w)<\w", text):
        return not OTHER_HYPOTHESES.search(re.split(r"[<⟨\[({]", text)[0])
    tokens = TOKEN.findall(re.sub(r"[\[\](){}]", " ", text))
    if any(reader.is_named(f"{a}{b}") for a, b in pairwise(tokens) if b in SIGNS):
        return not OTHER_SUBJECT.search(text)
    groups = [group.group()[1:-1] for group in GROUP.finditer(text)]
    is_instance = OTHER_SUBJECT.search(text) or re.search(r"[\])>] ?(->|=>|→|is\b|:)", text)
    return not is_instance and any(could_be_member(group, reader) for group in groups)
