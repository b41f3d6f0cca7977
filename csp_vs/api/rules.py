"""From a table with any number of classes to a model."""

from dataclasses import replace
from typing import Any, Literal

from csp_vs.api.dnf_model import POSITIVE, examples_of
from csp_vs.api.rule_model import RuleModel
from csp_vs.errors import InputError
from csp_vs.formats.models.narrowing import narrowed
from csp_vs.formats.reader import read_for_rules
from csp_vs.formats.tables.table_origin import table_origin_of
from csp_vs.induction import default_model, smallest_model, top_rules
from csp_vs.model.problem import Problem
from csp_vs.model.rule_search import RuleSearch
from csp_vs.model.tolerance import Tolerance
from csp_vs.runtime.budget import budget


def rules(
    data: Any,
    *,
    top: int | None = None,
    smallest: Literal["rules", "constraints"] | None = None,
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
        origin, examples = table_origin_of(problem), examples_of(problem)
        only = POSITIVE if origin.row_classes is None else None
        is_limited = origin.has_max_negatives or problem.tolerance.max_negatives > 0
        tolerance = problem.tolerance if is_limited or problem.tolerance != Tolerance() else None
        uncovered = None
        if top is not None:
            goal, found = "top", top_rules(examples, top, only, tolerance)
        elif smallest is not None:
            goal, found = (
                f"smallest {smallest}",
                smallest_model(examples, smallest, only, tolerance),
            )
            uncovered = tuple(row + 1 for row in found.uncovered)
        else:
            goal = "accuracy"
            found = default_model(examples, only, tolerance, origin.fixed_kinds, not is_limited)
            # The later notes advise on kinds, which have now been chosen.
            origin = replace(origin, notes=origin.notes[:1])
    search = RuleSearch(goal, found.thresholds, found.optimal, found.timed_out, uncovered)
    return RuleModel(narrowed(found.model, search, origin))


def _problem(data: Any, options: dict[str, Any]) -> Problem:
    if not isinstance(data, Problem):
        return read_for_rules(data, **options)
    if options:
        raise InputError(f"{min(options)} does not apply to a problem: give it to read()")
    data.require_conjunctive("rules")
    return data
