"""The checker imports only what is listed here, directly or through other modules."""

import ast
import sys

import pytest
from conftest import ROOT

DIRECT = {
    "errors",
    "model.attribute",
    "model.cardinality",
    "model.claim",
    "model.cnf",
    "model.dnf",
    "model.hypothesis",
    "model.language",
    "model.literals",
    "model.packed",
    "model.problem",
    "oracle.encoding",
    "runtime.bits",
    "runtime.budget",
    "runtime.instructions",
    "runtime.kernel",
    "runtime.limits",
    "runtime.threads",
    "runtime.vertex_sets",
    "text.messages",
}
#: What those import in turn.
INDIRECT = {
    "model.instance_space",
    "model.tolerance",
    "runtime.edge_lists",
    "runtime.files",
    "runtime.lowering",
    "runtime.lowering.avx512",
    "runtime.lowering.cache",
    "runtime.lowering.counters",
    "runtime.lowering.lists",
    "runtime.lowering.output",
    "runtime.lowering.planes",
    "runtime.lowering.sets",
    "runtime.lowering.wide",
    "runtime.lowering.words",
    "runtime.planes",
    "text.cells",
    "text.dates",
    "text.domain",
    "text.notation",
    "text.numbers",
    "text.spelling",
}
#: The model imports sympy only inside its conversions to sympy, which the checker never calls.
LIBRARIES = {"sympy", "numpy", "numba", "llvmlite"}


def path_of(module):
    path = ROOT.joinpath(*module.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


def imports(source):
    """The modules that a source imports anywhere, also inside its functions."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "a relative import would escape this test"
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                found.add(inner if path_of(inner).exists() else node.module)
    return found


def imports_of(module):
    """Importing a module runs its package's `__init__` too. The top one loads names on demand."""
    if not module.startswith("csp_vs"):
        return set()
    sources = [module, module.rpartition(".")[0]] if module.count(".") > 1 else [module]
    return set().union(*(imports(path_of(name).read_text("utf-8")) for name in sources))


def reached_from(modules):
    reached, pending = set(), set(modules)
    while pending:
        module = pending.pop()
        reached.add(module)
        pending |= imports_of(module) - reached
    return reached


def ours_outside_the_checker(modules):
    ours = {name.removeprefix("csp_vs.") for name in modules if name.startswith("csp_vs")}
    return {name for name in ours if not name.startswith("checker")}


@pytest.fixture
def checker():
    return [f"csp_vs.checker.{path.stem}" for path in (ROOT / "csp_vs" / "checker").glob("*.py")]


def test_what_the_checker_imports_directly(checker):
    assert ours_outside_the_checker(set().union(*map(imports_of, checker))) == DIRECT


def test_what_the_checker_imports_through_other_modules(checker):
    reached = reached_from(checker)
    assert ours_outside_the_checker(reached) - DIRECT - INDIRECT == set()
    packages = {name.partition(".")[0] for name in reached}
    assert packages - sys.stdlib_module_names - LIBRARIES == {"csp_vs"}


def test_an_indirect_import_inside_a_function_is_seen():
    assert "pysat.solvers" in reached_from(["csp_vs.prover.proof"])


def test_the_reading_order_names_every_file(checker):
    guide = path_of("csp_vs.checker").read_text("utf-8")
    names = {module.rpartition(".")[2] for module in checker} - {"__init__"}
    assert [name for name in names if f"`{name}`" not in guide] == []
