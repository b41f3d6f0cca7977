"""What `learn` reports: the boundaries, perhaps after a repair, with a trace and a file of G."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from csp_vs.api.dnf_model import dnf_model
from csp_vs.api.learn import DnfSpace, VersionSpace, learn
from csp_vs.errors import InputError, TooLarge
from csp_vs.learner.tolerant import TolerantS
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.origin import origin_of
from csp_vs.model.problem import Problem
from csp_vs.render.learned import dnf_text, hitting_sets_text, learned_text
from csp_vs.render.results import dnf_json, learned_json
from csp_vs.render.trace import trace_json, trace_text
from csp_vs.runtime import limits
from csp_vs.runtime.files import write_text
from csp_vs.textbook.steps import steps

#: A name that ends so promises a format that `--out` does not write.
_OTHER_FORMATS = re.compile(
    r"\.(csv|tsv|xlsx?|ods|arff|parquet|tex|svg|png|pdf|dot|html?|xml|ya?ml|toml|md|sql|py|gz|zip)"
)


@dataclass(frozen=True)
class Request:
    #: The most members of each boundary to show, or 0 for all. A file always gets all.
    limit: int
    trace: bool = False
    repair: bool = False
    max_literals: int | None = None
    out: str | None = None


class ConjunctionsReport:
    def __init__(self, space: VersionSpace, request: Request) -> None:
        if request.trace:
            space.problem.require_plain("--trace")
        dropped = None
        if request.repair:
            space.problem.require_plain("--repair")
            space, dropped = space.repair()
        self._space, self._request = space, request
        self._learned = space.learned(request.max_literals)._replace(dropped=dropped)

    def save(self, path: str) -> None:
        if self._learned.G.exceeds(limits.LISTED_MEMBERS):
            raise limits.too_many("members of G for --out", limits.LISTED_MEMBERS)
        if Path(path).suffix.lower() == ".dat":
            write_text(path, hitting_sets_text(self._learned.G, self._space.problem.language))
        else:
            S = self._space.S
            if isinstance(S, TolerantS) and S.exceeds(limits.LISTED_MEMBERS):
                raise limits.too_many("members of S for --out", limits.LISTED_MEMBERS)
            write_text(path, learned_json(self._learned, limit=0))

    def json(self) -> Iterator[str]:
        problem, limit, trace = self._space.problem, self._request.limit, None
        if self._request.trace:
            trace = trace_json(steps(problem, limit, Hypothesis.to_json), self._step_numbers())
        return learned_json(self._learned, limit, trace, with_sets=True)

    def text(self) -> Iterator[str]:
        problem, limit = self._space.problem, self._request.limit
        if self._request.trace:
            trace = steps(problem, limit, Hypothesis.show)
            yield from trace_text(problem, trace, self._step_numbers())
        size = self._space.count_if_cheap()
        yield from learned_text(self._learned, limit, size, after_trace=self._request.trace)

    def _step_numbers(self) -> list[int]:
        """From 0. After a repair, rows keep the numbers that they have in the user's table."""
        dropped = self._learned.dropped or ()
        return sorted(set(range(len(self._space.problem) + len(dropped) + 1)) - set(dropped))


class DnfReport:
    def __init__(self, space: DnfSpace, request: Request) -> None:
        if request.trace:
            space.problem.require_plain("--trace")
        if request.repair:
            space.problem.require_plain("--repair")
        if request.max_literals is not None:
            space.problem.require_plain("--max-literals")
        self._learned, self._limit = space.learned(), request.limit

    def save(self, path: str) -> None:
        if self._learned.not_listed:
            raise TooLarge(f"--out needs all of S and G, and there are {self._learned.not_listed}")
        write_text(path, self._json(limit=0))

    def json(self) -> Iterator[str]:
        return self._json(self._limit)

    def _json(self, limit: int) -> Iterator[str]:
        problem, dnf = self._learned.problem, self._learned.hypothesis
        model = None if dnf is None else dnf_model(problem, dnf).to_json()
        return dnf_json(self._learned, limit, model)

    def text(self) -> Iterator[str]:
        return dnf_text(self._learned, self._limit)


def report(problem: Problem, request: Request) -> ConjunctionsReport | DnfReport:
    """Learn, and write the file if one is asked for. Its name is checked before any work."""
    if request.out is not None:
        _check_name(request.out, problem)
    space = learn(problem)
    made: ConjunctionsReport | DnfReport
    if isinstance(space, DnfSpace):
        made = DnfReport(space, request)
    else:
        made = ConjunctionsReport(space, request)
    if request.out:
        made.save(request.out)
    return made


def _check_name(path: str, problem: Problem) -> None:
    suffix = Path(path).suffix.lower()
    if _OTHER_FORMATS.fullmatch(suffix):
        raise InputError(f"--out writes JSON, not {suffix}: name it .json, or see `csp-vs export`")
    if suffix == ".dat" and not (origin_of(problem).is_hypergraph and problem.terms is None):
        raise InputError("a .dat file holds hitting sets, so it is for hypergraphs: use .json")
