"""A hypothesis language: all the hypotheses over an instance space."""

from collections.abc import Iterator
from itertools import product

from csp_vs.model.hypothesis import Hypothesis, able_to_say
from csp_vs.model.instance_space import InstanceSpace
from csp_vs.text.notation import Row as Row


class Language(InstanceSpace):
    """Conjunctions of one constraint per attribute, and the empty hypothesis."""

    @property
    def empty(self) -> Hypothesis:
        return Hypothesis(self, None)

    def hypotheses(self) -> Iterator[Hypothesis]:
        yield self.empty
        for constraints in product(*(attribute.constraints() for attribute in self)):
            yield Hypothesis(self, dict(enumerate(constraints)))

    def hypothesis_at(self, number: int) -> Hypothesis:
        """Each hypothesis once, for number in range(hypothesis_count())."""
        return Hypothesis.numbered(self, number)

    def hypothesis(self, data: object) -> Hypothesis:
        """A hypothesis from its JSON form, a list of constraints, or one of a like language."""
        return Hypothesis.parse(self, data)

    def able_to_say(self, *hypotheses: object) -> "Language":
        """This language, widened by any unseen values that the hypotheses name."""
        return able_to_say(self, hypotheses)
