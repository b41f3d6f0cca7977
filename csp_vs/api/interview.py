"""Active learning: one question after another, with each answer saved as it is given."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import TextIO

from csp_vs.api.learn import learn
from csp_vs.model.origin import origin_of
from csp_vs.model.problem import Problem
from csp_vs.render.answers import Question
from csp_vs.render.spreadsheet import csv_text
from csp_vs.runtime.files import Location, writing
from csp_vs.space.conjunctive import plain


class Interview:
    def __init__(self, problem: Problem, pool: str | None, encoding: str | None) -> None:
        problem = plain(problem, "ask")
        self.space = learn(problem)
        self._pool = None if pool is None else self.space.read_instances(pool, encoding).grid
        #: Made-up questions keep to the domains as they are now: an open one would never run out.
        self._with_fixed_domains = problem

    def question(self) -> Question | None:
        if self._pool is None:
            return learn(self._with_fixed_domains).ask()
        # An answer may have widened a domain, so the pool's cells are encoded anew each time.
        return self.space.ask(self._pool)

    @contextmanager
    def saving_to(self, path: Location) -> Iterator[TextIO]:
        """A new file. It holds the old rows too, so that it can be given as DATA to carry on."""
        problem = self.space.problem
        with writing(path), open(path, "x", encoding="utf-8", newline="") as file:
            header = [*problem.language.names, origin_of(problem).target]
            known = [_labelled(problem.row(at), label) for at, label in enumerate(problem.labels)]
            _save(file, [header, *known])
            yield file

    def answer(self, question: Question, positive: bool, file: TextIO) -> None:
        fixed = self._with_fixed_domains
        # A pool may lack the columns that no member uses.
        cells = {name: question.instance.get(name, "") for name in fixed.language.names}
        _save(file, [_labelled(cells, positive)])
        self.space.add(cells, positive)
        if self._pool is None:
            points = fixed.language.encode(cells)[None]
            self._with_fixed_domains = fixed.with_points(points, [positive])


def _labelled(instance: Mapping[str, str], positive: bool) -> list[str]:
    return [*instance.values(), "yes" if positive else "no"]


def _save(file: TextIO, rows: Iterable[list[str]]) -> None:
    """An answer cannot be worked out again, so it goes to the disk at once."""
    file.write(csv_text(rows))
    file.flush()
    os.fsync(file.fileno())
