"""What `count` reports: the sizes of the language, the space and G, under one time limit."""

from collections.abc import Callable

from csp_vs.api.learn import learn
from csp_vs.api.sharing import share_time
from csp_vs.errors import TooLarge
from csp_vs.model.problem import Problem
from csp_vs.render.sizes import Sizes
from csp_vs.space.pac import pac_bound


def sizes(problem: Problem, of: str | None, epsilon: float, delta: float) -> Sizes:
    """`of` is "space" or "G" to count just that. ε and δ are those of the PAC bound."""
    space = learn(problem)
    jobs: dict[str, Callable[[], int]] = {}
    # The size of a language of conjunctions is a product, and so comes free. That of DNF does not.
    if of is None or problem.terms is None:
        jobs["hypotheses"] = space.hypothesis_count
    if of != "G":
        jobs["size"] = space.count
    if of != "space":
        jobs["G_size"] = lambda: space.G.count()
    outcomes = share_time(jobs)
    for key, outcome in outcomes.items():
        # The language may be past a limit that the space is within, and the rest is still of use.
        if isinstance(outcome, TooLarge) and key != "hypotheses":
            raise outcome
    hypotheses = outcomes.get("hypotheses")
    examples = pac_bound(hypotheses, epsilon, delta) if isinstance(hypotheses, int) else None
    return Sizes(outcomes, epsilon, delta, examples)
