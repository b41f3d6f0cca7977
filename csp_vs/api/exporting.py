"""The public `export`, which takes a model or a problem."""

from csp_vs.api import exports
from csp_vs.api.dnf_model import dnf_model
from csp_vs.api.learn import DnfSpace
from csp_vs.api.rule_model import MODEL_EXPORTS, RuleModel
from csp_vs.errors import Collapsed, InputError
from csp_vs.model.problem import Problem, require_problem

#: The members of G that are written unless a limit says otherwise.
_USUAL_LIMIT = 1000


def export(problem: Problem | RuleModel, to: str, limit: int | None = None) -> str:
    """`limit` is the most members of G to write as sympy or LaTeX: 1,000, or 0 for all."""
    is_for_models = isinstance(to, str) and to in MODEL_EXPORTS and to not in exports.EXPORTS
    if not isinstance(problem, RuleModel) and not is_for_models:
        return exports.export(problem, to, _USUAL_LIMIT if limit is None else limit)
    if limit is not None:
        raise InputError("limit does not apply to a model, whose rules are all written")
    if isinstance(problem, RuleModel):
        return problem.export(to)
    require_problem(problem)
    if problem.terms is None:
        raise InputError(
            f"--to {to} writes one model, and a version space has many members:"
            " export what `rules --out` saves, or a DNF with --terms"
        )
    found = DnfSpace(problem).hypothesis
    if found is None:
        raise Collapsed("no DNF of this many terms fits the rows: try --terms min, or `rules`")
    return RuleModel(dnf_model(problem, found)).export(to)
