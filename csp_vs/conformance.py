"""Seeded checks that any attribute kind or representation must pass. Run them on your own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import combinations, product
from random import Random

import numpy as np

from csp_vs.api.learn import VersionSpace
from csp_vs.api.verify import verify
from csp_vs.errors import Collapsed, Unsupported
from csp_vs.model.attribute import Attribute
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.kinds import attribute_from_schema
from csp_vs.model.label import label_of
from csp_vs.model.problem import Problem
from csp_vs.oracle.conjunctions import Oracle
from csp_vs.representations import Representation
from csp_vs.runtime import bits
from csp_vs.textbook.candidate_elimination import candidate_elimination

_SAMPLE_SCHEMA = [
    ["a", "b", "c"],
    ["only"],
    {"values": ["a", "b"], "inferred": True},
    {"kind": "set", "values": ["a", "b", "c"]},
    {"kind": "set", "values": ["a"], "inferred": True},
    {"kind": "tree", "parents": {"a": "ab", "b": "ab", "ab": "top", "c": "top"}},
    {"kind": "interval", "values": [1, 2, 3]},
    {"kind": "interval", "values": [5], "inferred": True},
]


def _expect(found: object, expected: object, what: str) -> None:
    if found != expected:
        raise AssertionError(f"{what}: expected {expected}, found {found}")


def _same_members(found: Sequence[Hypothesis], expected: Sequence[Hypothesis], what: str) -> None:
    _expect(sorted(map(repr, found)), sorted(map(repr, expected)), what)


def _problem(attributes: Sequence[Attribute], random: Random) -> Problem:
    """A few rows of named values and missing cells, mostly labelled by a hidden concept."""
    empty = Problem.of(attributes)
    cells = [[*attribute.values * 4, "?"] for attribute in attributes]
    rows = [[random.choice(own) for own in cells] for _ in range(random.randrange(7))]
    concept = empty.language.hypothesis_at(random.randrange(empty.language.hypothesis_count()))
    return empty.with_rows(rows, [concept.covers(row) != (random.random() < 0.15) for row in rows])


def _brute_force(problem: Problem) -> tuple[list[Hypothesis], list[Hypothesis], list[Hypothesis]]:
    members = [h for h in problem.language.hypotheses() if problem.first_error(h) is None]
    S = [h for h in members if not any(h > other for other in members)]
    return members, S, [h for h in members if not any(other > h for other in members)]


def check_kind(attribute: Attribute, trials: int = 25, seed: int = 0) -> None:
    """Raise AssertionError unless a small attribute's numbering, literals, clauses and JSON agree,
    and the learner, the oracle and the verifier all match brute force on it."""
    constraints = list(attribute.constraints())
    _expect(len(set(constraints)), len(constraints), "distinct constraints")
    _check_literals(attribute, constraints)
    copy = attribute_from_schema(attribute.name, attribute.to_schema())
    for constraint in constraints[1:]:
        _expect(copy.from_json(attribute.to_json(constraint)), constraint, "JSON read back")
    for point in range(attribute.size):
        _expect(attribute.point(attribute.example(point)), point, "the point of an example")

    random = Random(seed)
    partner = attribute_from_schema(attribute.name + "'", ["a", "b"])
    for trial in range(trials):
        problem = _problem([attribute, partner], random).select(slice(None if trial else 0))
        members, S, G = _brute_force(problem)
        space, oracle = VersionSpace(problem), Oracle(problem)
        _same_members(list(oracle.members()), members, "the models of the clauses")
        _same_members(list(space.S), S, "the learner's S")
        _same_members(list(space.G), G, "the learner's G")
        for boundaries in list(candidate_elimination(problem))[-1:]:
            _same_members(list(boundaries.G), G, "G row by row")
        _expect(space.count(), len(members), "the count")
        _expect(verify(problem).verdict, "verified", "the verdict")


def _check_literals(attribute: Attribute, constraints: list[int]) -> None:
    literals = attribute.literals
    path: list[int] = []
    for index, parent in enumerate(literals.parent.tolist()):
        _expect(parent in [-1, *path], True, "literals listed depth first")
        path = [*path[: path.index(parent) + 1 if parent >= 0 else 0], index]
    for constraint in constraints:
        own = literals.containing(constraint).tolist()
        _expect(
            literals.intersection(own), constraint, "the intersection of a constraint's literals"
        )
        parents = [parent for parent in literals.parent[own].tolist() if parent >= 0]
        _expect(len(set(parents)) == len(parents) and set(parents) <= set(own), True, "chains")
        for index in set(own) - set(parents):
            looser = literals.intersection(set(own) - {index})
            _expect(looser != constraint, True, "dropping a literal loosens")
    for first, second in combinations(constraints, 2):
        both = first & second
        _expect(not both or both in constraints, True, "an intersection is a constraint")
        if both:
            union = bits.to_flags(0, len(literals))
            union[literals.containing(first)] = union[literals.containing(second)] = True
            _expect(
                literals.containing(both).tolist(),
                np.flatnonzero(union).tolist(),
                "no new literals",
            )


def check_representation(cls: type[Representation], trials: int = 40, seed: int = 0) -> None:
    """Raise AssertionError unless every operation matches brute force, on every built-in kind.

    An operation other than `add` may raise `Unsupported` instead.
    """
    random = Random(seed)
    for _ in range(trials):
        entries = random.sample(_SAMPLE_SCHEMA, 2)
        problem = _problem([attribute_from_schema(n, e) for n, e in zip("xy", entries)], random)
        held = cls(problem.language)
        for instance, label in zip(problem.points, problem.labels.tolist()):
            held.add(instance, label)
        for what, ask, expected in _questions(held, problem):
            with suppress(Unsupported):
                _expect(ask(), expected, f"{what} of {cls.__name__} on {problem.points.tolist()}")


def _questions(
    held: Representation, problem: Problem
) -> Iterator[tuple[str, Callable[[], object], object]]:
    def answer(classify: Callable[[], str]) -> str:
        try:
            return classify()
        except Collapsed:
            return "collapsed"

    members, S, G = _brute_force(problem)
    yield "collapsed", held.collapsed, not members
    yield "converged", held.converged, len(members) == 1
    yield "count", held.count, len(members)
    yield "S", lambda: sorted(map(repr, held.S())), sorted(map(repr, S))
    yield "G", lambda: sorted(map(repr, held.G())), sorted(map(repr, G))
    yield "stored size", lambda: held.stored_size() >= 0, True
    for hypothesis in problem.language.hypotheses():
        yield f"contains {hypothesis}", partial(held.contains, hypothesis), hypothesis in members
    for instance in map(np.array, product(*(range(a.size) for a in problem.language))):
        votes = {member.accepts(instance) for member in members}
        expected = answer(partial(label_of, True in votes, False in votes))
        yield f"classify {instance}", partial(answer, partial(held.classify, instance)), expected
