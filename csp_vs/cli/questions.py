"""`count`, `predict`, `ask`, `sample` and `explain`."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import cache

from csp_vs.cli.common import read_problem, show
from csp_vs.cli.interview import interview
from csp_vs.cli.status import DONE, UNDECIDED, notice, remark
from csp_vs.model.errors import TooLarge, Undecided
from csp_vs.model.text import counted, digits, listing
from csp_vs.runtime.budget import budget
from csp_vs.space.base import Encoded, pac_bound
from csp_vs.space.learn import learn
from csp_vs.space.prediction import Prediction

_REASONS_UP_TO = 100


def count(args: Namespace) -> int:
    space = learn(read_problem(args))
    jobs: dict[str, tuple[str, Callable[[], int]]] = {}
    if args.of is None or space.problem.terms is None:
        jobs["hypotheses"] = ("hypothesis space", space.hypothesis_count)
    if args.of != "G":
        jobs["size"] = ("version space", space.count)
    if args.of != "space":
        jobs["G_size"] = ("G", lambda: space.G.count())
    pac_bound(1, args.epsilon, args.delta)
    sizes: dict[str, int | None] = {}
    with budget(args.timeout, args.jobs):
        for key, (title, job) in jobs.items():
            try:
                sizes[key] = job()
            except Undecided as stop:
                sizes[key] = None
                notice(f"undecided ({title}): {stop}")
            except TooLarge as error:
                if key != "hypotheses":
                    raise
                notice(f"the {title} is not counted: {error}")
    shown = {key: None if size is None else digits(size) for key, size in sizes.items()}
    hypotheses, undecided = sizes.get("hypotheses"), None in sizes.values()
    examples = hypotheses and pac_bound(hypotheses, args.epsilon, args.delta)
    if args.json:
        pac = {"epsilon": args.epsilon, "delta": args.delta, "examples": examples}
        print(json.dumps({**shown, "pac": pac, **({"verdict": "undecided"} if undecided else {})}))
    else:
        for key, text in shown.items():
            print(f"{jobs[key][0]}: {text or 'undecided'}")
        if examples:
            risk = f"ε = {args.epsilon}, δ = {args.delta}"
            print(f"PAC bound: {counted(examples, 'example')} for {risk}")
    return UNDECIDED if undecided else DONE


def predict(args: Namespace) -> int:
    space = learn(read_problem(args))
    instances = Encoded.read(args.instances, space.problem, args.encoding)
    few = len(instances.points) <= _REASONS_UP_TO
    if args.reasons is None and not few:
        remark(f"reasons are left out for over {_REASONS_UP_TO} instances: --reasons gives them")
    if gaps := int((instances.points == space.problem.language.missing).sum()):
        remark(f"the instances have {counted(gaps, 'missing cell')}")
    if unseen := space.problem.language.unseen_values_in(instances.points):
        remark(f"the instances have values that no example has, in {listing(unseen)}")
    reasons = few if args.reasons is None else args.reasons
    with budget(args.timeout, args.jobs):
        answers = space.predict(instances, votes=args.votes, reasons=reasons, errors=args.errors)

    # Plain answers are three shared objects, so a million of them are rendered three times.
    @cache
    def render(answer: Prediction) -> str:
        no_votes = {"votes_for": None, "votes_against": None} if args.votes else {}
        return (
            json.dumps({"label": None} | no_votes | answer.to_json())
            if args.json
            else f"{answer}\n"
        )

    if args.json:
        print('{"predictions": [\n ' + ",\n ".join(map(render, answers)) + "]}")
    else:
        sys.stdout.write("".join(map(render, answers)))
    return DONE


def ask(args: Namespace) -> int:
    space = learn(read_problem(args))
    if args.interactive:
        return interview(args, space)
    question = space.ask(args.pool, args.timeout, args.jobs)
    if question is not None:
        show(args, question)
    elif args.json:
        nothing = dict.fromkeys(["instance", "votes_for", "votes_against"])
        print(json.dumps({**nothing, "status": space.status}))
    else:
        print(f"nothing to ask: the space is {space.status}, and no instance splits it")
    return DONE


def sample(args: Namespace) -> int:
    members = learn(read_problem(args)).sample(args.n, args.seed, args.timeout)
    if args.json:
        print(json.dumps({"hypotheses": [member.to_json() for member in members]}))
    else:
        sys.stdout.writelines(f"{member}\n" for member in members)
    return DONE


def explain(args: Namespace) -> int:
    explanation = learn(read_problem(args)).explain(args.timeout)
    show(args, explanation)
    return UNDECIDED if explanation.drop is None else DONE
