"""Every member, in a list."""

from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.label import label_of
from csp_vs.model.language import Language
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.textbook.list_then_eliminate import eliminate, list_all


class ExplicitList:
    unit = "hypotheses"

    def __init__(self, language: Language) -> None:
        self._members = list_all(language)

    def add(self, instance: Ints, positive: bool) -> None:
        self._members = eliminate(self._members, instance, positive)

    def collapsed(self) -> bool:
        return not self._members

    def converged(self) -> bool:
        return len(self._members) == 1

    def contains(self, hypothesis: Hypothesis) -> bool:
        return hypothesis in self._members

    def classify(self, instance: Ints) -> str:
        votes = {member.accepts(instance) for member in self._members}
        return label_of(True in votes, False in votes)

    def count(self) -> int:
        return len(self._members)

    def S(self) -> list[Hypothesis]:
        return self._extremes(general=False)

    def G(self) -> list[Hypothesis]:
        return self._extremes(general=True)

    def _extremes(self, general: bool) -> list[Hypothesis]:
        def breadth(member: Hypothesis) -> int:
            return sum(member.constraint(at).bit_count() for at in range(len(member.language)))

        found: list[Hypothesis] = []
        for member in sorted(self._members, key=breadth, reverse=general):
            check_time()
            if not any(other >= member if general else member >= other for other in found):
                found.append(member)
        return found

    def stored_size(self) -> int:
        return len(self._members)


REPRESENTATION = ExplicitList
