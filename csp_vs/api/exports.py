"""A problem or its version space in other tools' languages."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from csp_vs.api.learn import VersionSpace, learn
from csp_vs.errors import InputError, Undecided, Unsupported
from csp_vs.learner.hypergraph import Hypergraph
from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.origin import origin_of
from csp_vs.model.problem import Problem, require_problem
from csp_vs.oracle.disjunctions import DnfOracle
from csp_vs.oracle.encoding import encode
from csp_vs.render import dot, latex
from csp_vs.runtime import bits
from csp_vs.runtime.budget import budget, check_time, timed
from csp_vs.text.messages import counted, mention
from csp_vs.text.set_notation import SetNotation
from csp_vs.textbook.find_s import find_s

#: A space with more members than this is drawn as its boundaries.
LATTICE_MEMBERS = 64
_OUTLINE_MEMBERS = 12
_OUTLINE_COUNT_SECONDS = 10


def export(problem: Problem, to: str, limit: int = 1000) -> str:
    """`limit` is the most members of S, and of G, to write as sympy or LaTeX, or 0 for all."""
    require_problem(problem)
    if not isinstance(limit, int) or limit < 0:
        raise InputError(f"limit must be a number from 0, not {mention(limit)}")
    if not isinstance(to, str) or to not in EXPORTS:
        raise InputError(f"cannot export to {mention(to)}: choose from {', '.join(EXPORTS)}")
    return EXPORTS[to](problem, limit)


def _dimacs(problem: Problem, limit: int) -> str:
    if problem.terms is None:
        cnf, term = encode(problem)
        legend = ["Each model is one member of the version space.", *term.legend()]
    else:
        oracle = DnfOracle(problem)
        cnf, legend = oracle.cnf, ["Each model is a consistent DNF; many may mean the same."]
        for number, term in enumerate(oracle.terms, 1):
            legend += [f"{line} (term {number})" for line in term.legend()]
    return "".join(timed(cnf.dimacs_lines([*legend, "Other variables are helpers."])))


def plain_hypergraph(problem: Problem) -> Hypergraph:
    """A vertex for each constraint of S, and an edge for each negative row, redundant or not."""
    problem.require_plain("export --to hypergraph")
    S = find_s(problem)
    graph = Hypergraph.above(S, problem.negatives, useful_only=False)
    if S.is_empty or graph.has_chains or len(set(graph.attribute.tolist())) < len(graph):
        raise Unsupported(
            "export --to hypergraph needs a positive row and attributes of kind `value`"
        )
    if S.coverage(problem.negatives).any():
        raise Unsupported("a collapsed space has an empty edge, which the format cannot hold")
    edges = graph.rejecting(problem.negatives)
    return replace(graph, edges=edges, origin=np.arange(len(edges)))


def _hypergraph(problem: Problem, limit: int) -> str:
    """Vertex n is the n-th attribute. G is then the minimal hitting sets."""
    graph = plain_hypergraph(problem)
    columns = graph.attribute.tolist()
    word = SetNotation(problem.attributes, problem.language.spelling).word
    names = [
        word(problem.language.names[at]) if origin_of(problem).is_hypergraph else str(at + 1)
        for at in columns
    ]
    edges = bits.to_masks(graph.edges)
    return "".join(" ".join(names[v] for v in bits.elements(edge)) + "\n" for edge in timed(edges))


def _first(boundary: Iterable[Hypothesis | Dnf], limit: int) -> tuple[list[Hypothesis | Dnf], bool]:
    """Up to `limit` members, or all for 0, and whether that is all of them."""
    members = list(timed(islice(boundary, limit + 1 if limit else None)))
    return members[: limit or None], len(members) <= (limit or len(members))


def _sympy(problem: Problem, limit: int) -> str:
    """Python source. Names appear only inside string literals."""
    from sympy import srepr

    def assignment(name: str, boundary: Iterable[Hypothesis | Dnf]) -> Iterator[str]:
        members, complete = _first(boundary, limit)
        yield f"{name} = [\n"
        for member in timed(members):
            yield f"    {srepr(member.to_sympy())},\n"
        yield "]\n"
        if not complete:
            yield f"# {name} has more than these {limit:,} members: raise --limit.\n"

    space = learn(problem)
    S, G = assignment("S", space.S), assignment("G", space.G)
    return "".join(["from sympy import *\n\n", *S, *G])


def _latex(problem: Problem, limit: int) -> str:
    space = learn(problem)
    S, is_all_of_S = _first(space.S, limit)
    note = "" if is_all_of_S else f"$S$ has more than these {limit:,} members.\n"
    return latex.boundaries(S, *_first(space.G, limit)) + note


def _dot(problem: Problem, limit: int) -> str:
    problem.require_plain("the lattice")
    space = VersionSpace(problem)
    if space.collapsed_at is not None:
        return dot.message(f"collapsed at row {space.collapsed_at}: no hypothesis fits the rows")
    (S,) = space.S
    G = list(islice(space.G, LATTICE_MEMBERS + 1))
    try:
        with budget(_OUTLINE_COUNT_SECONDS):
            if space.count() <= LATTICE_MEMBERS:
                return dot.lattice(list(space.members()), S, G)
            size = counted(space.count(), "hypothesis", "hypotheses") + " in all"
            more = f"… {counted(space.G.count(), 'member')} in all"
    except Undecided:
        check_time()
        size, more = "too many hypotheses to count quickly", "… and more"
    if len(G) <= _OUTLINE_MEMBERS:
        more = ""
    return dot.outline(S, G[:_OUTLINE_MEMBERS], more, size)


EXPORTS: dict[str, Callable[[Problem, int], str]] = {
    "dimacs": _dimacs,
    "hypergraph": _hypergraph,
    "sympy": _sympy,
    "latex": _latex,
    "dot": _dot,
}
