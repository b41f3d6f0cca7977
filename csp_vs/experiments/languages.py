"""Hypothesis languages side by side on one table."""

import textwrap
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from csp_vs.errors import InputError
from csp_vs.experiments.outcome import COMPARE_BYTES, Record
from csp_vs.experiments.units import megabytes
from csp_vs.experiments.validation.engine import Validator
from csp_vs.experiments.validation.folds import DEFAULT_FOLDS, Fold, stratified
from csp_vs.experiments.validation.spaces import SpaceLearner, sizes_of
from csp_vs.experiments.validation.summary import NOT_APPLICABLE, Summary, legend, size_text
from csp_vs.experiments.validation.trials import SIZES, Allowance, merged
from csp_vs.model.problem import Problem, require_problem
from csp_vs.model.tolerance import Amount, Tolerance
from csp_vs.render.text import columns
from csp_vs.runtime.budget import budget, cores
from csp_vs.runtime.progress import progress
from csp_vs.space.cases import space_of
from csp_vs.space.disjunctive import Disjunctions
from csp_vs.text.messages import counted, digits

#: Pure parts of the class, and one noisy description of most of it.
_TOLERANCES = (Tolerance(Fraction(5, 100), 0), Tolerance(Fraction(50, 100), Fraction(5, 100)))
_COUNTS = {"hypotheses": "hypotheses", "size": "version space", "S_size": "S", "G_size": "G"}
_SCORES = {"accuracy": "accuracy %", "certain": "certain %", "certain_accuracy": "right %"}
_NOTE_WIDTH = 100


@dataclass(frozen=True, repr=False)
class LanguageComparison:
    #: A size that is None has its reason in `failures`.
    languages: list[Record]
    held_out: int
    folds: int
    cores: int

    def to_json(self) -> dict[str, Any]:
        how = {"held_out_rows": self.held_out, "folds": self.folds, "cores": self.cores}
        return {"languages": self.languages, **how}

    def __repr__(self) -> str:
        rows = [["language", *_COUNTS.values(), *_SCORES.values(), "time", "memory"]]
        rows += map(_row, self.languages)
        held_out = "the test rows" if self.folds == 1 else f"{self.folds} stratified folds"
        note = (
            f"Sizes are for all rows. The rest is for {held_out}: the accuracy on every held-out"
            " row, the share answered with certainty, how many of those were right, the time to"
            f" learn and predict once, warm, on {counted(self.cores, 'core')}, and the peak memory"
            " of the whole process."
        )
        if not self.folds:
            note = "There are too few rows to hold any out."
        return f"{columns(rows)}\n\n{textwrap.fill(f'{note} {legend(rows)}', _NOTE_WIDTH)}"


def _row(own: Record) -> list[str]:
    name = own["language"] + (f" ({own['terms']})" if own.get("terms") else "")
    sizes = [size_text(own[key]) if own[key] else own["failures"][key]["status"] for key in _COUNTS]
    if own["consistent"] is False:
        sizes[1:] = ["collapsed"] * len(SIZES)
    folds = own["validation"]["folds"]
    scores = [
        Summary(folds).cell(key) if folds else NOT_APPLICABLE for key in (*_SCORES, "seconds")
    ]
    return [name, *sizes, *scores, megabytes(own["peak_bytes"])]


def compare_languages(
    problem: Problem,
    test: Problem | None = None,
    timeout: float = 10,
    seed: int = 0,
    folds: int | None = None,
) -> LanguageComparison:
    """Held-out rows are `test`, or else each of the seeded folds. Each figure gets `timeout`."""
    require_problem(problem)
    with budget(timeout):
        allowance = Allowance(timeout, cores())
    held_out = _folds(problem, test, folds, seed)
    variants, results = dict(_variants(problem)), []
    with progress("comparing", "languages", len(variants)) as advance:
        for name, learner in variants.items():
            with closing(Validator(allowance, COMPARE_BYTES)) as validator:
                found = _sizes(validator, learner, problem) | _scores(validator, learner, held_out)
            results.append({"language": name, **found, "peak_bytes": validator.peak_bytes})
            advance(1)
    tested = sum(len(fold.test) for fold in held_out)
    return LanguageComparison(results, tested, len(held_out), cores())


def _folds(problem: Problem, test: Problem | None, folds: int | None, seed: int) -> list[Fold]:
    if test is None:
        if folds is None and len(problem) < 2:
            return []
        count = min(DEFAULT_FOLDS, len(problem)) if folds is None else folds
        return [Fold.of(problem, rows, seed) for rows in stratified(problem, count, seed)]
    require_problem(test)
    if folds is not None:
        raise InputError("folds do not apply with test rows")
    both = problem.with_rows(map(test.row, range(len(test))), test.labels)
    return [Fold.of(both, np.arange(len(problem), len(both)), seed)] if len(test) else []


def _variants(problem: Problem) -> Iterator[tuple[str, SpaceLearner]]:
    kinds = dict.fromkeys(attribute.kind for attribute in problem.language)
    exact = {" + ".join(kinds): SpaceLearner()}
    for kind in ("set", "interval"):
        learner = SpaceLearner((kind,))
        if any(learner.recast(attribute) is not attribute for attribute in problem.language):
            exact[f"{kind} for value" if len(kinds) > 1 else kind] = learner
    yield from exact.items()
    fixed = problem.terms if isinstance(problem.terms, int) else 2
    yield f"{fixed}-term DNF", SpaceLearner(terms=fixed)
    yield "fewest-term DNF", SpaceLearner(terms="min")
    if problem.tolerance != Tolerance():
        tolerant = [(name, problem.tolerance) for name in exact]
    else:
        tolerant = [(next(iter(exact)), tolerance) for tolerance in _TOLERANCES]
    for name, tolerance in tolerant:
        least, most = map(_amount, tolerance)
        yield f"{name}, P={least} N={most}", replace(exact[name], tolerance=tolerance)


def _amount(amount: Amount | None) -> str:
    if isinstance(amount, Fraction):
        return f"{float(100 * amount):g}%"
    return "all" if amount is None else str(amount)


def _sizes(validator: Validator, learner: SpaceLearner, problem: Problem) -> Record:
    def attempt(figure: str) -> Record:
        work = partial(_of_all_rows, learner, problem, figure)
        return validator.call(figure, partial(validator.allowance.attempt, figure, work))

    fits = attempt("consistent")
    if why := fits.get("failures", {}).get("consistent"):
        counts = [{"failures": dict.fromkeys(_COUNTS, why)}]
    else:
        counts = list(map(attempt, _COUNTS))
    return dict.fromkeys(["consistent", *_COUNTS]) | merged([fits, *counts])


def _of_all_rows(learner: SpaceLearner, problem: Problem, figure: str) -> Record:
    space = space_of(learner.restated(problem))
    if figure != "consistent":
        counters = sizes_of(space) | {"hypotheses": space.hypothesis_count}
        return {figure: digits(counters[figure]())}
    found: Record = {figure: space.status != "collapsed"}
    if isinstance(space, Disjunctions) and learner.terms == "min" and found[figure]:
        found["terms"] = space.terms
    return found


def _scores(validator: Validator, learner: SpaceLearner, folds: list[Fold]) -> Record:
    """At the top, `accuracy` is that of the certain answers. In `validation` it is of them all."""
    records = validator.cross_validate(learner, folds, sizes=())
    figures = Summary(records).figures() if records else {}
    return {
        "certain": figures.get("certain"),
        "accuracy": figures.get("certain_accuracy"),
        "validation": {key: figures[key] for key in figures if not key.endswith(("size", "unit"))}
        | {"folds": records},
    }
