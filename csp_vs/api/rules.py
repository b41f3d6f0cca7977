"""From a table with any number of classes to a model."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any

from csp_vs.api.dnf_model import POSITIVE, examples_of
from csp_vs.api.rule_model import RuleModel
from csp_vs.errors import InputError
from csp_vs.formats.models.narrowing import narrowed
from csp_vs.formats.reader import read_for_rules
from csp_vs.formats.tables.table_origin import table_origin_of
from csp_vs.induction import default_model, smallest_model, top_rules
from csp_vs.induction.covering import Measure
from csp_vs.induction.kinds import MOST_CODES
from csp_vs.model.kinds.interval import Interval
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem
from csp_vs.model.rule_search import RuleSearch
from csp_vs.model.tolerance import Tolerance
from csp_vs.runtime.budget import budget
from csp_vs.text.messages import listing, mention

_NO_RULE_AT_THRESHOLDS = (
    "no rule helps at these thresholds: a high --min-positives leaves few members of G,"
    " and a high --max-negatives makes them all too wide"
)


def rules(
    data: Any,
    *,
    top: int | None = None,
    smallest: Measure | None = None,
    timeout: float | None = None,
    jobs: int | None = None,
    **options: Any,
) -> RuleModel:
    """A model of a path, a DataFrame or rows, which take the options of `read`, or of a problem.

    By default it is chosen for accuracy. `top` gives each class's widest members of G instead,
    and `smallest` a cover with the fewest rules or constraints.
    """
    if top is not None and smallest is not None:
        raise InputError("--top and --smallest ask for different rules: give one of them")
    with budget(timeout, jobs):
        problem = _problem(data, options)
        not_ids = problem.language.names if options.get("id_column") is False else ()
        return model_of(problem, top, smallest, not_ids)


def model_of(
    problem: Problem, top: int | None, smallest: Measure | None, not_ids: Collection[str]
) -> RuleModel:
    """The default model may use the columns in `not_ids`, even if they look like ids."""
    origin, examples = table_origin_of(problem), examples_of(problem)
    only = POSITIVE if origin.row_classes is None else None
    is_limited = origin.has_max_negatives or problem.tolerance.max_negatives > 0
    tolerance = problem.tolerance if is_limited or problem.tolerance != Tolerance() else None
    uncovered = None
    if top is not None:
        goal, found = "top", top_rules(examples, top, only, tolerance)
    elif smallest is not None:
        goal, found = f"smallest {smallest}", smallest_model(examples, smallest, only, tolerance)
        uncovered = tuple(row + 1 for row in found.uncovered)
    else:
        goal, fixed = "accuracy", origin.fixed_kinds
        found = default_model(examples, only, tolerance, fixed, not is_limited, not_ids)
        # The reader's later notes advise on kinds, which have now been chosen.
        notes = list(_notes_on_kinds(problem.language, found.model.language, fixed))
        if tolerance is not None and not (found.model.rules or found.timed_out):
            notes.append(_NO_RULE_AT_THRESHOLDS)
        origin = replace(origin, notes=(*origin.notes[:1], *notes))
    search = RuleSearch(
        goal, found.thresholds, found.optimal, found.timed_out, uncovered, found.ids
    )
    return RuleModel(narrowed(found.model, search, origin))


def _notes_on_kinds(read: Language, chosen: Language, fixed: Collection[str]) -> Iterator[str]:
    """What became of the cells that are no numbers or dates, in columns where most are."""
    if marks := chosen.spelling.missing_on_scales:
        yield f"taken for missing cells where they stand among numbers or dates: {listing(marks)}"
    for old, new in zip(read, chosen):
        is_open = not (new.on_scale or old.declared or old.name in fixed)
        if is_open and len(old.values) > MOST_CODES and Interval.suits(old.values):
            yield f"{mention(old.name)} could not be ordered: --kind interval names the bad cell"


def _problem(data: Any, options: dict[str, Any]) -> Problem:
    if not isinstance(data, Problem):
        return read_for_rules(data, **options)
    if options:
        raise InputError(f"{min(options)} does not apply to a problem: give it to read()")
    data.require_conjunctive("rules")
    return data
