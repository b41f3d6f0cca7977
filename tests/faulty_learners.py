"""A small candidate-elimination learner, with switches for the faults seen in public ones."""

import csv
import sys


def covers(h, row):
    return all(c in ("?", cell) for c, cell in zip(h, row))


def learn(rows, labels, fault=None):
    if fault == "crash" and not labels[0]:
        raise IndexError("no positive row yet")
    while fault == "hang" and not all(labels):
        pass
    positives = [row for row, label in zip(rows, labels) if label]
    seed = rows[0] if fault == "negative first" else positives[0]
    S, G = list(seed), [("?",) * len(seed)]
    for row, label in zip(rows, labels):
        if label:
            S = [c if c == cell else "?" for c, cell in zip(S, row)]
            for g in G if fault == "removes while iterating" else list(G):
                if not covers(g, row):
                    G.remove(g)
            continue
        narrowed = []
        for g in G:
            base = ("?",) * len(g) if fault == "one constraint" else g
            steps = [
                (*base[:at], c, *base[at + 1 :])
                for at, c in enumerate(S)
                if c not in ("?", row[at])
            ]
            narrowed += steps if covers(g, row) else [g]
        G = list(dict.fromkeys(narrowed))
        if fault != "not maximal":
            G = [g for g in G if not any(other != g and covers(other, g) for other in G)]
    while fault == "slow" and len(S) > 5:
        pass
    S = [S] if G or fault == "unnoticed collapse" else []
    if fault == "drops long members":
        G = [g for g in G if len(g) - g.count("?") <= 3]
    if fault == "two faults":
        G = [g for g in G if len(g) - g.count("?") <= 1] * (1 + (len(G) == 1))
    return S, G[:100] if fault == "keeps 100 members" else G


def dualize(edges, fault=None):
    """Berge's algorithm."""
    sets = {frozenset()}
    for edge in edges:
        kept = {s for s in sets if s & set(edge)}
        grown = {s | {vertex} for s in sets - kept for vertex in edge}
        sets = kept | {s for s in grown if not any(other < s for other in kept)}
    return [s for s in sets if fault != "drops long members" or len(s) <= 3]


if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        _, *table = csv.reader(file)
    S, G = learn([row[:-1] for row in table], [row[-1] == "yes" for row in table], *sys.argv[2:])
    print("S:", S)
    print("G:", G)
