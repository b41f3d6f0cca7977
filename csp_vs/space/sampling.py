"""Exactly uniform members: by rejection where that is quick, and from a diagram where not.

Which method is used depends only on whether draws were accepted, never on what they were.
"""

from collections.abc import Iterator
from random import Random

import numpy as np

from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.learner.kernels.subsets import first_subset
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Bools
from csp_vs.runtime.budget import check_time

#: Draws for each one accepted, past which a diagram is tried.
MOST_REJECTIONS = 2000


def sample(graph: Hypergraph, count: int, random: Random) -> list[Hypothesis]:
    """Hitting sets of a graph that has every literal above S. Its parts are drawn separately."""
    generator = np.random.default_rng(random.getrandbits(128))
    # One ascending number for each vertex, by which a part's vertices are found in the whole.
    keys = graph.attribute << 32 | graph.literal
    parts = [
        (
            np.searchsorted(keys, part.attribute << 32 | part.literal),
            _hitting(part, generator, random),
        )
        for part in graph.components()
    ]
    members = []
    for rows in bits.slices(count, len(graph)):
        chosen = _any_levels(graph, len(range(count)[rows]), generator)
        for vertices, draws_of_part in parts:
            for row in chosen:
                row[vertices] = next(draws_of_part)
        graph.drop_implied(chosen)
        members += [graph.hypothesis(np.flatnonzero(row).tolist()) for row in chosen]
    return members


def _any_levels(graph: Hypergraph, count: int, generator: np.random.Generator) -> Bools:
    """Each chain cut at a uniform level, whatever the edges."""
    starts = np.flatnonzero(graph.parent < 0)
    lengths = np.diff(starts, append=len(graph))
    levels = generator.integers(0, lengths + 1, (count, len(starts)))
    chosen: Bools = np.arange(len(graph)) < np.repeat(starts + levels, lengths, axis=1)
    return chosen


def _hitting(part: Hypergraph, generator: np.random.Generator, random: Random) -> Iterator[Bools]:
    drawn = accepted = 0
    diagram_failed = False
    while True:
        check_time()
        # Batches double, so that one sample is cheap, up to a megabyte of flags.
        batch = min(16 + drawn, 1 + (1 << 20) // (len(part) + 1))
        chosen = _any_levels(part, batch, generator)
        missed = first_subset(part.edges, ~bits.pack(chosen), np.full(batch, len(part.edges)))
        yield from chosen[missed < 0]
        drawn, accepted = drawn + batch, accepted + int((missed < 0).sum())
        if drawn > MOST_REJECTIONS * (accepted + 1) and not diagram_failed:
            from csp_vs.learner.diagram import Diagram, OutOfNodes

            try:
                diagram = Diagram(part)
            except OutOfNodes:
                diagram_failed = True
                continue
            while True:
                yield bits.to_flags(diagram.sample(random), len(part))
