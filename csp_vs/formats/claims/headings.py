"""Headings below which hypotheses or rows are plainly not members of a boundary."""

import re
from enum import Enum, auto


class Subject(Enum):
    INSTANCES = auto()
    HYPOTHESES = auto()


_HYPOTHESES = re.compile(r"version ?space|target (concept|function|hypothesis)")
_INSTANCES = re.compile(
    r"predict\w*|classif\w*|quer(y|ies)|test(s|ing)?|train(ing)?|data(set)?|rows?|examples?"
    r"|instances?|samples?|attributes?|features?|concepts|targets?"
)
#: A heading has no other words than these and its subject. Any more could make it a remark.
_FILLER = {
    *("the", "a", "all", "of", "in", "on", "for", "is", "are", "new", "unseen", "given", "whole"),
    *("full", "entire", "complete", "final", "set", "hypotheses", "consistent", "members"),
    *("positive", "negative", "values", "results", "total", "input", "loaded", "our"),
}
#: What `learn --terms` prints above a hypothesis that need not be in S or G.
_OUR_DNF_HEADING = "a consistent hypothesis, one term a line"
_BOUNDARY = re.compile(r"\b[SG](?![^\W\d_])|(?i:specific|gener[ai]|boundar)")


def subject_of(heading: str) -> Subject | None:
    """What the text is about, if it is a heading and nothing else."""
    if heading.rstrip(":") == _OUR_DNF_HEADING:
        return Subject.HYPOTHESES
    if re.match(r"#.*\d|//", heading):
        return None  # A comment such as `# row 3` says where the next member came from.
    text, about_hypotheses = _HYPOTHESES.subn("", heading.lower().replace("_", " "))
    words = [word for word in re.findall(r"[^\W\d]+", text) if word not in _FILLER]
    if about_hypotheses:
        return None if words else Subject.HYPOTHESES
    return Subject.INSTANCES if words and all(map(_INSTANCES.fullmatch, words)) else None


def names_boundary(text: str) -> bool:
    return bool(_BOUNDARY.search(text))
