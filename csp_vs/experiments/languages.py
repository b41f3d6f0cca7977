"""Hypothesis languages side by side on one table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np

from csp_vs.api.learn import DnfSpace, learn
from csp_vs.errors import Collapsed, TooLarge, Undecided
from csp_vs.experiments.outcome import Record
from csp_vs.model.kinds import recast
from csp_vs.model.problem import Problem, require_problem
from csp_vs.render.text import columns
from csp_vs.runtime.bits import Bools
from csp_vs.runtime.budget import budget
from csp_vs.runtime.progress import progress
from csp_vs.space.conjunctive import plain
from csp_vs.text.messages import digits

#: The customary split, which leaves most rows to learn from.
HELD_OUT_SHARE = 0.3
#: A longer number is shown with an exponent, so that the table fits a terminal.
_MOST_DIGITS = 12


@dataclass(frozen=True, repr=False)
class LanguageComparison:
    #: None stands for whatever could not be found within the limits.
    languages: list[Record]
    held_out: int

    def to_json(self) -> dict[str, Any]:
        return {"languages": self.languages, "held_out_rows": self.held_out}

    def __repr__(self) -> str:
        def size(text: str | None) -> str:
            if text is None or len(text) <= _MOST_DIGITS:
                return text or "–"
            return f"{text[0]}.{text[1]}e{len(text) - 1}"

        rows = [
            ["language", "consistent", "hypotheses", "version space", "G", "certain", "accuracy"]
        ]
        for own in self.languages:
            shares = [
                "–" if own[key] is None else f"{own[key]:.0%}" for key in ("certain", "accuracy")
            ]
            fits = {True: "yes", False: "no", None: "undecided"}[own["consistent"]]
            name = own["language"] + (f" ({own['terms']})" if own.get("terms") else "")
            rows.append(
                [name, fits, *(size(own[key]) for key in ("hypotheses", "size", "G_size")), *shares]
            )
        return (
            f"{columns(rows)}\nSizes are for all rows. The last two columns are for"
            f" {self.held_out:,}"
            " held-out rows: the share\nanswered with certainty, and how many of those were right."
            " – is collapsed, too large or undecided."
        )


def compare_languages(
    problem: Problem, test: Problem | None = None, timeout: float = 10, seed: int = 0
) -> LanguageComparison:
    """Held-out rows are `test`, or a seeded share of the problem's. Each figure gets `timeout`."""
    require_problem(problem)
    problem = plain(problem, "comparing languages")
    if test is not None:
        require_problem(test)
    training = np.ones(len(problem), np.bool_)
    if test is None:
        held_out = Random(seed).sample(range(len(problem)), round(HELD_OUT_SHARE * len(problem)))
        training[held_out] = False
        test = problem.select(~training)
    variants, results = dict(_variants(problem)), []
    with progress("comparing", "languages", len(variants)) as advance:
        for name, variant in variants.items():
            results.append({"language": name, **_assess(variant, training, test, timeout)})
            advance(1)
    return LanguageComparison(results, len(test))


def _variants(problem: Problem) -> Iterator[tuple[str, Problem]]:
    plain = replace(problem, terms=None)
    kinds = dict.fromkeys(attribute.kind for attribute in problem.language)
    yield " + ".join(kinds), plain
    for kind in ("set", "interval"):
        attributes = tuple(recast(attribute, kind) for attribute in problem.language)
        if attributes != problem.attributes:
            name = f"{kind} for value" if len(kinds) > 1 else kind
            yield name, plain.over(replace(problem.language, attributes=attributes))
    fixed = problem.terms if isinstance(problem.terms, int) else 2
    yield f"{fixed}-term DNF", replace(problem, terms=fixed)
    yield "fewest-term DNF", replace(problem, terms="min")


def _assess(problem: Problem, training: Bools, test: Problem, timeout: float) -> Record:
    def attempt(job: Callable[[], Any]) -> Any:
        try:
            with budget(timeout):
                return job()
        except (Undecided, TooLarge, Collapsed):
            return None

    space = learn(problem)
    result: Record = {"consistent": attempt(lambda: space.status != "collapsed")}
    if isinstance(space, DnfSpace) and problem.terms == "min" and result["consistent"]:
        result["terms"] = space.terms
    counts: dict[str, Callable[[], int]] = {
        "hypotheses": space.hypothesis_count,
        "size": space.count,
        "G_size": lambda: space.G.count(),
    }
    for key, count in counts.items():
        size = None if result["consistent"] is None else attempt(count)
        result[key] = None if size is None else digits(size)
    instances = [test.row(index) for index in range(len(test))]
    answers = attempt(lambda: learn(problem.select(training)).predict(instances)) or []
    pairs = zip((answer.label for answer in answers), test.labels.tolist())
    right = [(label == "positive") == truth for label, truth in pairs if label != "unknown"]
    result["certain"] = len(right) / len(answers) if answers else None
    result["accuracy"] = sum(right) / len(right) if right else None
    return result
