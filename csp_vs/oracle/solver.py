"""The one wrapper around python-sat: solving that honours time limits and Ctrl-C."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import repeat, takewhile
from typing import Any, NamedTuple, Self

import numpy as np

from csp_vs.errors import Unsupported
from csp_vs.oracle.proof_buffer import buffered
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.text.messages import mention

_PAIR_AND_ZERO = 3
#: Conflicts between two looks at the clock.
_SLICE = 2000
#: Activities of this scale outweigh what a solver adds to them for its first thousand conflicts.
_ACTIVITY = 1e18


class _Abilities(NamedTuple):
    pysat_class: str
    #: How its functions are named in python-sat's compiled module.
    prefix: str
    #: Whether it descends from MiniSat, and so leaves the GIL and Ctrl-C to Python and takes
    #: activities. The others trap Ctrl-C and corrupt their own state.
    is_minisat: bool
    proofs: bool


SOLVERS = {
    "minisat22": _Abilities("Minisat22", "minisat22", True, False),
    "glucose3": _Abilities("Glucose3", "glucose3", True, True),
    "glucose4": _Abilities("Glucose4", "glucose41", True, True),
    "glucose42": _Abilities("Glucose42", "glucose421", True, True),
    "cadical153": _Abilities("Cadical153", "cadical153", False, True),
    "cadical195": _Abilities("Cadical195", "cadical195", False, True),
    "cadical300": _Abilities("Cadical300", "cadical300", False, True),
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


def holds_gil(name: str) -> bool:
    return not SOLVERS[name].is_minisat


class Solver:
    def __init__(
        self, clauses: Iterable[Sequence[int]] = (), name: str | None = None, proofs: bool = False
    ) -> None:
        import pysat.solvers

        self._can = SOLVERS[choose_solver(name, proofs)]
        options = {"with_proof": True} if proofs else {}
        self._solver: Any = getattr(pysat.solvers, self._can.pysat_class)(**options)
        self.add: Callable[[Sequence[int]], None] = self._solver.add_clause
        self._thread = None if self._can.is_minisat else ThreadPoolExecutor(1)
        self._in_use = ExitStack()
        self.add_all(clauses)

    def __enter__(self) -> Self:
        if self._can.is_minisat and getattr(self._solver, "prfile", None):
            self._in_use.enter_context(buffered(self._solver.prfp))
        return self

    def __exit__(self, *_: object) -> None:
        if self._thread:
            self._thread.shutdown()
        self._in_use.close()
        self._solver.delete()

    def add_all(self, clauses: Iterable[Sequence[int]]) -> None:
        deque(map(self.add, clauses), maxlen=0)

    def load(self, numbers: Ints) -> None:
        """Add a whole formula, given as its clauses end to end, each closed by 0.

        A proof has thousands of small formulas, so this does without a Python list or a Python
        call for each clause.
        """
        import pysolvers

        inner = getattr(self._solver, self._can.prefix.rstrip("0123456789"))
        add = partial(getattr(pysolvers, f"{self._can.prefix}_add_cl"), inner)
        lengths = np.diff(np.flatnonzero(numbers == 0), prepend=-1)
        is_pair = np.repeat(lengths == _PAIR_AND_ZERO, lengths)
        pairs, others = iter(numbers[is_pair & (numbers != 0)].data), numbers[~is_pair]
        deque(map(add, zip(pairs, pairs)), maxlen=0)
        rest = repeat(iter(others.data), len(others) - int(np.count_nonzero(others)))
        deque(map(add, map(takewhile, repeat(bool), rest)), maxlen=0)
        if self._can.is_minisat:
            # Deciding the most frequent variables first saves about a quarter of the conflicts.
            activities = np.bincount(np.abs(numbers))[1:] * _ACTIVITY
            self._solver.set_activities(enumerate(activities.tolist(), 1))

    def solve_within(self, conflicts: int) -> bool | None:
        """None means that so many conflicts were not enough."""
        for _ in range(0, conflicts, _SLICE):
            check_time()
            if (answer := self._try_briefly(())) is not None:
                return answer
        return None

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
