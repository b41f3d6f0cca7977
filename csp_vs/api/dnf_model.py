"""A DNF as a model: each term is a rule for the positive class, and the default is the negative."""

import numpy as np

from csp_vs.formats.models.narrowing import narrowed
from csp_vs.formats.models.saved import SavedModel
from csp_vs.formats.tables.table_origin import table_origin_of
from csp_vs.model.dnf import Dnf
from csp_vs.model.problem import Problem
from csp_vs.model.rule_search import RuleSearch
from csp_vs.model.rules import Examples, Rule, RuleList
from csp_vs.model.tolerance import Thresholds

NEGATIVE, POSITIVE = 0, 1


def examples_of(problem: Problem) -> Examples:
    """With all classes if the problem was read for them, and otherwise with its two."""
    origin = table_origin_of(problem)
    labels = problem.labels if origin.row_classes is None else origin.row_classes
    return Examples(problem.language, problem.points, labels.astype(np.int64), origin.classes)


def dnf_model(problem: Problem, dnf: Dnf) -> SavedModel:
    """The DNF is consistent, so its terms cover no negative row."""
    rules = [Rule(POSITIVE, t, int(t.coverage(problem.positives).sum()), 0) for t in dnf.terms]
    model = RuleList.counted(examples_of(problem), rules, NEGATIVE)
    search = RuleSearch("terms", (Thresholds(1, 0),) * len(rules), problem.terms == "min")
    return narrowed(model, search, table_origin_of(problem))
