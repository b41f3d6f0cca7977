"""Labelled examples over a language."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from csp_vs.errors import InputError, Unsupported
from csp_vs.model.attribute import Attribute
from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.language import Language, Row
from csp_vs.model.tolerance import Thresholds, Tolerance
from csp_vs.runtime.bits import Bools, Ints
from csp_vs.text.messages import mention, table_summary

Terms = int | Literal["min"] | None


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    """Immutable. Rows are indexed from 0 here; everything shown to users counts from 1."""

    language: Language
    #: One row per example and one column per attribute: the point of each cell.
    points: Ints
    labels: Bools
    #: With a number, hypotheses are disjunctions of at most that many conjunctions.
    terms: Terms = None
    tolerance: Tolerance = Tolerance()  # noqa: RUF009 (immutable)

    def __post_init__(self) -> None:
        is_count = type(self.terms) is int and self.terms >= 1
        is_min = isinstance(self.terms, str) and self.terms == "min"
        if not (self.terms is None or is_count or is_min):
            raise InputError(f"terms must be a number from 1, or min, not {mention(self.terms)}")
        if self.terms is not None and self.tolerance != Tolerance():
            raise not_for_dnf("--min-positives or --max-negatives")

    @classmethod
    def of(
        cls,
        attributes: Iterable[Attribute],
        rows: Iterable[Row] = (),
        labels: Iterable[bool] = (),
        terms: Terms = None,
    ) -> "Problem":
        """A problem from Python values. Inferred domains take in the values of the rows."""
        language = attributes if isinstance(attributes, Language) else Language(tuple(attributes))
        no_rows = np.zeros((0, len(language)), language.point_type)
        return cls(language, no_rows, np.zeros(0, np.bool_), terms).with_rows(rows, labels)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return self.language.attributes

    @cached_property
    def positives(self) -> Ints:
        return np.asfortranarray(self.points[self.labels])

    @cached_property
    def negatives(self) -> Ints:
        rows = np.flatnonzero(~self.labels)
        if len(rows) and rows[-1] - rows[0] < len(rows) and self.points.flags.f_contiguous:
            # A hypergraph's negative rows are all in one run, and need not be held twice.
            return self.points[rows[0] : rows[-1] + 1]
        return np.asfortranarray(self.points[rows])

    @cached_property
    def thresholds(self) -> Thresholds:
        positives = int(self.labels.sum())
        return self.tolerance.thresholds(positives, len(self) - positives)

    @property
    def is_tolerant(self) -> bool:
        """Whether a member may get a row wrong, or the thresholds otherwise change the space."""
        return self.thresholds != (int(self.labels.sum()), 0)

    @cached_property
    def missing_counts(self) -> Ints:
        """For each attribute, how many cells are missing."""
        missing = self.language.missing.astype(self.points.dtype)
        counts = np.zeros(len(missing), np.int64)
        for at in np.flatnonzero(self.points.max(axis=0, initial=0) == missing).tolist():
            counts[at] = np.count_nonzero(self.points[:, at] == missing[at])
        return counts

    def dnf_domain_sizes(self) -> list[int]:
        """For DNF, "missing" is one more value, but only in a column that has a missing cell."""
        sizes: list[int] = (self.language.missing + (self.missing_counts > 0)).tolist()
        return sizes

    def row(self, index: int) -> dict[str, str]:
        return self.language.decode(self.points[index])

    def first_error(self, hypothesis: Hypothesis | Dnf) -> int | None:
        """The index of the first row that the hypothesis gets wrong."""
        wrong = np.flatnonzero(hypothesis.coverage(self.points) != self.labels)
        return int(wrong[0]) if len(wrong) else None

    def select(self, rows: slice | Bools | Ints | list[int]) -> "Problem":
        """Only these rows, over the same language."""
        return replace(self, points=self.points[rows], labels=self.labels[rows])

    def with_points(self, points: Ints, labels: Sequence[bool] | Bools) -> "Problem":
        """These encoded rows too."""
        points = np.concatenate([self.points, points.astype(self.points.dtype)])
        return replace(self, points=points, labels=np.append(self.labels, np.array(labels, bool)))

    def with_rows(self, rows: Iterable[Row], labels: Iterable[bool]) -> "Problem":
        cells, flags = [self.language.cells(row) for row in rows], list(labels)
        if len(cells) != len(flags) or not all(map(_is_flag, flags)):
            raise InputError("each row needs one label, True or False")
        language = self.language.widened(dict(enumerate(zip(*cells))))
        points = np.array([language.encode(row) for row in cells])
        return self.over(language).with_points(points.reshape(len(cells), len(language)), flags)

    def over(self, language: Language) -> "Problem":
        """The same rows in a language with other kinds or inferred domains."""
        if language is self.language:
            return self
        points = np.empty(self.points.shape, language.point_type, order="F")
        for at, (old, new) in enumerate(zip(self.language, language)):
            moved = np.full(old.size + 1, new.size)
            for point in np.flatnonzero(present_points(self.points[:, at], old)[:-1]).tolist():
                moved[point] = language.spelling.moved(point, old, new)
            points[:, at] = moved[self.points[:, at]]
        return replace(self, language=language, points=points)

    def narrowed(self) -> "Problem":
        """With inferred domains cut down to the values that these rows have."""
        attributes = []
        for attribute, column in zip(self.language, self.points.T):
            present = np.flatnonzero(present_points(column, attribute)[:-1]).tolist()
            seen = [] if attribute.declared else list(map(attribute.example, present))
            keep = attribute.declared or len(seen) == len(attribute.values)
            attributes.append(attribute if keep else type(attribute)(attribute.name, seen, False))
        return self.over(replace(self.language, attributes=tuple(attributes)))

    def is_comparable(self, other: "Problem") -> bool:
        """Whether the two have the same attributes, but for the values seen in inferred domains."""

        def outline(problem: Problem) -> list[tuple[object, ...]]:
            return [(a.name, a.kind, a.declared and a.to_schema()) for a in problem.language]

        return outline(self) == outline(other) and self.terms == other.terms

    def aligned(self, other: "Problem") -> tuple["Problem", "Problem"]:
        """Both problems over one language."""
        if not self.is_comparable(other):
            raise InputError("the two spaces differ in their attributes, kinds or declared values")
        language = self.language.widened({at: a.values for at, a in enumerate(other.language)})
        return self.over(language), other.over(language)

    def require_conjunctive(self, job: str) -> None:
        if self.terms is not None:
            raise not_for_dnf(job)

    def require_plain(self, job: str) -> None:
        """For a job that is only for conjunctions that fit every row."""
        self.require_conjunctive(job)
        if self.is_tolerant:
            raise Unsupported(f"{job} is not supported with --min-positives or --max-negatives")

    def summary(self) -> str:
        positives, missing = int(self.labels.sum()), int(self.missing_counts.sum())
        return table_summary(len(self), positives, len(self.language), missing)

    def __repr__(self) -> str:
        return f"Problem({self.summary()})"


def _is_flag(label: object) -> bool:
    return isinstance(label, int | float | np.number | np.bool_) and label in (0, 1)


def present_points(column: Ints, attribute: Attribute) -> Bools:
    """Flags for the points, and last for "missing", that occur in a column."""
    return np.bincount(column, minlength=attribute.size + 1) > 0


def not_for_dnf(job: str) -> Unsupported:
    return Unsupported(f"{job} is not supported for DNF (--terms)")


def require_problem(given: object) -> None:
    if not isinstance(given, Problem):
        raise InputError(f"expected the problem that csp_vs.read gives, not {mention(given)}")
