"""Beam search for one rule, from the general to the specific, as in CN2 (Clark and Niblett)."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from csp_vs.induction.conditions import Body, Conditions, Floats, length_of
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time

#: From positives, negatives and length in bits, as numbers or as arrays. Higher is better, and
#: neither more negatives nor a greater length may raise it.
Score = Callable[[Any, Any, Any], Any]

#: A longer rule cannot be read, and leaves too few rows to be trusted.
_MOST_CONDITIONS = 16


def precision_bound(caution: float) -> Score:
    """Wilson's lower bound on precision. It is lower for long rules, as more are tried."""

    def score(positives: Any, negatives: Any, length: Any) -> Any:
        z2, covered = caution * (length + 1), positives + negatives + 1e-9
        spread = np.sqrt(z2 * (positives * negatives / covered + z2 / 4))
        return (positives + z2 / 2 - spread) / (covered + z2)

    return score


def _information_gain(prior: float) -> Score:
    """FOIL's gain over the rule with no conditions. It favours wide rules, to be refined."""

    def score(positives: Any, negatives: Any, length: Any) -> Any:
        precision = (positives + prior) / (positives + negatives + 1)
        return positives * np.log2(precision / prior) - length

    return score


class Goal(NamedTuple):
    #: The rows that the rule should cover, and those that it should not.
    positives: Ints
    negatives: Ints
    score: Score
    #: All the rows of the rule's class, of which it must cover `min_positives`.
    own: Ints
    min_positives: int
    max_negatives: float


class _Node(NamedTuple):
    body: Body
    positives: Ints
    negatives: Ints
    own: Ints

    def refined(self, table: Conditions, body: Body) -> "_Node":
        return _Node(self.body + body, *(table.select(rows, body) for rows in self[1:]))


def best_body(table: Conditions, goal: Goal, width: int, hints: Iterable[Body] = ()) -> Body | None:
    """The best rule found, if any meets the goal's thresholds. The search starts at hints too."""
    if not len(goal.positives):
        return None
    # Any rule that covers one of the positives meets P = 1, so no more rows need be followed.
    least = goal.min_positives if goal.min_positives > 1 else 0
    root = _Node((), goal.positives, goal.negatives, goal.own if least else goal.own[:0])
    prior = len(goal.positives) / (len(goal.positives) + len(goal.negatives))
    guides = [precision_bound(0.25), _information_gain(prior)]
    best, best_score = None, -np.inf
    beam = [root, *(root.refined(table, hint) for hint in hints if hint)]
    while beam:
        check_time()
        beam = [node for node in beam if len(node.positives) and len(node.own) >= least]
        for node in beam:
            score = goal.score(len(node.positives), len(node.negatives), length_of(node.body))
            if score > best_score and len(node.negatives) <= goal.max_negatives:
                best, best_score = node.body, score
        beam = [
            node
            for node in beam
            if len(node.negatives)
            and len(node.body) < _MOST_CONDITIONS
            and goal.score(len(node.positives), 0, length_of(node.body)) > best_score
        ]
        if beam:
            step = _Refinements(table, beam, goal, best_score)
            beam = step.best([(goal.score, 1), *((guide, width) for guide in guides)])
    return best


class _Refinements:
    """Every way to add one condition to a node of the beam."""

    def __init__(self, table: Conditions, beam: list[_Node], goal: Goal, to_beat: float) -> None:
        self._table, self._beam = table, beam
        positives = np.array([table.histogram(node.positives) for node in beam])
        negatives = np.array([table.histogram(node.negatives) for node in beam])
        self._order = table.subset_order(positives, negatives)
        p, n = table.counts(positives, self._order), table.counts(negatives, self._order)
        lengths = np.array([[length_of(node.body)] for node in beam]) + table.lengths
        before = np.array([[len(node.positives), len(node.negatives)] for node in beam])
        # A condition must raise the precision, and leave enough positives to beat the best rule.
        is_useful = (n + 0.5 < before[:, 1:]) & (p * before[:, 1:] >= n * before[:, :1]) & (p > 0.5)
        if goal.min_positives > 1:
            own = np.array([table.histogram(node.own) for node in beam])
            is_useful &= table.counts(own, self._order) >= goal.min_positives
        places = np.flatnonzero(is_useful)
        places = places[goal.score(p.take(places), 0, lengths.take(places)) > to_beat]
        self._counts = p.take(places), n.take(places), lengths.take(places)
        self._parent, self._number = np.divmod(places, p.shape[1])
        group = self._parent * len(table.groups) + table.groups.searchsorted(self._number, "right")
        self._starts = np.append(np.flatnonzero(np.diff(group, prepend=-1)), len(places))

    def best(self, quotas: list[tuple[Score, int]]) -> list[_Node]:
        """So many of the best by each score, no two of which cover the same rows."""
        found: dict[tuple[int, ...], _Node] = {}
        tried: set[int] = set()
        for score, quota in quotas:
            wanted = len(found) + quota
            for place in self._ranked(score(*self._counts)):
                if place not in tried:
                    tried.add(place)
                    parent = self._parent[place]
                    added = self._table.candidate(int(self._number[place]), self._order[parent])
                    node = self._beam[parent].refined(self._table, (added,))
                    # Equal counts and sums of row numbers all but prove that the rows are equal.
                    rows = (node.positives, node.negatives)
                    found.setdefault((*map(len, rows), *(int(x.sum()) for x in rows)), node)
                # Equal columns would else have every candidate tried.
                if len(found) == wanted or len(tried) > 3 * wanted:
                    break
        return list(found.values())

    def _ranked(self, scores: Floats) -> Iterator[int]:
        """One candidate a column and node, or else neighbouring bounds would fill the beam."""
        if len(scores):
            tops = np.maximum.reduceat(scores, self._starts[:-1])
            for group in np.argsort(-tops, kind="stable"):
                start, end = self._starts[group : group + 2]
                yield int(start + scores[start:end].argmax())
