"""The numbered steps of a trace, each a claim about the rows up to its number."""

from collections.abc import Iterator

from csp_vs.errors import InputError
from csp_vs.formats.source import located
from csp_vs.model.claim import Claim
from csp_vs.model.problem import Problem
from csp_vs.text.messages import counted
from csp_vs.textbook.candidate_elimination import candidate_elimination


def learned_steps(problem: Problem) -> Iterator[tuple[int, Claim]]:
    for number, boundaries in enumerate(candidate_elimination(problem), 1):
        yield number, Claim.of(problem.language, boundaries.S, boundaries.G)


def claimed_steps(claim: Claim, problem: Problem) -> Iterator[tuple[int, Claim]]:
    if not claim.steps:
        raise InputError("--trace needs numbered steps, such as S1 and G1, and the claim has none")
    if max(claim.steps) > len(problem):
        rows = counted(len(problem), "row")
        raise InputError(f"the claim has a step {max(claim.steps)}, and the table has {rows}")
    for number in sorted(claim.steps):
        with located(f"step {number}"):
            step = claim.steps[number]()
        yield number, step
