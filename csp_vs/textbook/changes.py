"""What one row did to G, noted for a trace. Nothing here affects the result."""

from collections.abc import Iterable, Sequence
from itertools import islice

from csp_vs.textbook.conjunctions import Conjunction


class Changes:
    """All changes are counted, but only the first `most` of each kind are kept: G may be huge."""

    def __init__(self, most: int) -> None:
        self._most = most
        self.removed: list[Conjunction] = []
        self.removed_count = 0
        #: Each pair is a member of the old G, and a member of the new G that was made from it.
        self.specialised: list[tuple[Conjunction, Conjunction]] = []
        self.specialised_count = 0

    def note_removed(self, members: Iterable[Conjunction], count: int) -> None:
        """No more of the members are read than are kept."""
        self.removed += islice(members, min(count, self._most - len(self.removed)))
        self.removed_count += count

    def note_replaced(self, g: Conjunction, replacements: Sequence[Conjunction]) -> None:
        if not replacements:
            if self.removed_count < self._most:
                self.removed.append(g)
            self.removed_count += 1
            return
        if self.specialised_count < self._most:
            room = self._most - self.specialised_count
            self.specialised += [(g, h) for h in replacements[:room]]
        self.specialised_count += len(replacements)
