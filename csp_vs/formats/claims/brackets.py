"""The members in brackets on one line of a claim, and the labels that follow them."""

import re
from typing import NamedTuple

from csp_vs.formats.claims.labels import Label, find_label
from csp_vs.formats.claims.syntax import GROUP
from csp_vs.runtime.budget import check_time

_GROUP_OR_EMPTY = re.compile(rf"{GROUP.pattern}|∅")
#: A remark after the last bracket, such as `# most general`.
_COMMENT = re.compile(r"(?<=[\]>⟩)}]) +#[A-Za-z ]*$")
_BULLET = r"(?:\d+[.):]|[-•*]|[hgs]_?\d+ ?[:=])"
#: What may stand between members in brackets.
_GAP = re.compile(rf"(?:[\s,;{{}}\[\]()]|\.(?!\.)|\band\b|{_BULLET}\s*$)*+")
#: A label is short. Looking at no more characters than this keeps a very long line linear.
_LONGEST_LABEL = 200


class Written(NamedTuple):
    """A member's line, and its text with any brackets. Only a DNF has several terms."""

    line: int
    terms: list[str]


def split_comment(text: str) -> tuple[str, str]:
    """The text before a remark that follows the last bracket, and that remark."""
    comment = _COMMENT.search(text)
    return (text[: comment.start()], comment[0].strip()) if comment else (text, "")


def in_brackets(text: str, line: int, is_dnf: bool) -> list[Written] | None:
    """The members, if the text is nothing but members in brackets."""
    members: list[Written] = []
    position = 0
    for group in _GROUP_OR_EMPTY.finditer(text):
        check_time()
        gap = text[position : group.start()]
        line, position = line + gap.count("\n"), group.end()
        if is_dnf and members and gap.strip() in ("∨", "or", "OR", "|"):
            members[-1].terms.append(group.group())
        elif not _GAP.fullmatch(gap):
            return None
        elif group.group() == "∅" or group.group()[1:-1].strip():
            members.append(Written(line, [group.group()]))
        line += group.group().count("\n")
    is_list = position or text.strip(" ,;") in ("[", "]", "{", "}")
    return members if is_list and _GAP.fullmatch(text[position:]) else None


def next_label(text: str) -> tuple[int, Label | None]:
    """A later label in the line, which must come after a bracket or a semicolon."""
    for found in re.finditer(rf"(?:{GROUP.pattern}|[;\]}}])[\]}})]*[\s,;]*", text):
        check_time()
        label = find_label(text[found.end() : found.end() + _LONGEST_LABEL])
        if label and label.sign:
            return found.end(), label
    return len(text), None
