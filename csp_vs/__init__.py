"""Version-space learning, with boundary sets that a SAT solver proves right.

Names are imported on first use, so that a short job loads only what it needs.
"""

# The command imports this file before it can catch Ctrl-C, so not even `typing` is loaded here.
TYPE_CHECKING = False

__version__ = "0.2.0"

_HOMES = {
    "experiments.compare": ["compare"],
    "experiments.languages": ["compare_languages"],
    "experiments.bench.runner": ["run_suite"],
    "formats.reader": ["read"],
    "textbook.candidate_elimination": ["candidate_elimination"],
    "textbook.find_s": ["find_s"],
    "textbook.list_then_eliminate": ["list_then_eliminate"],
    "model.attribute": ["Attribute"],
    "model.dnf": ["Dnf"],
    "errors": [
        "Collapsed",
        "CspVsError",
        "InputError",
        "TooLarge",
        "Undecided",
        "Unsupported",
    ],
    "model.hypothesis": ["Hypothesis"],
    "model.literals": ["Literals"],
    "model.problem": ["Problem"],
    "oracle.conjunctions": ["Oracle"],
    "oracle.disjunctions": ["DnfOracle"],
    "runtime.budget": ["budget"],
    "space.pac": ["pac_bound"],
    "api.drawing": ["draw", "draw_trace"],
    "api.exporting": ["export"],
    "api.hitting_sets": ["HittingSets", "hitting_sets"],
    "api.rules": ["rules"],
    "api.rule_model": ["RuleModel", "load_model"],
    "api.learn": ["DnfSpace", "VersionSpace", "learn"],
    "experiments.audit": ["audit"],
    "api.check": ["check"],
    "render.verdict": ["Verdict"],
    "api.verify": ["verify"],
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __dir__() -> list[str]:
    return __all__


if TYPE_CHECKING:
    from csp_vs.api.check import check as check
    from csp_vs.api.drawing import draw as draw
    from csp_vs.api.drawing import draw_trace as draw_trace
    from csp_vs.api.exporting import export as export
    from csp_vs.api.hitting_sets import HittingSets as HittingSets
    from csp_vs.api.hitting_sets import hitting_sets as hitting_sets
    from csp_vs.api.learn import DnfSpace as DnfSpace
    from csp_vs.api.learn import VersionSpace as VersionSpace
    from csp_vs.api.learn import learn as learn
    from csp_vs.api.rule_model import RuleModel as RuleModel
    from csp_vs.api.rule_model import load_model as load_model
    from csp_vs.api.rules import rules as rules
    from csp_vs.api.verify import verify as verify
    from csp_vs.errors import Collapsed as Collapsed
    from csp_vs.errors import CspVsError as CspVsError
    from csp_vs.errors import InputError as InputError
    from csp_vs.errors import TooLarge as TooLarge
    from csp_vs.errors import Undecided as Undecided
    from csp_vs.errors import Unsupported as Unsupported
    from csp_vs.experiments.audit import audit as audit
    from csp_vs.experiments.bench.runner import run_suite as run_suite
    from csp_vs.experiments.compare import compare as compare
    from csp_vs.experiments.languages import compare_languages as compare_languages
    from csp_vs.formats.reader import read as read
    from csp_vs.model.attribute import Attribute as Attribute
    from csp_vs.model.dnf import Dnf as Dnf
    from csp_vs.model.hypothesis import Hypothesis as Hypothesis
    from csp_vs.model.literals import Literals as Literals
    from csp_vs.model.problem import Problem as Problem
    from csp_vs.oracle.conjunctions import Oracle as Oracle
    from csp_vs.oracle.disjunctions import DnfOracle as DnfOracle
    from csp_vs.render.verdict import Verdict as Verdict
    from csp_vs.runtime.budget import budget as budget
    from csp_vs.space.pac import pac_bound as pac_bound
    from csp_vs.textbook.candidate_elimination import candidate_elimination as candidate_elimination
    from csp_vs.textbook.find_s import find_s as find_s
    from csp_vs.textbook.list_then_eliminate import list_then_eliminate as list_then_eliminate
else:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"csp_vs.{home}"), name)
        raise AttributeError(f"module 'csp_vs' has no attribute {name!r}")
