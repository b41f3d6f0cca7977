"""The contestants of the jobs `accuracy` and `curve`, as a suite file gives them."""

from typing import Any

from csp_vs.errors import InputError
from csp_vs.experiments.validation.estimators import EstimatorLearner
from csp_vs.experiments.validation.learner import Learner
from csp_vs.experiments.validation.rule_lists import RuleLearner
from csp_vs.experiments.validation.spaces import SpaceLearner
from csp_vs.formats.thresholds import read_tolerance
from csp_vs.model.attribute import KINDS
from csp_vs.text.messages import listing, mention

CURVE = "curve"
VALIDATING_JOBS = ("accuracy", CURVE)
#: What says which version space is meant. In these jobs that is the contestant's to say.
SPACE_KEYS = ("terms", "min_positives", "max_negatives")
_ORDERS = ("random", "ask")


def learner_of(entry: dict[str, Any], job: str) -> Learner:
    """From an entry of `[programs]` without its `cores`. A bare name comes as `run`."""
    run = entry.get("run", "")
    if not isinstance(run, str):
        raise InputError(f"`run` must be a text, not {mention(run)}")
    if run == "rules":
        _require_only(entry, ["run"], job)
        return RuleLearner()
    if "." in run:
        _require_only(entry, ["run", "parameters"], job)
        return EstimatorLearner(run, entry.get("parameters", {}))
    if run in KINDS:
        _require_only(entry, ["run"], job)
        return SpaceLearner((run,))
    if run:
        raise InputError(
            f"for the job {job}, give a kind, `rules` or a classifier's import path, or define a"
            " language under [programs]"
        )
    _require_only(entry, ["kind", *SPACE_KEYS, *(["order"] if job == CURVE else [])], job)
    kinds, order = entry.get("kind", []), entry.get("order", _ORDERS[0])
    if order not in _ORDERS:
        raise InputError(f"the order must be {' or '.join(_ORDERS)}, not {mention(order)}")
    return SpaceLearner(
        tuple(kinds) if isinstance(kinds, list) else (kinds,),
        entry.get("terms"),
        read_tolerance(entry.get("min_positives"), entry.get("max_negatives")),
        asks=order == "ask",
    )


def _require_only(entry: dict[str, Any], keys: list[str], job: str) -> None:
    if unknown := entry.keys() - set(keys):
        raise InputError(
            f"{mention(min(unknown))} does not apply: for the job {job}, this contestant takes"
            f" {listing([*keys, 'cores'], 10)}"
        )
