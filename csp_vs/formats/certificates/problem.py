"""The problem of a certificate: its attributes as JSON, and its cells as numbers."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from csp_vs.errors import BadCertificate, InputError
from csp_vs.formats.certificates import PROBLEM, ROWS
from csp_vs.formats.certificates.archive import Archive, blamed_on
from csp_vs.formats.certificates.streams import TableReader
from csp_vs.formats.certificates.writing import ArchiveWriter
from csp_vs.formats.stored import heading_from_json, heading_to_json, problem_from_json
from csp_vs.model.attribute import Attribute
from csp_vs.model.kinds import kind_named
from csp_vs.model.language import Language
from csp_vs.model.origin import origin_of, with_origin
from csp_vs.model.problem import Problem
from csp_vs.model.vertex_language import VertexLanguage
from csp_vs.runtime import bits, limits
from csp_vs.runtime.bits import Ints
from csp_vs.text.messages import mention
from csp_vs.text.set_notation import are_numbers
from csp_vs.text.spelling import Spelling


def write_problem(archive: ArchiveWriter, problem: Problem) -> None:
    # These two decide only how the text of a claim is read, when one is compared.
    notation = {
        "hypergraph": origin_of(problem).is_hypergraph,
        "spelling": asdict(problem.language.spelling),
    }
    archive.write_json(PROBLEM, {"rows": len(problem), **heading_to_json(problem), **notation})
    archive.write_gzip(ROWS, _columns(problem))


def _columns(problem: Problem) -> Iterator[bytes]:
    """The labels, and then each attribute's cells, in runs of columns."""
    language = problem.language
    yield problem.labels.astype(np.uint8).tobytes()
    for run in bits.slices(len(language), len(problem)):
        yield b"".join(map(_cells, language.attributes[run], problem.points.T[run]))


def _cells(attribute: Attribute, column: Ints) -> bytes:
    points = _points_of_cells(attribute)
    numbers = np.zeros(attribute.size + 1, _cell_type(attribute))
    numbers[points] = np.arange(len(points))
    if (points[numbers[column]] != column).any():
        raise InputError(f"a cell of {mention(attribute.name)} is none of its values")
    return numbers[column].tobytes()


def _points_of_cells(attribute: Attribute) -> Ints:
    """A cell is stored as its place among the values, and a missing one as the place after."""
    return np.array([*map(attribute.point, attribute.values), attribute.size], np.int64)


def _cell_type(attribute: Attribute) -> np.dtype[Any]:
    return np.min_scalar_type(len(attribute.values)).newbyteorder("<")


def read_problem(archive: Archive) -> Problem:
    data = _load(archive, {"rows": int, "hypergraph": bool})
    with blamed_on(PROBLEM):
        language, tolerance = heading_from_json(data)
    size = data["rows"]
    if type(size) is not int or size < 0:
        raise BadCertificate(f"{PROBLEM} is malformed")
    limits.require_at_most(size * (len(language) or 1), limits.CELLS, "cells")
    table = TableReader(archive, ROWS)
    labels = _read_numbers(table, size, np.dtype(np.uint8), most=1).astype(np.bool_)
    points = np.empty((size, len(language)), language.point_type, order="F")
    for at, attribute in enumerate(language):
        cells = _read_numbers(table, size, _cell_type(attribute), most=len(attribute.values))
        points[:, at] = _points_of_cells(attribute)[cells]
    table.require_end()
    problem = Problem(language, points, labels, tolerance=tolerance)
    return with_origin(problem, is_hypergraph=data["hypergraph"])


def _read_numbers(table: TableReader, count: int, dtype: np.dtype[Any], most: int) -> Ints:
    raw = np.empty((count, dtype.itemsize), np.uint8)
    table.fill(raw)
    numbers: Ints = raw.reshape(-1).view(dtype)
    if numbers.max(initial=0) > most:
        raise BadCertificate(f"{ROWS} has a cell that stands for no value")
    return numbers


def language_as_read(archive: Archive, problem: Problem) -> Language:
    """The stored problem's language, in which a claim is read as it is beside the table."""
    stored = archive.json(PROBLEM, {"spelling": {"missing": [str], "case": str}})["spelling"]
    with blamed_on(PROBLEM):
        spelling = Spelling(tuple(stored["missing"]), stored["case"])
    language = problem.language
    has_vertices = all(a.is_plain and a.values == ("0", "1") for a in language)
    if not (origin_of(problem).is_hypergraph and has_vertices):
        return replace(language, spelling=spelling)
    vertices = map(int, language.names) if are_numbers(language.names) else language.names
    return VertexLanguage(language.attributes, spelling, vertices=tuple(vertices))


def read_problem_of_format_1(archive: Archive) -> Problem:
    data = _load(archive, {"rows": [[str | None]], "labels": [bool]})
    with blamed_on(PROBLEM):
        return problem_from_json(data)


def _load(archive: Archive, shape: dict[str, Any]) -> Any:
    data = archive.json(PROBLEM, {"attributes": [{"name": str, "kind": str}], **shape})
    # A kind that is not installed says nothing against the certificate.
    for entry in data["attributes"]:
        kind_named(entry["kind"])
    return data
