"""Weighted MaxSAT within the budget."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor, wait

from csp_vs.runtime.budget import check_time


def optimum(hard: list[list[int]], soft: Iterable[tuple[int, int]]) -> list[int]:
    """A model of the satisfiable hard clauses. A false soft literal costs its weight."""
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    formula = WCNF()
    formula.extend(hard)
    for literal, weight in soft:
        formula.append([literal], weight=weight)
    # RC2 has no time limit, so it runs in a thread while this one watches the clock. It can miss an
    # interrupt between two calls of its solver, so the interrupt is repeated until it has stopped.
    with RC2(formula, "m22", exhaust=True, minz=True) as maxsat, ThreadPoolExecutor(1) as thread:
        answer = thread.submit(maxsat.compute, expect_interrupt=True)
        try:
            while not wait([answer], 0.02).done:
                check_time()
        finally:
            while not wait([answer], 0.001).done:
                maxsat.interrupt()
    return list(answer.result())
