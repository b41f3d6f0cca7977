"""Data flows one way. Above all, the learner and the oracle never meet."""

import ast
from graphlib import TopologicalSorter

from conftest import ROOT
from test_trust import imports

#: Each layer may import the layers listed for it, and whatever those may import.
LAYERS = {
    "errors": [],
    "text": ["errors"],
    "runtime": ["text"],
    "model": ["runtime"],
    "formats": ["model"],
    "textbook": ["model"],
    "learner": ["model"],
    "oracle": ["model"],
    "checker": ["oracle"],
    "render": ["checker"],
    "prover": ["checker", "formats", "render"],
    "space": ["learner", "oracle", "textbook"],
    "induction": ["space"],
    "representations": ["space"],
    "api": ["space", "induction", "prover"],
    "sklearn": ["api"],
    "conformance": ["api", "representations"],
    "experiments": ["api", "representations", "sklearn"],
    "cli": ["experiments"],
    "__main__": ["cli"],
    "__init__": ["experiments"],
}
OWNERS = {"pysat": "oracle/", "numba": "runtime/lowering/", "llvmlite": "runtime/lowering/"}


def allowed(layer):
    return {layer}.union(*map(allowed, LAYERS[layer]))


def violations(path, source):
    layer = path.split("/")[0].removesuffix(".py")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = (
                "." * node.level + f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            )
            for top, part, *_ in (f"{prefix}{alias.name}.".split(".") for alias in node.names):
                if top == "csp_vs" and part in LAYERS:
                    fine = part in allowed(layer)
                elif top == "csp_vs":
                    fine = layer == "cli" or part == "__version__"
                else:
                    fine = bool(top) and path.startswith(OWNERS.get(top, ""))
                if not fine:
                    yield f"{path} imports {top}.{part}"


def test_the_package_obeys_the_rules():
    package = ROOT / "csp_vs"
    sources = {
        p.relative_to(package).as_posix(): p.read_text("utf-8") for p in package.rglob("*.py")
    }
    assert len(sources) > 50
    assert [found for path in sources for found in violations(path, sources[path])] == []


def test_the_rules_can_be_broken():
    for source in (
        "from csp_vs.oracle.solver import Solver",
        "from csp_vs import oracle",
        "import csp_vs",
        "from ..oracle import x",
        "import pysat",
    ):
        assert list(violations("learner/new.py", source))
    assert list(violations("oracle/new.py", "def f():\n    import csp_vs.learner.kernels.mmcs"))


def test_no_modules_import_each_other():
    """Imports inside functions, and those for the type checker, count too."""
    paths = (ROOT / "csp_vs").rglob("*.py")
    names = {".".join(path.relative_to(ROOT).with_suffix("").parts): path for path in paths}
    graph = {
        name.removesuffix(".__init__"): imports(p.read_text("utf-8")) for name, p in names.items()
    }
    # The top package only loads its names on demand.
    del graph["csp_vs"]
    assert len(list(TopologicalSorter(graph).static_order())) > 100
