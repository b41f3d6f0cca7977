"""Version-space learning, with boundary sets that a SAT solver proves right.

Names are imported on first use, so that a short job loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

_HOMES = {
    "bench.compare": ["compare"],
    "bench.languages": ["compare_languages"],
    "bench.runner": ["run_suite"],
    "formats.reader": ["read"],
    "learner.candidate_elimination": ["candidate_elimination"],
    "learner.find_s": ["find_s"],
    "learner.list_then_eliminate": ["list_then_eliminate"],
    "model.attribute": ["Attribute"],
    "model.dnf": ["Dnf"],
    "model.errors": [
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
    "space.base": ["pac_bound"],
    "space.conjunctive": ["VersionSpace"],
    "space.disjunctive": ["DnfSpace"],
    "space.exports": ["draw", "export"],
    "space.learn": ["learn"],
    "verification.audit": ["audit"],
    "verification.check": ["check"],
    "verification.verdict": ["Verdict"],
    "verification.verify": ["verify"],
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __dir__() -> list[str]:
    return __all__


if TYPE_CHECKING:
    from csp_vs.bench.compare import compare as compare
    from csp_vs.bench.languages import compare_languages as compare_languages
    from csp_vs.bench.runner import run_suite as run_suite
    from csp_vs.formats.reader import read as read
    from csp_vs.learner.candidate_elimination import candidate_elimination as candidate_elimination
    from csp_vs.learner.find_s import find_s as find_s
    from csp_vs.learner.list_then_eliminate import list_then_eliminate as list_then_eliminate
    from csp_vs.model.attribute import Attribute as Attribute
    from csp_vs.model.dnf import Dnf as Dnf
    from csp_vs.model.errors import Collapsed as Collapsed
    from csp_vs.model.errors import CspVsError as CspVsError
    from csp_vs.model.errors import InputError as InputError
    from csp_vs.model.errors import TooLarge as TooLarge
    from csp_vs.model.errors import Undecided as Undecided
    from csp_vs.model.errors import Unsupported as Unsupported
    from csp_vs.model.hypothesis import Hypothesis as Hypothesis
    from csp_vs.model.literals import Literals as Literals
    from csp_vs.model.problem import Problem as Problem
    from csp_vs.oracle.conjunctions import Oracle as Oracle
    from csp_vs.oracle.disjunctions import DnfOracle as DnfOracle
    from csp_vs.runtime.budget import budget as budget
    from csp_vs.space.base import pac_bound as pac_bound
    from csp_vs.space.conjunctive import VersionSpace as VersionSpace
    from csp_vs.space.disjunctive import DnfSpace as DnfSpace
    from csp_vs.space.exports import draw as draw
    from csp_vs.space.exports import export as export
    from csp_vs.space.learn import learn as learn
    from csp_vs.verification.audit import audit as audit
    from csp_vs.verification.check import check as check
    from csp_vs.verification.verdict import Verdict as Verdict
    from csp_vs.verification.verify import verify as verify
else:

    def __getattr__(name: str) -> Any:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"csp_vs.{home}"), name)
        raise AttributeError(f"module 'csp_vs' has no attribute {name!r}")
