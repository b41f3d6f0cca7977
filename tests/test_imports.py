"""Data flows one way. Above all, the learner and the oracle never meet."""

import ast

from conftest import ROOT

#: Each layer may import the layers listed for it, and whatever those may import.
LAYERS = {
    "text": [],
    "model": ["text"],
    "runtime": ["model"],
    "formats": ["runtime"],
    "render": ["runtime"],
    "learner": ["runtime"],
    "oracle": ["runtime"],
    "representations": ["learner", "oracle"],
    "space": ["formats", "render", "learner", "oracle"],
    "verification": ["formats", "render", "oracle"],
    "sklearn": ["space"],
    "conformance": ["space", "verification", "representations"],
    "bench": ["space", "verification", "representations"],
    "cli": ["bench"],
    "__main__": ["cli"],
    "__init__": ["bench"],
}
#: Verification meets the learner in one place, to fetch the claim that it will check.
#: Cells take only `InputError` from the model.
EXCEPTIONS = {
    ("text/cells.py", "model"),
    ("verification/verify.py", "learner"),
    ("verification/trace.py", "learner"),
}
OWNERS = {"pysat": "oracle/", "numba": ("runtime/intrinsics.py", "runtime/cache.py")}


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
                    fine = part in allowed(layer) or (path, part) in EXCEPTIONS
                elif top == "csp_vs":
                    fine = layer == "cli"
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
