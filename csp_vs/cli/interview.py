"""`ask --interactive`: questions at the terminal, with each answer saved as it is given."""

import sys
from argparse import Namespace

from csp_vs.api.interview import Interview
from csp_vs.api.report import Request, report
from csp_vs.cli.arguments import SCREENFUL
from csp_vs.cli.common import read_problem, unused_name
from csp_vs.cli.status import DONE, notice
from csp_vs.errors import InputError
from csp_vs.formats.tables.labels import known_positive
from csp_vs.runtime.budget import budget
from csp_vs.text.cells import fold


def interview(args: Namespace) -> int:
    if "-" in (args.data, args.pool, args.schema):
        raise InputError("--interactive reads answers from standard input, so no file can be -")
    with budget(args.timeout, args.jobs):
        dialogue = Interview(read_problem(args), args.pool, args.encoding)
        question = dialogue.question()
    path = args.out or unused_name(args, ".answers.csv")
    with dialogue.saving_to(path) as file:
        notice(f"saving the rows and each answer to {path}, labelled yes and no")
        while question is not None:
            print(question, file=sys.stderr if args.json else sys.stdout, flush=True)
            answer = _answer()
            if answer is None:
                break
            dialogue.answer(question, answer, file)
            # The limit is for each question, so that the user's own time does not count.
            with budget(args.timeout, args.jobs):
                question = dialogue.question()
    learned = report(dialogue.space.problem, Request(SCREENFUL))
    sys.stdout.writelines(learned.json() if args.json else learned.text())
    return DONE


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
