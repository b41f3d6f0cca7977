"""Brute force, straight from the definitions. It shares no code with the package.

A constraint is the frozenset of the cells that it accepts, and a hypothesis is a tuple of
constraints, or None for the empty one.
"""

import json
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product

import csp_vs

MISSING, UNSEEN = "?", "unseen"
KINDS = ("value", "set", "tree", "interval")


@dataclass
class Column:
    name: str
    kind: str
    values: list
    declared: bool = True
    parents: dict | None = None

    @cached_property
    def cells(self):
        """One cell for each class of instances that the language can tell apart."""
        if self.declared:
            return self.values
        if self.kind != "interval":
            return [*self.values, UNSEEN]
        below = [min(self.values, default=1) - 0.5]
        return below + [x for value in self.values for x in (value, value + 0.5)]

    @cached_property
    def constraints(self):
        """From each constraint to its JSON form, which is None for `?`."""
        found = dict(getattr(self, f"_{self.kind}_constraints")())
        if self.kind != "value":
            found.pop(frozenset(self.cells), None)
        return {frozenset([*self.cells, MISSING]): None, **found}

    def _value_constraints(self):
        return [(frozenset([value]), value) for value in self.values]

    def _set_constraints(self):
        for size in range(1, len(self.cells) + 1):
            for chosen in combinations(self.cells, size):
                left_out = [value for value in self.values if value not in chosen]
                yield frozenset(chosen), {"not": left_out} if UNSEEN in chosen else list(chosen)

    def _tree_constraints(self):
        def line(node):
            return [node, *line(self.parents[node])] if node in self.parents else [node]

        nodes = {*self.parents, *self.parents.values()}
        for node in sorted(nodes, key=lambda n: (len(line(n)), n)):
            yield frozenset(leaf for leaf in self.values if node in line(leaf)), node

    def _interval_constraints(self):
        cells = self.cells
        for low in range(len(cells)):
            for high in range(low, len(cells)):
                bounds = {}
                if low > 0:
                    seen = cells[low] in self.values
                    bounds["ge" if seen else "gt"] = cells[low - (not seen)]
                if high < len(cells) - 1:
                    seen = cells[high] in self.values
                    bounds["le" if seen else "lt"] = cells[high + (not seen)]
                yield frozenset(cells[low : high + 1]), bounds

    @property
    def schema(self):
        if self.kind == "tree":
            return {"kind": "tree", "parents": self.parents}
        return {"kind": self.kind, **({"values": self.values} if self.declared else {})}


def covers(hypothesis, row):
    return hypothesis is not None and all(cell in c for cell, c in zip(row, hypothesis))


def at_least(a, b):
    return b is None or (a is not None and all(map(frozenset.issuperset, a, b)))


def canonical(data):
    """One text for one meaning, whatever the order of keys and of values in a set."""
    if hasattr(data, "to_json"):
        data = data.to_json()
    if isinstance(data, dict):
        return json.dumps({key: canonical(value) for key, value in sorted(data.items())})
    return json.dumps(sorted(map(canonical, data)) if isinstance(data, list) else data)


def same(found, expected):
    """Equal as multisets, so that a repeat is a difference."""
    return sorted(map(canonical, found)) == sorted(map(canonical, expected))


@dataclass
class Case:
    columns: list
    rows: list
    labels: list
    #: With these, (P, N), a member covers at least P positives and at most N negatives.
    thresholds: tuple | None = None

    def problem(self, **options):
        names = [column.name for column in self.columns]
        schema = {column.name: column.schema for column in self.columns}
        table = [{**dict(zip(names, row)), "label": x} for row, x in zip(self.rows, self.labels)]
        if self.thresholds:
            options |= dict(zip(["min_positives", "max_negatives"], self.thresholds))
        return csp_vs.read(table, schema=schema, **options)

    def select(self, indices):
        """These rows, over the same domains."""
        return Case(
            self.columns, [self.rows[i] for i in indices], [self.labels[i] for i in indices]
        )

    @cached_property
    def hypotheses(self):
        return [None, *product(*(column.constraints for column in self.columns))]

    def errors(self, hypothesis):
        return sum(covers(hypothesis, row) != x for row, x in zip(self.rows, self.labels))

    @cached_property
    def members(self):
        return [h for h in self.hypotheses if self.fits(h)]

    def covered(self, hypothesis):
        """How many positive and how many negative rows it covers."""
        labels = [x for row, x in zip(self.rows, self.labels) if covers(hypothesis, row)]
        return sum(labels), len(labels) - sum(labels)

    def fits(self, hypothesis):
        least, most = self.thresholds or (sum(self.labels), 0)
        positives, negatives = self.covered(hypothesis)
        return positives >= least and negatives <= most

    @cached_property
    def S(self):
        return [h for h in self.members if not any(h != x and at_least(h, x) for x in self.members)]

    @cached_property
    def G(self):
        return [h for h in self.members if not any(h != x and at_least(x, h) for x in self.members)]

    @property
    def instances(self):
        return list(product(*(column.cells for column in self.columns)))

    def is_unnameable(self, row):
        return any(c.kind == "value" and cell == UNSEEN for c, cell in zip(self.columns, row))

    @property
    def status(self):
        is_open = not any(self.labels) and any(map(self.is_unnameable, self.instances))
        return (
            "open"
            if is_open or len(self.members) > 1
            else "converged"
            if self.members
            else "collapsed"
        )

    def label(self, row, members=None):
        members = self.members if members is None else members
        options = [c.cells if cell == MISSING else [cell] for c, cell in zip(self.columns, row)]
        votes = {covers(h, filled) for filled in product(*options) for h in members}
        if None in members and any(map(self.is_unnameable, product(*options))):
            votes.add(True)
        return "unknown" if len(votes) > 1 else "positive" if votes == {True} else "negative"

    def json(self, hypothesis):
        if hypothesis is None:
            return None
        pairs = ((c.name, c.constraints[own]) for c, own in zip(self.columns, hypothesis))
        return {name: data for name, data in pairs if data is not None}

    def jsons(self, hypotheses):
        return list(map(self.json, hypotheses))

    def parse(self, data):
        return self._by_text[canonical(data)]

    @cached_property
    def _by_text(self):
        return {canonical(self.json(h)): h for h in self.hypotheses}


def random_column(random, name, kind):
    size = random.randint(1, 3) + (kind in ("tree", "interval")) * random.randint(0, 2)
    values = list(range(size)) if kind == "interval" else list("abcde"[:size])
    if kind != "tree":
        return Column(name, kind, values)
    inner = ["root", "left", "right", "low"]
    parents = {node: random.choice(inner[:at]) for at, node in enumerate(inner) if at}
    parents |= {value: random.choice(inner) for value in values}
    while unused := [n for n in parents if n not in values and n not in parents.values()]:
        del parents[unused[0]]
    return Column(name, kind, values, parents=parents)


def random_case(random, kinds=KINDS, most_hypotheses=500, noise=0.08):
    """With missing cells, inferred domains, repeats, contradictions and often no positive row."""
    while True:
        width = random.randint(1, 4)
        columns = [random_column(random, f"x{at}", random.choice(kinds)) for at in range(width)]
        gaps = random.choice([0, 0, 0.15])
        rows = [
            tuple(MISSING if random.random() < gaps else random.choice(c.values) for c in columns)
            for _ in range(random.randint(0, 8))
        ]
        for at, column in enumerate(columns):
            if column.kind != "tree" and random.random() < 0.35:
                column.declared = False
                column.values = sorted({row[at] for row in rows} - {MISSING})
        concept = tuple(random.choice(list(column.constraints)) for column in columns)
        labels = [covers(concept, row) != (random.random() < noise) for row in rows]
        if rows and random.random() < 0.5:
            labels = [row == rows[0] or label for row, label in zip(rows, labels)]
        case = Case(columns, rows, labels)
        size = 1
        for column in columns:
            size *= len(column.constraints)
        if size <= most_hypotheses:
            return case


def tolerant_case(random, kinds=KINDS, most_hypotheses=500):
    """Noisy rows with repeats, some of them positive, and thresholds that often leave members."""
    while not (case := random_case(random, kinds, most_hypotheses)).rows:
        pass
    cells = list(zip(*case.rows))
    mixed = [tuple(map(random.choice, cells)) for _ in range(random.randint(0, 8))]
    rows = case.rows + mixed + random.choices(case.rows, k=random.randint(0, 3))
    labels = [True] + [random.random() < 0.5 for _ in rows[1:]]
    least = min(random.choice([1, 1, 2, 2, 3, 4]), sum(labels) + 1)
    return Case(case.columns, rows, labels, (least, random.choice([0, 0, 1, 1, 2, 3])))


def minimal_hitting_sets(edges):
    """Berge's algorithm, on sets of vertices."""
    found = {frozenset()}
    for edge in map(frozenset, edges):
        kept = {s for s in found if s & edge}
        grown = {s | {vertex} for s in found - kept for vertex in edge}
        found = kept | {s for s in grown if not any(other <= s for other in kept)}
    return found
