"""The one wrapper around python-sat: solving that honours time limits and Ctrl-C."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, Self

from csp_vs.errors import Unsupported
from csp_vs.runtime.budget import check_time
from csp_vs.text.messages import mention

#: Conflicts between two looks at the clock.
_SLICE = 2000


class _Abilities(NamedTuple):
    pysat_class: str
    #: Whether it can leave Ctrl-C to Python. The others trap it and corrupt their own state.
    spares_signals: bool
    proofs: bool


SOLVERS = {
    "minisat22": _Abilities("Minisat22", True, False),
    "glucose3": _Abilities("Glucose3", True, True),
    "glucose4": _Abilities("Glucose4", True, True),
    "glucose42": _Abilities("Glucose42", True, True),
    "cadical153": _Abilities("Cadical153", False, True),
    "cadical195": _Abilities("Cadical195", False, True),
    "cadical300": _Abilities("Cadical300", False, True),
}
_ALIASES = {"minisat": "minisat22", "glucose": "glucose4", "cadical": "cadical195"}
_REFUSED = {"kissat": "it ignores assumptions", "maplechrono": "it cannot be stopped"}


def choose_solver(name: str | None, proofs: bool = False) -> str:
    """The full name of a solver that can do the job, which is the fastest one if none is named."""
    key = (name or ("glucose4" if proofs else "minisat22")).lower()
    key = _ALIASES.get(key, key)
    able = [known for known, can in SOLVERS.items() if can.proofs or not proofs]
    if key not in able:
        lack = "it writes no proofs" if key in SOLVERS else "it is not one that is known to work"
        reason = _REFUSED.get(key.rstrip("0123456789"), lack)
        raise Unsupported(
            f"cannot use the solver {mention(name)}: {reason}. Choose from {', '.join(able)}"
        )
    return key


class Solver:
    def __init__(
        self, clauses: Iterable[Sequence[int]] = (), name: str | None = None, proofs: bool = False
    ) -> None:
        import pysat.solvers

        self._can = SOLVERS[choose_solver(name, proofs)]
        options = {"with_proof": True} if proofs else {}
        self._solver: Any = getattr(pysat.solvers, self._can.pysat_class)(**options)
        self.add: Callable[[Sequence[int]], None] = self._solver.add_clause
        self._thread = None if self._can.spares_signals else ThreadPoolExecutor(1)
        self.add_all(clauses)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._thread:
            self._thread.shutdown()
        self._solver.delete()

    def add_all(self, clauses: Iterable[Sequence[int]]) -> None:
        deque(map(self.add, clauses), maxlen=0)

    def solve(self, assumptions: Sequence[int] = ()) -> bool:
        answer = None
        while answer is None:
            check_time()
            answer = self._try_briefly(assumptions)
        return answer

    def solve_at_once(self) -> bool:
        """Without pauses, which restart the search. Only killing the process stops this."""
        return bool(self._solver.solve())

    def _try_briefly(self, assumptions: Sequence[int]) -> bool | None:
        """One slice of solving. None means that it was not enough."""
        self._solver.conf_budget(_SLICE)
        attempt = partial(self._solver.solve_limited, list(assumptions))
        # Off the main thread, python-sat leaves the signal handler alone.
        answer = self._thread.submit(attempt).result() if self._thread else attempt(True)
        return None if answer is None else bool(answer)

    def true_variables(self) -> set[int]:
        return {sat_literal for sat_literal in self._solver.get_model() if sat_literal > 0}

    def proof(self) -> bytes:
        """DRAT text for a formula found unsatisfiable without assumptions."""
        if self._can.pysat_class.startswith("Cadical"):
            # Its file is in binary DRAT, which python-sat translates.
            return "\n".join([*self._solver.get_proof(), "0", ""]).encode()
        import pysolvers

        # `get_proof` would make a string of each line, which takes longer than finding it did.
        pysolvers.flushpr(self._solver.prfp)
        self._solver.prfile.seek(0)
        return bytes(self._solver.prfile.read()) + b"0\n"
