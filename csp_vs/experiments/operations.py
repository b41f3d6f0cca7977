"""The operations that `compare` times on a representation, in that one's own process."""

import hashlib
import time
from collections.abc import Callable, Iterable
from itertools import islice
from random import Random
from typing import Any

import numpy as np

from csp_vs.errors import Collapsed
from csp_vs.experiments.outcome import Record, status_of
from csp_vs.formats.stored import problem_from_json
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.representations import Representation, representation_named
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import budget, check_time
from csp_vs.runtime.limits import require_at_most
from csp_vs.text.messages import counted, digits

OPERATIONS = ("add", "collapsed", "converged", "membership", "classify", "count", "S", "G")
#: A boundary is held whole to be sorted and hashed, which must fit the memory limit.
MAX_COMPARED = 500_000
#: Enough questions to show a disagreement, and few enough for the slowest representation.
_PROBES = 30
#: The chance that a probe's cell is drawn afresh. Wholly random instances are nearly all negative.
_CHANGE = 0.2


def _probes(problem: Problem, random: Random) -> tuple[list[Ints], list[Hypothesis]]:
    """Instances near the rows, and hypotheses near S, where the answers differ most."""
    language = problem.language
    s = language.empty
    for row in problem.positives:
        s = s.joined(row)
    instances, hypotheses = [], [language.empty]
    for _ in range(_PROBES):
        fresh = [random.randrange(attribute.size) for attribute in language]
        row = random.choice(problem.points).tolist() if len(problem) else fresh
        cells = [new if random.random() < _CHANGE else old for old, new in zip(row, fresh)]
        instance = np.array(cells)
        instances.append(instance)
        hypotheses += [s.joined(instance), language.empty.joined(instance)]
    return instances, hypotheses


def _digest(items: Iterable[object]) -> str:
    return hashlib.sha256(repr(list(items)).encode()).hexdigest()[:12]


def _listed(members: Iterable[Hypothesis]) -> list[Hypothesis]:
    found = []
    for member in islice(members, MAX_COMPARED + 1):
        check_time()
        found.append(member)
    require_at_most(len(found), MAX_COMPARED, "members to compare")
    return found


def _summary(answer: Any) -> Any:
    """The answer, or something short that differs whenever the answers do."""
    if answer is None or isinstance(answer, bool):
        return answer
    if isinstance(answer, int):
        return digits(answer)
    if all(isinstance(member, Hypothesis) for member in answer):
        keys = sorted(
            (h.is_empty, [(at, hex(c)) for at, c in h.constraints.items()]) for h in answer
        )
        return f"{counted(len(answer), 'member')} #{_digest(keys)}"
    return f"{counted(len(answer), 'probe')} #{_digest(map(str, answer))}"


def _classify(held: Representation, instance: Ints) -> str:
    try:
        return held.classify(instance)
    except Collapsed:
        return "collapsed"


class _Session:
    """One representation of one problem, from operation to operation."""

    def __init__(self, name: str, problem: Problem, seed: int) -> None:
        self._class, self._problem = representation_named(name), problem
        instances, hypotheses = _probes(problem, Random(seed))
        self.answer: object = None
        self.operations: dict[str, Callable[[], object]] = {
            "add": self._add,
            "collapsed": lambda: bool(self.held.collapsed()),
            "converged": lambda: bool(self.held.converged()),
            "membership": lambda: [bool(self.held.contains(h)) for h in hypotheses],
            "classify": lambda: [_classify(self.held, instance) for instance in instances],
            "count": lambda: int(self.held.count()),
            "S": lambda: _listed(self.held.S()),
            "G": lambda: _listed(self.held.G()),
        }

    def _add(self) -> None:
        self.held: Representation = self._class(self._problem.language)
        for instance, label in zip(self._problem.points, self._problem.labels.tolist()):
            check_time()
            self.held.add(instance, label)


#: A representation cannot be pickled, so it stays here between the calls below.
_session: _Session


def start(name: str, stored_problem: dict[str, Any], seed: int) -> None:
    global _session
    _session = _Session(name, problem_from_json(stored_problem), seed)


def perform(operation: str, seconds: float, cores: int) -> Record:
    """The operation's status and time. Its answer is left for `describe`."""
    record: Record = {"operation": operation, "status": "ok"}
    with budget(seconds, cores):
        started = time.perf_counter()
        try:
            _session.answer = _session.operations[operation]()
        except Exception as error:
            record |= {"status": status_of(error), "message": str(error)}
        record["seconds"] = time.perf_counter() - started
    return record


def describe(operation: str) -> Record:
    """A call of its own, so that the memory that it takes is not put down to the operation."""
    record = {"answer": _summary(_session.answer)}
    _session.answer = None
    if operation == "add":
        record |= {"stored_size": int(_session.held.stored_size()), "unit": _session.held.unit}
    return record
