"""Other programs' Python interfaces as commands: `python peers.py NAME FILE [OPTIONS]`.

Each prints its answer, then the seconds that it took with reading included and imports not.
"""

import csv
import json
import sys
import time
from collections import defaultdict
from itertools import combinations


def read_edges(path):
    with open(path) as file:
        return [list(map(int, line.split())) for line in file]


def hitman():
    from pysat.examples.hitman import Hitman

    def minimal_hitting_sets(path):
        with Hitman(bootstrap_with=read_edges(path), htype="lbx") as solver:
            return sum(1 for _ in solver.enumerate())

    return minimal_hitting_sets


def clingo():
    from clingo import Control

    def minimal_hitting_sets(path):
        edges = read_edges(path)
        control = Control(["0", "--heuristic=Domain", "--enum-mode=domRec", "--dom-mod=5,16"])
        rules = [f"{{ x({vertex}) }}." for vertex in set().union(*edges)]
        rules += [":- " + ", ".join(f"not x({vertex})" for vertex in edge) + "." for edge in edges]
        control.add("\n".join([*rules, "#show x/1."]))
        control.ground([("base", [])])
        control.solve()
        return int(control.statistics["summary"]["models"]["enumerated"])

    return minimal_hitting_sets


def ganak():
    from pyganak import Counter

    def hitting_sets(path):
        edges, counter = read_edges(path), Counter()
        number = {vertex: at for at, vertex in enumerate(sorted(set().union(*edges)), 1)}
        counter.add_clauses([[number[vertex] for vertex in edge] for edge in edges])
        return counter.count()

    return hitting_sets


def graphillion():
    from graphillion import setset

    def hitting_sets(path):
        edges = read_edges(path)
        setset.set_universe(sorted(set().union(*edges)))
        return setset(list(map(set, edges))).hitting().len()

    return hitting_sets


def read_arff(path, ignored):
    """Each row of a dense, nominal table as its items, which are numbered, and its label."""
    with open(path) as file:
        lines = [line.strip() for line in file if line.strip() and not line.startswith("%")]
    start = [line.lower() for line in lines].index("@data") + 1
    numbers = {}
    for *cells, label in csv.reader(lines[start:], quotechar="'", skipinitialspace=True):
        pairs = [
            (at, cell) for at, cell in enumerate(cells, 1) if cell != "?" and at not in ignored
        ]
        yield [numbers.setdefault(pair, len(numbers)) for pair in pairs], label


def pyfim():
    """A tolerant G, by filtering the frequent generators.

    Each item of a member rejects a negative row that the others accept. So a member is a
    generator of the whole table, though perhaps not of the positive rows alone.
    """
    from fim import fpgrowth

    def general_boundary(path, options):
        options = json.loads(options)
        least, most = options["min_positives"], options["max_negatives"]
        table = list(read_arff(path, set(map(int, options.get("ignore", [])))))
        negatives = [items for items, label in table if label != options["positive"]]
        if len(negatives) <= most:
            return int(len(table) - len(negatives) >= least)
        # Sets of negative rows are the bits of integers.
        every_row, rows_with = (1 << len(negatives)) - 1, defaultdict(int)
        for row, items in enumerate(negatives):
            for item in items:
                rows_with[item] |= 1 << row

        def negatives_covered(items):
            rows = every_row
            for item in items:
                rows &= rows_with[item]
            return rows.bit_count()

        def is_member(items, support):
            wrong = negatives_covered(items)
            if wrong > most or support - wrong < least:
                return False
            return all(negatives_covered(x) > most for x in combinations(items, len(items) - 1))

        generators = fpgrowth([items for items, _ in table], target="g", supp=-least)
        return sum(is_member(items, support) for items, support in generators)

    return general_boundary


def textbook():
    """Candidate elimination as usually written, for a table whose first row is positive."""

    def covers(h, row):
        return all(c == "?" or c == cell for c, cell in zip(h, row))

    def general_boundary(path):
        with open(path) as file:
            _, *rows = csv.reader(file)
        s, G = rows[0][:-1], [("?",) * (len(rows[0]) - 1)]
        for *row, label in rows:
            if label == "1":
                s = [c if c == cell else "?" for c, cell in zip(s, row)]
                G = [g for g in G if covers(g, row)]
                continue
            kept = [g for g in G if not covers(g, row)]
            steps = [(at, c) for at, c in enumerate(s) if c not in ("?", row[at])]
            new = {(*g[:at], c, *g[at + 1 :]) for g in G if covers(g, row) for at, c in steps}
            G = kept + [h for h in new if not any(g != h and covers(g, h) for g in [*kept, *new])]
        return len(G)

    return general_boundary


if __name__ == "__main__":
    peers = {peer.__name__: peer for peer in (hitman, clingo, ganak, graphillion, pyfim, textbook)}
    job = peers[sys.argv[1]]()
    started = time.perf_counter()
    print(f"answer {job(*sys.argv[2:])}\nseconds {time.perf_counter() - started}")
