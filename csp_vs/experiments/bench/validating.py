"""A task of the jobs `accuracy` and `curve`: one contestant on every fold of one table."""

from contextlib import closing
from typing import Any

from csp_vs.errors import InputError
from csp_vs.experiments.bench.classifiers import CURVE, SPACE_KEYS
from csp_vs.experiments.bench.contestants import Contestant
from csp_vs.experiments.bench.suite import Case, Group
from csp_vs.experiments.outcome import Limits, Record
from csp_vs.experiments.validation.engine import Validator
from csp_vs.experiments.validation.folds import Fold, stratified
from csp_vs.experiments.validation.summary import Summary
from csp_vs.experiments.validation.trials import ACCURACY, SIZES, Allowance
from csp_vs.formats.reader import read_for_rules
from csp_vs.formats.source import Source, located
from csp_vs.formats.tables.labels import is_whole_pair, known_positive
from csp_vs.formats.tables.table_origin import table_origin_of
from csp_vs.model.problem import Problem
from csp_vs.text.messages import counted, listing, mention


def table_of(name: str, data: bytes, options: dict[str, Any]) -> Problem:
    """With all of its classes, unless one is positive by the options or by its name."""
    source = Source(name, data, options.get("encoding"))
    problem = read_for_rules(source, **options)
    origin = table_origin_of(problem)
    if origin.row_classes is not None and is_whole_pair(list(origin.classes)):
        return read_for_rules(source, **options | {"positive": known_positive(origin.classes)})
    return problem


def require_usable(group: Group, case: Case) -> None:
    """Refuse, before anything has run, a table that would leave a row of empty cells."""
    options = case.content.options
    with located(f"problem {mention(case.name)}"):
        if misplaced := [key for key in SPACE_KEYS if key in options]:
            raise InputError(f"for the job {group.job}, `{misplaced[0]}` belongs to a contestant")
        if case.expected is not None:
            raise InputError(f"`expected` does not apply to the job {group.job}")
        problem = table_of(case.file_name, case.content.data, options)
        stratified(problem, group.folds, group.seed)
        origin = table_origin_of(problem)
        if origin.row_classes is not None and any(map(is_space, group.contestants)):
            raise InputError(
                f"a language needs one class to be `positive`: {listing(origin.classes, 6)}"
            )


def is_space(contestant: Contestant) -> bool:
    return contestant.learner is not None and contestant.learner.is_space


def validate(problem: Problem, contestant: Contestant, heading: Record, limits: Limits) -> Record:
    """The figures for the most rows, and in `points` every fold for each number of rows."""
    learner, seed = contestant.learner, heading["fold_seed"]
    assert learner is not None, "each contestant of these jobs has one"
    folds = [Fold.of(problem, rows, seed) for rows in stratified(problem, heading["folds"], seed)]
    allowance = Allowance(limits.seconds, contestant.cores)
    with closing(Validator(allowance, limits.memory_bytes, limits.cancel)) as validator:
        if heading["job"] == CURVE:
            points = validator.curve(learner, folds, SIZES)
        else:
            found = validator.cross_validate(learner, folds, ["S_size", "G_size"])
            points = [{"rows": None, "folds": found}]
    return {**figures_of(points[-1]), "peak_bytes": validator.peak_bytes, "points": points}


def figures_of(point: Record) -> Record:
    """The status is that of the accuracy. The message tells of every figure that is missing."""
    figures = Summary(point["folds"]).figures()
    failures = figures["failures"]
    said = (
        f"{name}, in {counted(why['folds'], 'fold')}: {why['message']}"
        for name, why in failures.items()
    )
    status = failures[ACCURACY]["status"] if ACCURACY in failures else "ok"
    return {"status": status, "message": "; ".join(said), "rows": point["rows"], **figures}
