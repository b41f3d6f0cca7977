"""`ask --interactive`: questions at the terminal, with each answer saved as it is given."""

import os
import sys
from argparse import Namespace

from csp_vs.cli.arguments import SCREENFUL
from csp_vs.cli.common import unused_name
from csp_vs.cli.status import DONE, notice
from csp_vs.formats.labels import known_positive
from csp_vs.model.errors import InputError
from csp_vs.model.text import fold
from csp_vs.render.learned import learned_text
from csp_vs.render.results import learned_json
from csp_vs.render.spreadsheet import csv_text
from csp_vs.runtime.files import writing
from csp_vs.space.conjunctive import VersionSpace


def interview(args: Namespace, space: VersionSpace) -> int:
    """The new file holds the old rows too, so that it can be given as DATA to carry on."""
    if "-" in (args.data, args.pool, args.schema):
        raise InputError("--interactive reads answers from standard input, so no file can be -")
    problem, path = space.problem, args.out or unused_name(args, ".answers.csv")
    # Questions keep to the domains as they are now: an open one would never run out of them.
    settled = problem
    question = space.ask(args.pool, args.timeout, args.jobs)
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
            save([_cells(question.instance, answer)])
            space.add(question.instance, answer)
            settled = settled.with_points(
                settled.language.encode(question.instance)[None], [answer]
            )
            question = VersionSpace(settled).ask(args.pool, args.timeout, args.jobs)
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
