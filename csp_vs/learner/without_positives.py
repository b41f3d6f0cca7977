"""G when there is no positive row, so that S is {∅} and every literal is a vertex."""

from collections.abc import Iterator

import numpy as np

from csp_vs.errors import InputError
from csp_vs.learner.general import GeneralBoundary
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.store import Store
from csp_vs.model.packed import Packed
from csp_vs.runtime.bits import Words


class GeneralBoundaryAboveEmpty(GeneralBoundary):
    """Literals that conflict reject every row, so they are a minimal hitting set but no member."""

    def _blocks(self, graph: Hypergraph, store: Store | None = None) -> Iterator[Packed]:
        for block in super()._blocks(graph, store):
            if conflicts := block.empty_rows():
                block = graph.packed(np.delete(block.words, conflicts, axis=0))
            if len(block):
                yield block

    def _is_all_hitting_sets(self) -> bool:
        return False

    def is_only_empty(self) -> bool:
        return next(self._with_cap(None).blocks(), None) is None

    def to_array(self, timeout: float | None = None, jobs: int | None = None) -> Words:
        array = super().to_array(timeout, jobs)
        if not len(array) and self.is_only_empty():
            raise InputError("G is {∅}, which is no conjunction of literals: iterate instead")
        return array

    def equals_S(self) -> bool:
        return self.is_only_empty()
