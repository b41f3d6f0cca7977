"""The ways to write a hypergraph."""

import pytest

import csp_vs


def hitting_sets(data, **options):
    space = csp_vs.learn(csp_vs.read(data, **options))
    return sorted(sorted(member.to_json()) for member in space.G)


@pytest.mark.parametrize(
    "text",
    [
        "5 6\n6 7 8\n",
        "# two edges\n5 6 # first\n\n6\t7 8",
        "{5, 6}\n{6,7,8}\n",
        "c by hand\np hs 9 2\n5 6\nc more\n6 7 8\n",
    ],
)
def test_numbered_vertices(text, write):
    assert hitting_sets(write(text, "h.dat")) == [["5", "7"], ["5", "8"], ["6"]]


def test_named_vertices(write):
    path = write('tap pipe\npipe "main drain"\n', "h.dat")
    assert hitting_sets(path) == [["main drain", "tap"], ["pipe"]]


def test_edges_in_memory():
    assert hitting_sets([[10, 2], {2, 3}], format="hypergraph") == [["10", "3"], ["2"]]
    assert csp_vs.read([[10, 2]], format="hypergraph").language.names[0] == "2"
    assert hitting_sets([("a", 1)], format="hypergraph") == [["1"], ["a"]]
    with pytest.raises(csp_vs.InputError, match="edge 2"):
        csp_vs.read([[1], "ab"], format="hypergraph")


def test_empty_edge_and_empty_family(write):
    for text in ("1 2\n{}\n", "{ }", "a b\n{}\n"):
        assert hitting_sets(write(text, "h.dat")) == []
    for data in (write("# none\n", "h.dat"), []):
        assert hitting_sets(data, format="hypergraph") == [[]]


def test_blank_lines_are_said(write):
    assert "2 blank lines skipped" in csp_vs.read(write("3 4\n\n \n4 5\n\n", "h.dat")).notes[0]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("h.dat", "7 1\n8 1\n", "--format hypergraph or --format delimited"),
        ("h.txt", "4 5 6\n6 7\n5 7 8\n", "use --format hypergraph"),
        ("h.hgr", "p hs 3 2\n1 2\n", "promises 2 edges"),
        ("h.hgr", "p hs 3 1\n1 4\n", "vertex 4"),
        ("h.dat", "{1} {2}\n", "line 1"),
        ("h.dat", "red big apple\ngreen big pear\n", "--positive"),
    ],
)
def test_refusals(name, text, message, write):
    with pytest.raises(csp_vs.InputError, match=message):
        csp_vs.read(write(text, name))


@pytest.mark.parametrize("text", ["0 1 1\n1 0 0\n", "red big yes\nbig red no\n"])
def test_labelled_dat_files_are_tables(text, write):
    assert not csp_vs.read(write(text, "t.dat")).origin.is_hypergraph
