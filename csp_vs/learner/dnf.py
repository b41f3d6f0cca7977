"""The version space of k-term DNF, listed outright. A concept is the set of instances it covers."""

from functools import cached_property
from itertools import product
from math import prod

import numpy as np

from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.runtime import bits
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.limits import require_at_most

MAX_INSTANCES = 4096
MAX_TERMS = 50_000
MAX_UNIONS = 10_000_000
MAX_CONCEPTS = 500_000


class ExplicitDnf:
    """Raises `TooLarge` past the limits above."""

    def __init__(self, problem: Problem, terms: int, constrained: bool = True) -> None:
        """If not `constrained` by the rows, this is the whole hypothesis space."""
        self._language = language = problem.language
        sizes = problem.dnf_domain_sizes()
        require_at_most(prod(sizes), MAX_INSTANCES, "instances to list DNF concepts over")
        require_at_most(language.hypothesis_count(), MAX_TERMS, "terms to list DNF concepts from")
        instances = np.array(list(product(*map(range, sizes))), np.int64)
        strides = np.array([prod(sizes[at + 1 :]) for at in range(len(sizes))], np.int64)
        problem = problem if constrained else problem.select(slice(0))
        positives = sum({1 << index for index in (problem.positives @ strides).tolist()})
        negatives = sum({1 << index for index in (problem.negatives @ strides).tolist()})

        allowed: dict[int, Hypothesis] = {}
        for term in language.hypotheses():
            check_time()
            covered = bits.from_flags(term.coverage(instances))
            if covered and not covered & negatives:
                allowed.setdefault(covered, term)

        # While a positive is uncovered, some term must cover it, and that term may come next.
        covering = {p: [t for t in allowed if t >> p & 1] for p in bits.elements(positives)}
        spelling: dict[int, tuple[Hypothesis, ...]] = {0: ()}
        newest, unions = [0], 0
        for _ in range(terms):
            options = [covering.get(bits.lowest(positives & ~c), allowed) for c in newest]
            unions += sum(map(len, options))
            require_at_most(unions, MAX_UNIONS, "unions of terms to try")
            known = len(spelling)
            for concept, choices in zip(newest, options):
                check_time()
                for choice in choices:
                    if concept | choice not in spelling:
                        spelling[concept | choice] = (*spelling[concept], allowed[choice])
                require_at_most(len(spelling), MAX_CONCEPTS, "DNF concepts to list")
            newest = list(spelling)[known:]
            if not newest:
                break
        self._spelling = {c: spelt for c, spelt in spelling.items() if not positives & ~c}

    def count(self) -> int:
        return len(self._spelling)

    def members(self) -> list[Dnf]:
        return [Dnf(self._language, terms) for terms in self._spelling.values()]

    @cached_property
    def S(self) -> list[Dnf]:
        return self._least(flip=0)

    @cached_property
    def G(self) -> list[Dnf]:
        return self._least(flip=(1 << MAX_INSTANCES) - 1)

    def _least(self, flip: int) -> list[Dnf]:
        """The concepts that contain no other, once the bits in `flip` are inverted."""
        remaining = sorted((concept ^ flip for concept in self._spelling), key=int.bit_count)
        least = []
        while remaining:
            check_time()
            smallest = remaining[0]
            least.append(Dnf(self._language, self._spelling[smallest ^ flip]))
            remaining = [other for other in remaining if other & smallest != smallest]
        return least
