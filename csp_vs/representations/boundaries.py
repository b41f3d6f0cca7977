"""Mitchell's boundary sets: S and G, updated row by row."""

from collections.abc import Iterable

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import label_of
from csp_vs.model.language import Language
from csp_vs.model.lattice import between
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.limits import require_at_most
from csp_vs.textbook.candidate_elimination import Boundaries

MAX_COUNTED = 1_000_000


class BoundarySets:
    unit = "members of S and G"

    def __init__(self, language: Language) -> None:
        self._sets = Boundaries(language)

    def add(self, instance: Ints, positive: bool) -> None:
        self._sets.update(instance, positive)

    def collapsed(self) -> bool:
        return not self._sets.S

    def converged(self) -> bool:
        return self._sets.size_of_G == 1 and list(self.G()) == self._sets.S

    def contains(self, hypothesis: Hypothesis) -> bool:
        check_time()
        return any(hypothesis >= s for s in self.S()) and any(g >= hypothesis for g in self.G())

    def classify(self, instance: Ints) -> str:
        check_time()
        some_accept = any(g.accepts(instance) for g in self.G())
        return label_of(some_accept, not all(s.accepts(instance) for s in self.S()))

    def count(self) -> int:
        """The boundaries give no short cut: this walks everything between them."""
        count = 0
        for count, _ in enumerate((h for s in self.S() for h in between(s, self.G())), 1):
            check_time()
            require_at_most(count, MAX_COUNTED, "members to count one by one")
        return count

    def S(self) -> Iterable[Hypothesis]:
        return self._sets.S

    def G(self) -> Iterable[Hypothesis]:
        return self._sets.G

    def stored_size(self) -> int:
        return len(self._sets.S) + self._sets.size_of_G


REPRESENTATION = BoundarySets
