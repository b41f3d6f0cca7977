"""The default model of `rules`, as a classifier."""

from dataclasses import dataclass

import numpy as np

from csp_vs.api.dnf_model import NEGATIVE, POSITIVE
from csp_vs.errors import Undecided
from csp_vs.experiments.validation.folds import Fold
from csp_vs.experiments.validation.learner import Learner, Predictions
from csp_vs.induction import default_model
from csp_vs.model.rules import RuleList


@dataclass(frozen=True)
class RuleLearner(Learner):
    def predict(self, fold: Fold) -> Predictions:
        only = POSITIVE if fold.has_positive_class else None
        found = default_model(fold.training, only, fixed_kinds=fold.fixed_kinds)
        if found.timed_out:
            # The best list so far would make the accuracy depend on the machine's speed.
            raise Undecided("the time ran out before the search for rules ended")
        labels = found.model.predict(fold.test_points(found.model.language))
        if only is not None:
            # A model of one class against the rest numbers that class 0.
            labels = np.where(labels == 0, POSITIVE, NEGATIVE)
        return Predictions(labels, model_size=(conditions_in(found.model), "condition"))


def conditions_in(model: RuleList) -> int:
    """An interval with two bounds is two conditions. A set of values is one."""
    language = model.language
    return sum(
        len(language[at].to_json(constraint)) if language[at].kind == "interval" else 1
        for rule in model.rules
        for at, constraint in rule.hypothesis.constraints.items()
    )
