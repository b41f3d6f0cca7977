"""How many examples a hypothesis space needs."""

from math import ceil, log

from csp_vs.errors import InputError


def pac_bound(hypotheses: int, epsilon: float, delta: float) -> int:
    """Examples enough that, with probability 1 - δ, every consistent hypothesis errs under ε.

    Haussler, "Quantifying inductive bias" (1988): (ln |H| + ln 1/δ) / ε.
    """
    # A smaller ε would overflow the division.
    if not (1e-300 < epsilon <= 1 and 0 < delta <= 1):
        raise InputError("epsilon and delta must be above 0 and at most 1")
    return ceil((log(hypotheses) - log(delta)) / epsilon)
