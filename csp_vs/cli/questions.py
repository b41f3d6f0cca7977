"""`predict`, `ask`, `sample` and `explain`."""

import json
import sys
from argparse import Namespace

from csp_vs.api.learn import learn
from csp_vs.api.predicting import gives_reasons, remarks_on
from csp_vs.cli import models
from csp_vs.cli.arguments import refuse
from csp_vs.cli.common import open_data, read_problem, show
from csp_vs.cli.interview import interview
from csp_vs.cli.status import DONE, UNDECIDED, remark
from csp_vs.errors import InputError
from csp_vs.formats.models.loading import is_json
from csp_vs.render.answers import NoQuestion, predictions_json, predictions_text
from csp_vs.runtime.budget import budget


def predict(args: Namespace) -> int:
    with budget(args.timeout, args.jobs):
        source = open_data(args)
        if is_json(source):
            return models.predict(args, source)
        refuse(args, "--out", "to a version space: it is for the model that `rules --out` saves")
        space = learn(read_problem(args, source))
        instances = space.read_instances(args.instances, args.encoding, args.errors)
        for message in remarks_on(instances, space.problem.language, args.reasons):
            remark(message)
        reasons = gives_reasons(instances, args.reasons)
        found = space.predict(instances, votes=args.votes, reasons=reasons, errors=args.errors)
    sys.stdout.write(predictions_json(found, args.votes) if args.json else predictions_text(found))
    return DONE


def ask(args: Namespace) -> int:
    if args.interactive:
        return interview(args)
    if args.out is not None:
        raise InputError("--out saves the answers of --interactive, and needs that option")
    with budget(args.timeout, args.jobs):
        space = learn(read_problem(args))
        pool = None if args.pool is None else space.read_instances(args.pool, args.encoding)
        question = space.ask(pool)
    show(args, question or NoQuestion(space.status))
    return DONE


def sample(args: Namespace) -> int:
    with budget(args.timeout, args.jobs):
        members = learn(read_problem(args)).sample(args.n, args.seed)
    if args.json:
        print(json.dumps({"hypotheses": [member.to_json() for member in members]}))
    else:
        sys.stdout.writelines(f"{member}\n" for member in members)
    return DONE


def explain(args: Namespace) -> int:
    with budget(args.timeout, args.jobs):
        explanation = learn(read_problem(args)).explain()
    show(args, explanation)
    return UNDECIDED if explanation.drop is None else DONE
