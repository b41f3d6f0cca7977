"""`count`, `predict`, `ask`, `sample` and `explain`."""

import json
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import cache

from csp_vs.api.learn import learn
from csp_vs.cli.common import read_problem, show
from csp_vs.cli.interview import interview
from csp_vs.cli.status import DONE, UNDECIDED, notice, remark, until_pipe_closes
from csp_vs.errors import InputError, Undecided
from csp_vs.runtime.budget import budget
from csp_vs.space.pac import pac_bound
from csp_vs.render.answers import Prediction
from csp_vs.api.sharing import share_time
from csp_vs.text.messages import counted, digits, listing

_REASONS_UP_TO = 100
_TITLES = {"hypotheses": "hypothesis space", "size": "version space", "G_size": "G"}


def count(args: Namespace) -> int:
    pac_bound(1, args.epsilon, args.delta)
    with budget(args.timeout, args.jobs):
        space = learn(read_problem(args))
        jobs: dict[str, Callable[[], int]] = {}
        if args.of is None or space.problem.terms is None:
            jobs["hypotheses"] = space.hypothesis_count
        if args.of != "G":
            jobs["size"] = space.count
        if args.of != "space":
            jobs["G_size"] = lambda: space.G.count()
        outcomes = share_time(jobs)
    sizes: dict[str, int | None] = {}
    for key, outcome in outcomes.items():
        if isinstance(outcome, int):
            sizes[key] = outcome
        elif isinstance(outcome, Undecided):
            sizes[key] = None
            notice(f"undecided ({_TITLES[key]}): {outcome}")
        elif key == "hypotheses":
            notice(f"the {_TITLES[key]} is not counted: {outcome}")
        else:
            raise outcome
    shown = {key: None if size is None else digits(size) for key, size in sizes.items()}
    hypotheses, undecided = sizes.get("hypotheses"), None in sizes.values()
    examples = hypotheses and pac_bound(hypotheses, args.epsilon, args.delta)
    with until_pipe_closes():
        if args.json:
            pac = {"epsilon": args.epsilon, "delta": args.delta, "examples": examples}
            print(
                json.dumps({**shown, "pac": pac, **({"verdict": "undecided"} if undecided else {})})
            )
        else:
            for key, text in shown.items():
                print(f"{_TITLES[key]}: {text or 'undecided'}")
            if examples:
                risk = f"ε = {args.epsilon}, δ = {args.delta}"
                print(f"PAC bound: {counted(examples, 'example')} for {risk}")
    return UNDECIDED if undecided else DONE


def _answers(args: Namespace) -> list[Prediction]:
    space = learn(read_problem(args))
    instances = space.read_instances(args.instances, args.encoding, args.errors)
    few = len(instances.points) <= _REASONS_UP_TO
    if args.reasons is None and not few:
        remark(f"reasons are left out for over {_REASONS_UP_TO} instances: --reasons gives them")
    missing = int((instances.points == space.problem.language.missing).sum())
    if gaps := missing - len(instances.points) * len(instances.absent):
        remark(f"the instances have {counted(gaps, 'missing cell')}")
    if unseen := space.problem.language.unseen_values_in(instances.points):
        remark(f"the instances have values that no example has, in {listing(unseen)}")
    reasons = few if args.reasons is None else args.reasons
    answers: list[Prediction] = space.predict(
        instances, votes=args.votes, reasons=reasons, errors=args.errors
    )
    return answers


def predict(args: Namespace) -> int:
    with budget(args.timeout, args.jobs):
        answers = _answers(args)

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
    if args.interactive:
        return interview(args)
    if args.out is not None:
        raise InputError("--out saves the answers of --interactive, and needs that option")
    with budget(args.timeout, args.jobs):
        space = learn(read_problem(args))
        pool = None if args.pool is None else space.read_instances(args.pool, args.encoding)
        question = space.ask(pool)
    if question is not None:
        show(args, question)
    elif args.json:
        nothing = dict.fromkeys(["instance", "votes_for", "votes_against"])
        print(json.dumps({**nothing, "status": space.status}))
    else:
        print(f"nothing to ask: the space is {space.status}, and no instance splits it")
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
