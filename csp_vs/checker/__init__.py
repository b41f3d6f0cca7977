"""The reasoning that a verdict of "verified" trusts. `docs/soundness.md` gives the argument.

Read in this order:

1. `inspection`: what is checked with no solver, and the goals that are left to prove.
2. `goals`: what a goal is, and the formulas that those of S and G ask to be unsatisfiable.
3. `plain_formula`: the formula of one part of G, on Python sets.
4. `partition`: why the parts cover every hypothesis, whoever chose the splits.
5. `certificate`: which proofs a certificate must hold.

Those five are the argument. They rest on:

- `meaning`: each attribute's literals say what its clauses say, with `shapes` for long attributes.
- `ranges`: the checker's own reading of those literals.
- `matrix`: rows and members as sets of literals.
- `members`: each member of G is consistent, maximal and listed once.
- `factors`: a product is judged factor by factor.
- `residue` and `fast_formula`: `plain_formula` without what its cube already decides.
- `drat` and `propagation`: reading one proof, and checking it by unit propagation.
- `sameness`: whether a problem and a claim are those of a certificate.
- `format_1`: the parts of a certificate of the first format.
- `extras`: the other keys of a JSON claim, such as `G_size`.
- `enumeration` and `disjunctions`: comparing a small space, or DNF, with the solver's own list.
- `flaws`: what a failed check reports.

A tolerant space shares `partition` and `certificate`, and has four files of its own:

1. `coverage`: counting the rows that a set of literals covers.
2. `tolerant_inspection`: each member of S and G is checked by counting.
3. `tolerant_formula`: the formula of one part of S or of G.
4. `tolerant_cap`: that of G, for its members of at most so many constraints.

A *literal* is an indivisible constraint on one attribute (`csp_vs.model.literals`). A variable of
a formula, or its negation, is a *SAT literal*.

Nothing here calls a solver, a learner, a worker or the reader of a table or a claim, and
`tests/test_trust.py` lists what may be imported. So some of the learner's work is repeated here on
purpose, since shared code would confirm its own mistakes. Each such place says so.
"""
