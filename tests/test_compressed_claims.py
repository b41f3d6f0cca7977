"""A gzipped claim gives what its text gives, wherever the stream happens to be cut."""

import gzip
import json
import tracemalloc

import pytest
from conftest import ENJOYSPORT

import csp_vs
from csp_vs.formats.claims import compressed, read_claim

PATH = [[1, 2], [2, 3], [3, 4]]


def outcome(problem, path):
    try:
        return csp_vs.verify(problem, path).to_json()
    except csp_vs.InputError as error:
        return str(error).removeprefix(str(path))


def assert_same_when_gzipped(problem, text, write, monkeypatch, encoding="utf-8"):
    expected = outcome(problem, write(text, "claim"))
    packed = write(gzip.compress(text.encode(encoding)), "claim.gz")
    for piece in (32, 33, 47, 64, 1 << 20):
        monkeypatch.setattr(compressed, "PIECE", piece)
        assert outcome(problem, packed) == expected
    return expected


@pytest.mark.parametrize("ending, encoding", [("\n", "utf-8"), ("\r\n", "utf-16")])
@pytest.mark.parametrize("form", [[], ["--json"], ["--json", "--trace"]])
def test_what_learn_prints(form, ending, encoding, cli, write, monkeypatch):
    problem, text = csp_vs.read(ENJOYSPORT), cli("learn", ENJOYSPORT, *form).out
    text = text.replace("\n", ending)
    found = assert_same_when_gzipped(problem, text, write, monkeypatch, encoding)
    assert found["verdict"] == "verified"
    wrong = text.replace("Warm", "Cold")
    found = assert_same_when_gzipped(problem, wrong, write, monkeypatch, encoding)
    assert found["faults"][0]["line"] > 1


def test_factors_and_text_after_the_json(hypergraph, write, monkeypatch):
    problem = csp_vs.read(hypergraph([[1, 2], [3, 4]]))
    factors = [[{"1": 1}, {"2": 1}], [{"3": 1}, {"4": 1}]]
    text = json.dumps({"S": [dict.fromkeys("1234", 1)], "G_factors": factors}, indent=1)
    assert assert_same_when_gzipped(problem, text, write, monkeypatch)["verdict"] == "verified"
    assert "give one claim" in assert_same_when_gzipped(problem, text * 2, write, monkeypatch)
    monkeypatch.setattr(compressed, "PIECE", 32)
    for broken in (text[:-9], text.replace("},", "}"), text.replace(": 1", ": ?")):
        packed = write(gzip.compress(broken.encode()), "claim.gz")
        assert "not valid JSON" in outcome(problem, packed)


def test_lines_of_sets(hypergraph, write, monkeypatch):
    problem, text = csp_vs.read(hypergraph(PATH)), "# sets\n\n" * 9 + "1 3\n2 3\n2 4"
    assert assert_same_when_gzipped(problem, text, write, monkeypatch)["verdict"] == "verified"
    (fault,) = assert_same_when_gzipped(problem, text + "\n1 4", write, monkeypatch)["faults"]
    assert fault["line"] == 22
    for stray in ("9", "x"):
        assert "line 22" in assert_same_when_gzipped(
            problem, f"{text}\n{stray}", write, monkeypatch
        )


def test_a_damaged_file(cli, write):
    packed = gzip.compress(cli("learn", ENJOYSPORT).out.encode())
    for broken in (packed[:-12], packed[:20] + b"\xff" * 9 + packed[29:]):
        result = cli("verify", ENJOYSPORT, "--claim", write(broken, "claim.gz"))
        assert result.status == 2 and "damaged or cut short" in result.err


@pytest.mark.parametrize("start, end", [("", "1 3"), ('{"S": [], "G": [', '{"1": 1}]}')])
def test_the_text_is_not_held(start, end, hypergraph, write, monkeypatch):
    monkeypatch.setattr(compressed, "PIECE", 1 << 14)
    problem, text = csp_vs.read(hypergraph(PATH)), start + (" " * 999 + "\n") * 5000 + end
    packed = write(gzip.compress(text.encode()), "claim.gz")
    read_claim(packed, problem)
    tracemalloc.start()
    size = read_claim(packed, problem).G_size
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert size == 1 and peak < len(text) / 5
