import json
from pathlib import Path
from typing import NamedTuple

import pytest

from csp_vs.cli import main
from csp_vs.runtime import kernel

ROOT = Path(__file__).resolve().parent.parent
ENJOYSPORT = ROOT / "examples" / "enjoysport.csv"
ENJOYSPORT_SCHEMA = ROOT / "examples" / "enjoysport.toml"


@pytest.fixture
def shared():
    folder = ROOT.parent / "shared"
    if not (folder / "corpus").is_dir():
        pytest.skip("the shared cases and corpus are not beside this checkout")
    return folder


@pytest.fixture(params=["interpreted", "compiled"])
def both_ways(request, monkeypatch):
    """Run a test on the kernels as plain Python, where indices are checked, and as machine code."""
    monkeypatch.setattr(kernel, "ALLOWANCE", 10**18 if request.param == "interpreted" else -1)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    def run(*words):
        status = main(list(map(str, words)))
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def hypergraph(write):
    return lambda edges: write("".join(" ".join(map(str, e)) + "\n" for e in edges), "edges.dat")
