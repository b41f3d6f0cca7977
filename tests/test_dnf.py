"""k-term DNF against brute force, and sympy as a third opinion."""

from itertools import combinations_with_replacement, product
from random import Random

import pytest
import sympy
from conftest import ENJOYSPORT, ENJOYSPORT_SCHEMA
from reference import MISSING, at_least, covers, random_case

import csp_vs


def universe(case):
    gaps = [any(row[at] == MISSING for row in case.rows) for at in range(len(case.columns))]
    return list(product(*(c.cells + [MISSING] * gap for c, gap in zip(case.columns, gaps))))


def concept(case, terms):
    return frozenset(row for row in universe(case) if any(covers(term, row) for term in terms))


def meaning(case, dnf):
    return concept(case, [case.parse(term) for term in dnf.terms])


def concepts(case, k):
    terms = {concept(case, [h]) for h in case.hypotheses}
    unions = {frozenset().union(*chosen) for chosen in combinations_with_replacement(terms, k)}
    return {c for c in unions if all((row in c) == x for row, x in zip(case.rows, case.labels))}


def cases(seed, count):
    random = Random(seed)
    return (
        (random_case(random, most_hypotheses=30, noise=0.3), random.randint(1, 3))
        for _ in range(count)
    )


def test_learner_and_solver_against_brute_force():
    for case, k in cases(1, 80):
        expected, problem = concepts(case, k), case.problem(terms=k)
        S = {c for c in expected if not any(other < c for other in expected)}
        G = {c for c in expected if not any(other > c for other in expected)}
        space, oracle = csp_vs.learn(problem), csp_vs.DnfOracle(problem)
        assert space.count() == len(expected) == len(list(oracle.members())), (case, k)
        for found, wanted in ((space.S, S), (space.G, G), (oracle.S(), S), (oracle.G(), G)):
            assert len(found) == len(wanted) and {meaning(case, dnf) for dnf in found} == wanted
        assert csp_vs.verify(problem).verdict == "verified"
        if not expected:
            assert (space.status, space.hypothesis) == ("collapsed", None)
            continue
        assert meaning(case, space.hypothesis) in expected
        assert csp_vs.verify(problem, {"S": space.S, "G": list(space.G)[1:]}).verdict == "refuted"
        if any(case.labels):
            assert space.status == ("converged" if len(expected) == 1 else "open"), (case, k)
            rows = [*case.instances[:6], (MISSING, *case.instances[-1][1:])]
            for row, answer in zip(rows, space.predict(rows)):
                first = case.columns[0].cells if row[0] == MISSING else row[:1]
                votes = {(cell, *row[1:]) in c for cell in first for c in expected}
                label = "unknown" if len(votes) > 1 else "positive" if True in votes else "negative"
                assert answer.label == label, (case, k, row)


def test_the_fewest_terms():
    for case, _ in cases(2, 60):
        terms = csp_vs.learn(case.problem(terms="min")).terms
        if terms is None:
            assert not concepts(case, 3)
        elif terms <= 3:
            assert concepts(case, terms) and (terms == 1 or not concepts(case, terms - 1))


def test_the_order_is_by_meaning():
    random = Random(3)
    for case, k in cases(3, 40):
        oracle = csp_vs.DnfOracle(case.problem(terms=k))
        for _ in range(6):
            a, b = (random.choices(case.hypotheses, k=random.randint(0, 3)) for _ in "ab")
            expected = concept(case, a) >= concept(case, b)
            assert oracle.more_general(case.jsons(a), case.jsons(b)) == expected


def test_known_counts():
    space = csp_vs.learn(csp_vs.read(ENJOYSPORT, schema=ENJOYSPORT_SCHEMA, terms=2))
    assert (space.count(), space.S.count(), space.G.count()) == (4844, 1, 12)
    schema = {"a": [1, 2], "b": [1, 2, 3], "c": [1, 2, 3]}
    counts = [csp_vs.learn(csp_vs.read([], schema=schema, terms=k)).count() for k in (1, 2, 3)]
    assert counts == [49, 898, 8386]


@pytest.mark.parametrize("words", ["ask", "sample", "explain", "learn --trace", "export --to dot"])
def test_what_dnf_lacks_is_refused_by_name(words, cli):
    command, *options = words.split()
    status, _, err = cli(command, ENJOYSPORT, "--terms", 2, *options)
    assert status == 2 and "not supported for DNF" in err


def test_a_large_space_gives_one_hypothesis_and_says_so(cli, write):
    rows = [[*f"{n * 2654435761 % 2**20:020b}", n % 2] for n in range(1, 9)]
    result = cli(
        "learn", write("".join(",".join(map(str, r)) + "\n" for r in rows)), "--terms", 4, "--json"
    ).json
    assert result["hypothesis"] and result["G"] is None and not result["G_complete"]
    assert "not listed" in result["note"]


def test_sympy_agrees_on_consistency_and_order():
    random = Random(4)
    for _ in range(25):
        case = random_case(random, most_hypotheses=60)
        language = case.problem().language

        def holds(expression, row, case=case):
            values = {
                sympy.Symbol(c.name): x for c, x in zip(case.columns, row) if c.kind == "interval"
            }
            for column, cell in zip(case.columns, row):
                values |= {sympy.Symbol(f"{column.name}={v}"): v == cell for v in column.values}
            return bool(expression.subs(values))

        a, b = random.choices(case.hypotheses, k=2)
        first, second = (language.hypothesis(case.json(h)).to_sympy() for h in (a, b))
        for row in case.instances:
            assert holds(first, row) == covers(a, row)
            assert not at_least(a, b) or holds(sympy.Implies(second, first), row)


def test_limit_cuts_both_boundaries(cli):
    cut = cli("learn", ENJOYSPORT, "--terms", 2, "--limit", 1, "--json").json
    assert (len(cut["S"]), len(cut["G"]), cut["G_complete"]) == (1, 1, False)
    assert "… and 7 more" in cli("learn", ENJOYSPORT, "--terms", 2, "--limit", 1).out
