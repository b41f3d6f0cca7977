"""The three answers about an instance."""

from enum import StrEnum

from csp_vs.errors import Collapsed


class Label(StrEnum):
    NEGATIVE = "negative"
    POSITIVE = "positive"
    UNKNOWN = "unknown"


def label_of(some_accept: bool, some_reject: bool) -> Label:
    """A collapsed space, in which neither holds, predicts nothing."""
    if not (some_accept or some_reject):
        raise Collapsed
    if some_accept and some_reject:
        return Label.UNKNOWN
    return Label.POSITIVE if some_accept else Label.NEGATIVE
