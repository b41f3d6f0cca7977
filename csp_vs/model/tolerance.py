"""How many rows a hypothesis may get wrong (Mitchell's bounded inconsistency)."""

from fractions import Fraction
from math import ceil, floor
from typing import NamedTuple

#: A number of rows, or a share of them.
Amount = int | Fraction


class Thresholds(NamedTuple):
    """A member covers at least this many positive rows, and at most this many negative ones."""

    min_positives: int
    max_negatives: int


class Tolerance(NamedTuple):
    """Thresholds as they were asked for. A share follows the rows as these come and go."""

    #: None stands for all of them.
    min_positives: Amount | None = None
    max_negatives: Amount = 0

    def thresholds(self, positives: int, negatives: int) -> Thresholds:
        """Shares round to the stricter side."""
        least, most = self
        if isinstance(least, Fraction):
            least = max(1, ceil(least * positives))
        if isinstance(most, Fraction):
            most = floor(most * negatives)
        return Thresholds(positives if least is None else least, most)
