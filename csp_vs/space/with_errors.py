"""Answers over all the conjunctions that get at most a few rows wrong."""

from csp_vs.errors import Collapsed, Unsupported
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.oracle.noise import within_errors
from csp_vs.runtime.bits import Ints
from csp_vs.space import by_witness
from csp_vs.space.interface import NEGATIVE, UNKNOWN, Answers, Query


def predict_with_errors(problem: Problem, query: Query) -> Answers:
    if query.votes:
        raise Unsupported("--votes is not supported together with --errors")
    language, witnesses = problem.language, within_errors(problem, query.errors)
    if not witnesses.solver.solve():
        raise Collapsed(
            f"every hypothesis gets more than {query.errors} of the rows wrong (see `explain`)"
        )

    def find(instance: Ints, covers: bool) -> Hypothesis | None:
        found = witnesses.find(instance, covers)
        if found is None:
            return None
        return found.terms[0] if found.terms else language.empty

    answers = by_witness.answers(find, query)
    # If ∅ is allowed, so is a hypothesis that names an unseen value and nothing else.
    if len(problem.positives) <= query.errors:
        unseen = language.may_be_unseen(query.instances)
        answers.labels[unseen & (answers.labels == NEGATIVE)] = UNKNOWN
    return answers
