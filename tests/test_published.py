"""The field's families of hypergraphs, against brute force and the published files."""

import csv
from itertools import combinations

import pytest

from csp_vs.experiments import generators
from csp_vs.experiments.bench.suite import read_suite

(GROUP,) = read_suite("published", {})
each_problem = pytest.mark.parametrize("case", GROUP.problems, ids=lambda case: case.name)


def edges_of(data):
    return [frozenset(map(int, line.split())) for line in data.splitlines()]


def minimal_hitting_sets(edges):
    vertices, found = sorted(frozenset().union(*edges)), []
    for size in range(len(vertices) + 1):
        for chosen in map(frozenset, combinations(vertices, size)):
            if all(chosen & edge for edge in edges) and not any(old < chosen for old in found):
                found.append(chosen)
    return found


@pytest.mark.parametrize(
    ("name", "size"),
    [
        *(("threshold", size) for size in (2, 7, 10)),
        *(("self_dual_threshold", size) for size in (4, 6, 12)),
        *(("self_dual_fano", size) for size in (9, 16)),
    ],
)
def test_small_members_against_brute_force(name, size):
    made = generators.GENERATORS[name](size)
    edges = edges_of(made.data)
    dual = minimal_hitting_sets(edges)
    assert len(dual) == made.G_size
    assert (set(dual) == set(edges)) == name.startswith("self_dual")


@pytest.mark.parametrize("name", ["self_dual_threshold", "self_dual_fano"])
@pytest.mark.parametrize("size", [2, 11])
def test_a_size_that_the_family_lacks_is_refused(name, size, cli, write, tmp_path):
    suite = f'contestants = ["csp-vs"]\nproblems = [{{ generator = "{name}", vertices = {size} }}]'
    ran = cli("bench", write(suite, "suite.toml"), "--out", tmp_path / "out")
    assert ran.status == 2 and "vertices must be" in ran.err


@each_problem
def test_the_closed_form_gives_the_published_size(case):
    assert str(case.content.G_size) == case.expected


@each_problem
def test_the_edges_are_the_published_ones(case, shared):
    (path,) = (shared / "corpus").rglob(f"{case.name}.dat")
    with open(path.with_name("expected.tsv")) as file:
        sizes = {row["file"]: row["G_size"] for row in csv.DictReader(file, delimiter="\t")}
    assert sizes[path.name] == case.expected
    published = edges_of(path.read_bytes())
    # Some files number their vertices from 0.
    names = {old: new for new, old in enumerate(sorted(frozenset().union(*published)), 1)}
    renamed = sorted(sorted(map(names.get, edge)) for edge in published)
    assert sorted(map(sorted, edges_of(case.content.data))) == renamed


def test_a_seed_only_renumbers_the_threshold_graph():
    plain, shuffled = (edges_of(generators.threshold(10, seed).data) for seed in (None, 1))
    assert set(plain) != set(shuffled) and len(set(shuffled)) == len(plain)
    sizes = [sorted(map(len, minimal_hitting_sets(edges))) for edges in (plain, shuffled)]
    assert sizes[0] == sizes[1]
