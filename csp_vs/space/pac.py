"""How many examples a hypothesis space needs."""

from math import ceil, inf, log
from numbers import Real

from csp_vs.errors import InputError
from csp_vs.text.messages import mention


def pac_bound(hypotheses: int, epsilon: float, delta: float) -> int:
    """Examples enough that, with probability 1 - δ, every consistent hypothesis errs under ε.

    Haussler, "Quantifying inductive bias" (1988): (ln |H| + ln 1/δ) / ε.
    """
    if not (isinstance(hypotheses, Real) and 1 <= hypotheses < inf):
        raise InputError(f"hypotheses must be a count from 1, not {mention(hypotheses)}")
    for name, given in (("epsilon", epsilon), ("delta", delta)):
        if not isinstance(given, Real):
            raise InputError(f"{name} must be a number, not {mention(given)}")
    # A smaller ε would overflow the division.
    if not (1e-300 < epsilon <= 1 and 0 < delta <= 1):
        raise InputError("epsilon and delta must be above 0 and at most 1")
    return ceil((log(hypotheses) - log(delta)) / epsilon)
