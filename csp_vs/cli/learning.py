"""`learn`."""

import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from csp_vs.cli.arguments import SCREENFUL
from csp_vs.cli.common import read_problem
from csp_vs.cli.status import DONE, UNDECIDED, notice
from csp_vs.errors import InputError, TooLarge, Undecided
from csp_vs.model.problem import Problem
from csp_vs.render.learned import Learned, Listing, Step, dnf_text, learned_text, trace_text
from csp_vs.render.members import VERTICES
from csp_vs.render.results import dnf_json, learned_json
from csp_vs.runtime import limits
from csp_vs.runtime.budget import budget
from csp_vs.runtime.files import write_text
from csp_vs.api.learn import VersionSpace
from csp_vs.api.learn import DnfSpace
from csp_vs.textbook.candidate_elimination import candidate_elimination

#: A name that ends so promises a format that `--out` does not write.
_OTHER_FORMATS = re.compile(
    r"\.(csv|tsv|xlsx?|ods|arff|parquet|tex|svg|png|pdf|dot|html?|xml|ya?ml|toml|md|sql|py|gz|zip)"
)


def learn(args: Namespace) -> int:
    limit = SCREENFUL if args.limit is None else args.limit
    with budget(args.timeout, args.jobs):
        problem = read_problem(args)
        if args.out is not None:
            _check_name(args.out, problem)
        if problem.terms is not None:
            return _learn_dnf(args, problem, limit)
        space, dropped = VersionSpace(problem), None
        if args.repair:
            space, dropped = space.repair()
        learned = space.learned(args.max_literals)._replace(dropped=dropped)
        if args.out:
            _write(args.out, learned)
        numbers = sorted(set(range(1, len(problem) + 1)) - set(dropped or ())) if args.trace else []
        steps = _steps(space.problem, numbers, limit)
        if args.json:
            return _print(learned_json(learned, limit, list(steps) if args.trace else None))
        if args.trace:
            sys.stdout.writelines(trace_text(space.problem, steps))
        return _print(learned_text(learned, limit, space.count_if_cheap()))


def _print(pieces: Iterable[str]) -> int:
    """For output that itself says when the time ran out."""
    try:
        sys.stdout.writelines(pieces)
    except Undecided as stop:
        notice(f"undecided: {stop}")
        return UNDECIDED
    return DONE


def _steps(problem: Problem, numbers: list[int], limit: int) -> Iterator[Step]:
    for number, boundaries in zip(numbers, candidate_elimination(problem)):
        shown = list(islice(boundaries.G, limit or None))
        yield Step(number, boundaries.S, shown, boundaries.size_of_G)


def _check_name(path: str, problem: Problem) -> None:
    suffix = Path(path).suffix.lower()
    if _OTHER_FORMATS.fullmatch(suffix):
        raise InputError(f"--out writes JSON, not {suffix}: name it .json, or see `csp-vs export`")
    if suffix == ".dat" and not (problem.is_hypergraph and problem.terms is None):
        raise InputError("a .dat file holds hitting sets, so it is for hypergraphs: use .json")


def _write(path: str, learned: Learned) -> None:
    if learned.G.exceeds(limits.LISTED_MEMBERS):
        raise limits.too_many("members of G for --out", limits.LISTED_MEMBERS)
    if Path(path).suffix.lower() == ".dat":
        write_text(path, _hitting_sets(Listing(learned.G, limit=0)))
    else:
        write_text(path, learned_json(learned, limit=0))
    notice(f"wrote {path}")


def _hitting_sets(listing: Listing) -> Iterator[str]:
    yield from listing.text_with_progress(VERTICES)
    if listing.stop:
        raise listing.stop


def _learn_dnf(args: Namespace, problem: Problem, limit: int) -> int:
    capped = args.max_literals is not None
    for option, used in (
        ("--trace", args.trace),
        ("--repair", args.repair),
        ("--max-literals", capped),
    ):
        if used:
            problem.require_conjunctive(option)
    learned = DnfSpace(problem).learned()
    if args.out:
        if learned.not_listed:
            raise TooLarge(f"--out needs all of S and G, and there are {learned.not_listed}")
        write_text(args.out, dnf_json(learned, limit=0))
    return _print((dnf_json if args.json else dnf_text)(learned, limit))
