"""The problem as an outside program is given it, and the sets that the program writes back."""

import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from csp_vs.api.exports import export, plain_hypergraph
from csp_vs.checker.enumeration import claimed_G
from csp_vs.checker.tolerant_inspection import inspect
from csp_vs.errors import InputError, TooLarge
from csp_vs.experiments.bench.digest import digest_of, digest_of_packed
from csp_vs.experiments.outcome import Record
from csp_vs.formats.claims import parse_claim, read_claim
from csp_vs.formats.claims.building import member_words
from csp_vs.formats.reader import read
from csp_vs.formats.syntax.sets import parse_sets
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.model.claim import Claim
from csp_vs.model.origin import origin_of
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.runtime import bits

#: Sets are read from this many bytes of lines at a time, so that the text is never held whole.
_RUN_BYTES = 1 << 24
_LABEL_OF_S, _LABEL_OF_G = (re.compile(rf'(?m)^{name}\b.*:|"{name}"\s*:') for name in "SG")


class Exchange:
    def __init__(self, file: str, options: Record, by_hypergraph: bool) -> None:
        self._file, self._options = file, options
        #: Whether the program is given `{hypergraph}`, and so answers with its vertex numbers.
        self._by_hypergraph = by_hypergraph
        #: For each digest met so far, what is wrong with those sets.
        self._flaws: dict[str, str | None] = {}

    @cached_property
    def problem(self) -> Problem:
        return read(self._file, **self._options)

    def dimacs(self) -> str:
        return export(self.problem, "dimacs")

    @cached_property
    def _graphs(self) -> tuple[Hypergraph, Hypergraph]:
        """Over all vertices, and over those in some edge. Each negative row stays an edge."""
        graph = plain_hypergraph(self.problem)
        used = np.bitwise_or.reduce(graph.edges)[None]
        return graph, graph.restricted(bits.unpack(used, len(graph))[0])

    def hypergraph(self) -> str:
        """The vertices are 1 to n with no gap, so that every program sees the same ones."""
        edges = map(bits.elements, bits.to_masks(self._graphs[1].edges))
        return "".join(" ".join(str(vertex + 1) for vertex in edge) + "\n" for edge in edges)

    @property
    def free_vertices(self) -> int:
        """How many are in no edge. The file cannot show them, and each doubles the space."""
        whole, given = self._graphs
        return len(whole) - len(given)

    def judge(self, out: Path) -> Record:
        """The number and digest of the members written, or why they are not members of G.

        The checker decides that, so a wrong list needs no majority against it. Members that are
        all right and all different are G exactly if their number is right.
        """
        problem = self.problem
        try:
            claim = self._numbered_sets(out) if self._by_hypergraph else self._claim(out)
            if len(claim.factors) == 1:
                digest = digest_of_packed(claim.factors[0], claim.empties)
            else:
                digest = digest_of(claimed_G(claim))
            if digest not in self._flaws:
                self._flaws[digest] = _first_flaw(problem, claim)
        except TooLarge:
            raise
        except InputError as error:
            return {"status": "wrong", "message": f"its lines are not members of G: {error}"}
        if flaw := self._flaws[digest]:
            return {"status": "wrong", "message": flaw}
        return {"answer": str(claim.G_size), "digest": digest}

    def _claim(self, out: Path) -> Claim:
        if origin_of(self.problem).is_hypergraph and out.stat().st_size:
            return read_claim(out, self.problem)
        if text := out.read_text(errors="replace").strip():
            # The reader wants both boundaries, though only G is judged.
            text = text if _LABEL_OF_G.search(text) else f"G: {text}"
            return parse_claim(text if _LABEL_OF_S.search(text) else f"{text}\nS: ∅", self.problem)
        return Claim.of(self.problem.language, [], [])

    def _numbered_sets(self, out: Path) -> Claim:
        graph = self._graphs[1]
        blocks = [graph.edges[:0]]
        with open(out, errors="replace") as file:
            while lines := file.readlines(_RUN_BYTES):
                text = "".join(lines)
                # With no edges, G is the empty set, which programs write as a blank line.
                rows, numbers, size = parse_sets("{}" if text == "\n" else text)
                if len(strays := numbers[(numbers < 1) | (numbers > len(graph))]):
                    raise InputError(f"{strays[0]} is not a vertex of the hypergraph")
                blocks.append(member_words(rows, numbers - 1, size, len(graph)))
        language = self.problem.language
        return Claim(language, [], [Packed(language, graph.atoms, np.concatenate(blocks))])


def _first_flaw(problem: Problem, claim: Claim) -> str | None:
    inspection = inspect(problem, replace(claim, S=[], boundaries="G"))
    if inspection.passed:
        return None
    flaw = next(inspection.flaws(), None)
    if flaw is None:
        return "what it wrote about G is false"
    fault = "is written twice" if flaw.kind == "duplicate" else "is not a member of G"
    return f"{flaw.member} {fault}"
