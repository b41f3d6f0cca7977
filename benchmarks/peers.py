"""Other programs' Python interfaces as commands: `python peers.py NAME FILE`.

Each prints its answer, then the seconds that it took with reading included and imports not.
"""

import csv
import sys
import time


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
    peers = {peer.__name__: peer for peer in (hitman, clingo, ganak, graphillion, textbook)}
    job = peers[sys.argv[1]]()
    started = time.perf_counter()
    print(f"answer {job(sys.argv[2])}\nseconds {time.perf_counter() - started}")
