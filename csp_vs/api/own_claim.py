"""Our own learner's S and G as a claim, taken from the objects that `learn` prints."""

from math import prod

from csp_vs.api.learn import VersionSpace
from csp_vs.checker.flaws import Boundary
from csp_vs.checker.tolerant_inspection import AnyInspection
from csp_vs.errors import TooLarge, Undecided
from csp_vs.learner.blocks import leading
from csp_vs.learner.boundary import CappedBoundary, StreamedBoundary
from csp_vs.learner.general import GeneralBoundary
from csp_vs.learner.shortest import shortest_first
from csp_vs.learner.tolerant import TolerantS
from csp_vs.model.claim import Claim
from csp_vs.model.packed import Packed
from csp_vs.model.problem import Problem
from csp_vs.prover.products import Family, Product
from csp_vs.runtime import bits

#: A product is proved factor by factor once it is this many times larger than its factors.
_WORTH_FACTORING = 100
#: This many words of a product's listing are compared with its factors.
_COMPARED_WORDS = 1 << 21
#: What `learn` shows of G by default.
_SCREENFUL = 40


def learned_claim(
    problem: Problem, factored: bool = True, max_literals: int | None = None
) -> Claim:
    space = VersionSpace(problem)
    if space.status == "collapsed":
        return Claim(problem.language, [], [Packed.of(problem.language, [])], 0, max_literals)
    G = space.G.at_most(max_literals)
    try:
        S = space.S.packed(count_early=True) if isinstance(space.S, TolerantS) else list(space.S)
        factors = _factors(G) if factored else [G.packed(count_early=True)]
    except TooLarge as error:
        raise Undecided(str(error)) from None
    return Claim(problem.language, S, factors, int(G.is_only_empty()), max_literals)


def _factors(G: CappedBoundary) -> list[Packed]:
    """The very list that `learn` prints, unless its factors are far quicker to prove."""
    if isinstance(G, GeneralBoundary) and len(G.parts()) > 1:
        factors = G.factors()
        sizes = list(map(len, factors))
        if prod(sizes) > _WORTH_FACTORING * sum(sizes):
            return factors
    return [G.packed(count_early=True)]


def learned_boundaries(problem: Problem, cap: int | None) -> dict[Boundary, StreamedBoundary]:
    """Those that can have many members."""
    space = VersionSpace(problem)
    if space.status == "collapsed":
        return {}
    G = space.G.at_most(cap)
    return {"S": space.S, "G": G} if isinstance(space.S, TolerantS) else {"G": G}


def require_printed_members(inspection: AnyInspection) -> None:
    """`learn` has two other routes to members: the shortest few, and a product in full.

    What they give must be in the claim that was proved.
    """
    claim = inspection.claim
    if claim.G_size <= _SCREENFUL:
        return
    G = VersionSpace(inspection.problem).G.at_most(claim.max_literals)
    literals = inspection.literals
    proved = Product([Family(literals.sets_of(listed)[0]) for listed in claim.factors])
    lists = [(G.collect(shortest_first(G, _SCREENFUL)), _SCREENFUL + 1)]
    if len(claim.factors) > 1:
        most = _COMPARED_WORDS // bits.words_for(literals.literal_count)
        lists.append((G.collect(leading(G.blocks(), most)), min(most, claim.G_size)))
    for printed, size in lists:
        sets, is_foreign = literals.sets_of(printed)
        is_proved = proved.holds(sets) & ~is_foreign
        if not is_proved.all() or not Family(sets).distinct() == len(sets) == size:
            raise Undecided("the members that `learn` prints are not those that were proved")
