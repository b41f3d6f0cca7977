"""What `count` reports: the sizes of the language, the space, S and G, under one time limit."""

from collections.abc import Callable

from csp_vs.api.learn import VersionSpace, learn
from csp_vs.api.sharing import share_time
from csp_vs.errors import InputError, TooLarge
from csp_vs.model.problem import Problem
from csp_vs.render.sizes import Count, Sizes
from csp_vs.space.pac import pac_bound


def sizes(problem: Problem, of: str | None, by: str | None, epsilon: float, delta: float) -> Sizes:
    """`of` is "space", "S" or "G" to count just that. `by` is "size" or "attribute", and is of G.

    ε and δ are those of the PAC bound.
    """
    if by is not None:
        problem.require_conjunctive("--by")
        if of not in (None, "G"):
            raise InputError(f"--by counts the members of G, so it does not apply with --of {of}")
        of = "G"
    space = learn(problem)
    jobs: dict[str, Callable[[], Count]] = {}
    # The size of a language of conjunctions is a product, and so comes free. That of DNF does not.
    if of is None or problem.terms is None:
        jobs["hypotheses"] = space.hypothesis_count
    if of in (None, "space"):
        jobs["size"] = space.count
    if of in (None, "S"):
        jobs["S_size"] = lambda: space.S.count()
    if of in (None, "G"):
        jobs["G_size"] = lambda: space.G.count()
    if by is not None and isinstance(space, VersionSpace):
        jobs["by"] = space.G.count_by_size if by == "size" else space.G.count_by_attribute
    outcomes = share_time(jobs)
    for key, outcome in outcomes.items():
        # The language may be past a limit that the space is within, and the rest is still of use.
        if isinstance(outcome, TooLarge) and key != "hypotheses":
            raise outcome
    hypotheses = outcomes.get("hypotheses")
    examples = pac_bound(hypotheses, epsilon, delta) if isinstance(hypotheses, int) else None
    shows_S = of == "S" or problem.is_tolerant or problem.terms is not None
    return Sizes(outcomes, epsilon, delta, examples, by, shows_S)
