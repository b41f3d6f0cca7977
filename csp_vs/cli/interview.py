"""`ask --interactive`: questions at the terminal, with each answer saved as it is given."""

import os
import sys
from argparse import Namespace

from csp_vs.api.learn import learn
from csp_vs.cli.arguments import SCREENFUL
from csp_vs.cli.common import read_problem, unused_name
from csp_vs.cli.status import DONE, notice
from csp_vs.errors import InputError
from csp_vs.formats.tables.labels import known_positive
from csp_vs.render.learned import learned_text
from csp_vs.render.results import learned_json
from csp_vs.render.spreadsheet import csv_text
from csp_vs.runtime.budget import budget
from csp_vs.runtime.files import writing
from csp_vs.api.learn import VersionSpace
from csp_vs.text.cells import fold


def interview(args: Namespace) -> int:
    """The new file holds the old rows too, so that it can be given as DATA to carry on."""
    if "-" in (args.data, args.pool, args.schema):
        raise InputError("--interactive reads answers from standard input, so no file can be -")
    with budget(args.timeout, args.jobs):
        space = learn(read_problem(args))
        pool = None if args.pool is None else space.read_instances(args.pool, args.encoding)
        question = space.ask(pool)
    problem, path = space.problem, args.out or unused_name(args, ".answers.csv")
    # Made-up questions keep to the domains as they are now: an open one would never run out.
    settled = problem
    with writing(path), open(path, "x", encoding="utf-8", newline="") as file:

        def save(rows: list[list[str]]) -> None:
            file.write(csv_text(rows))
            file.flush()
            os.fsync(file.fileno())

        known = [_cells(problem.row(at), label) for at, label in enumerate(problem.labels)]
        save([[*problem.language.names, problem.target], *known])
        notice(f"saving the rows and each answer to {path}, labelled yes and no")
        while question is not None:
            print(question, file=sys.stderr if args.json else sys.stdout, flush=True)
            answer = _answer()
            if answer is None:
                break
            # A pool may lack the columns that no member uses.
            cells = {name: question.instance.get(name, "") for name in problem.language.names}
            save([_cells(cells, answer)])
            space.add(cells, answer)
            if pool is None:
                settled = settled.with_points(settled.language.encode(cells)[None], [answer])
                question = VersionSpace(settled).ask(None, args.timeout, args.jobs)
            else:
                # The answer may have widened a domain, so the pool's cells are encoded anew.
                question = space.ask(pool.grid, args.timeout, args.jobs)
    if args.json:
        sys.stdout.writelines(learned_json(space.learned(), SCREENFUL))
    else:
        sys.stdout.writelines(learned_text(space.learned(), SCREENFUL, space.count_if_cheap()))
    return DONE


def _cells(instance: dict[str, str], label: bool) -> list[str]:
    return [*instance.values(), "yes" if label else "no"]


def _answer() -> bool | None:
    """None to stop."""
    while True:
        print("positive? [y/n/q] ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        word = fold(line)
        if not line or word in ("q", "quit"):
            return None
        if positive := known_positive([word]):
            return word == positive
