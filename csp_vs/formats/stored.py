"""A problem as JSON, exactly: nothing is inferred when it is read back."""

from typing import Any

import numpy as np

from csp_vs.errors import InputError
from csp_vs.model.attribute import Attribute
from csp_vs.model.kinds import attribute_from_schema
from csp_vs.model.language import Language
from csp_vs.model.problem import Problem
from csp_vs.model.tolerance import Tolerance
from csp_vs.runtime.bits import Ints
from csp_vs.text.spelling import Spelling


def heading_to_json(problem: Problem) -> dict[str, Any]:
    """All but the rows."""
    return {
        **({"thresholds": problem.thresholds._asdict()} if problem.is_tolerant else {}),
        "attributes": [{"name": a.name, **a.to_schema()} for a in problem.language],
    }


def problem_to_json(problem: Problem) -> dict[str, Any]:
    """A missing cell is null."""
    columns = [
        _cells(attribute, column) for attribute, column in zip(problem.language, problem.points.T)
    ]
    return {
        **heading_to_json(problem),
        "rows": list(zip(*columns)) if columns else [[]] * len(problem),
        "labels": problem.labels.tolist(),
    }


def _cells(attribute: Attribute, column: Ints) -> list[str | None]:
    points, which = np.unique(column, return_inverse=True)
    texts = [None if p == attribute.size else attribute.example(p) for p in points.tolist()]
    return [texts[at] for at in which.tolist()]


def heading_from_json(data: dict[str, Any]) -> tuple[Language, Tolerance]:
    entries = [dict(entry) for entry in data["attributes"]]
    attributes = tuple(attribute_from_schema(str(entry.pop("name")), entry) for entry in entries)
    return Language(attributes, Spelling(("",), "sensitive")), _tolerance(data)


def problem_from_json(data: dict[str, Any]) -> Problem:
    language, tolerance = heading_from_json(data)
    rows, labels = data["rows"], data["labels"]
    if len(rows) != len(labels) or any(len(row) != len(language) for row in rows):
        raise InputError("the problem's rows do not match its attributes and labels")
    if not all(isinstance(label, bool) for label in labels):
        raise InputError("the problem's labels must be true or false")
    points = np.empty((len(rows), len(language)), language.point_type)
    for at, (attribute, column) in enumerate(zip(language, zip(*rows))):
        known: dict[str | None, int | None] = {x: attribute.point(x) for x in attribute.values}
        known[None] = attribute.size
        strays = set(column) - known.keys()
        if strays:
            raise InputError(attribute.rejection(min(map(str, strays))))
        points[:, at] = list(map(known.__getitem__, column))
    return Problem(language, points, np.array(labels, np.bool_), tolerance=tolerance)


def _tolerance(data: dict[str, Any]) -> Tolerance:
    if "thresholds" not in data:
        return Tolerance()
    stored = data["thresholds"] if isinstance(data["thresholds"], dict) else {}
    least, most = stored.get("min_positives"), stored.get("max_negatives")
    if type(least) is not int or type(most) is not int or least < 1 or most < 0:
        raise InputError("the thresholds must be min_positives, from 1, and max_negatives, from 0")
    return Tolerance(least, most)
