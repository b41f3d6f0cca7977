"""Which proofs a certificate must hold, and checking them. `docs/verification.md` lists its files.

Every formula is rebuilt from the goals. Any failure raises `BadCertificate`.
"""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from csp_vs.checker.goals import Encoding, Goal
from csp_vs.checker.partition import LEAF, Part, split
from csp_vs.checker.propagation import refutes
from csp_vs.errors import BadCertificate, InputError
from csp_vs.model.cnf import Formula
from csp_vs.runtime.budget import check_time
from csp_vs.text.messages import mention, printable

#: The formulas are rebuilt and compared, so any change to one of them needs a new format.
FORMAT = 1
MANIFEST = "certificate.json"
PROBLEM = "problem.json"
CLAIM = "claim.json"
PARTITION = "partition.json"


class StoredPart(NamedTuple):
    """All that a worker needs to check one proof."""

    name: str
    digest: object
    encoding: Encoding
    part: Part


def part_name(goal: Goal, number: int) -> str:
    return f"parts/{goal.name}-{number + 1:06}" if goal.in_parts else f"parts/{goal.name}"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def needs_no_proof(formula: Formula) -> bool:
    """Most parts of a tolerant proof are only the empty clause, and those have no files."""
    return len(formula.flat()) == 1


def whole_goals(goals: list[Goal], digests: dict[str, object]) -> Iterator[StoredPart]:
    """The goals that are one formula each. `parts_of_goals` gives all the others."""
    for goal in goals:
        if not goal.in_parts:
            name = part_name(goal, 0)
            yield StoredPart(name, digests.get(name), goal.encoding, goal.whole)


def parts_of_goals(
    folder: Path, goals: list[Goal], digests: dict[str, object]
) -> Iterator[StoredPart]:
    partitions = load(folder, PARTITION, {"factors": [list]})["factors"]
    split_goals = [goal for goal in goals if goal.in_parts]
    if len(partitions) != len(split_goals):
        raise BadCertificate("the partition does not match the claim")
    for goal, steps in zip(split_goals, partitions):
        for number, part in enumerate(replay(goal, steps)):
            name = part_name(goal, number)
            yield StoredPart(name, digests.get(name), goal.encoding, part)


def replay(goal: Goal, steps: list[Any]) -> Iterator[Part]:
    """The leaves of a recorded partition."""
    remaining = steps[::-1]

    def recorded_step(part: Part) -> int:
        if not remaining:
            raise BadCertificate("the parts do not cover every hypothesis")
        step = remaining.pop()
        if type(step) is not int or not LEAF <= step < goal.encoding.literal_count:
            raise BadCertificate("the partition has a step that splits nothing")
        if step in part.cube.present + part.cube.absent:
            raise BadCertificate("the partition splits twice on one literal")
        return step

    yield from (part for step, part in split(goal.whole, recorded_step) if step == LEAF)
    if remaining:
        raise BadCertificate("the partition has a step that splits nothing")


def check_parts(folder: Path, parts: list[StoredPart]) -> int:
    return sum(check_part(folder, stored) for stored in parts)


def check_part(folder: Path, stored: StoredPart) -> int:
    """Gives the number of members in the part, as a measure of progress."""
    name, formula = stored.name, stored.encoding.formula(stored.part)
    if needs_no_proof(formula) and stored.digest is None:
        return len(stored.part.members)
    drat = read(folder, f"{name}.drat")
    if read(folder, f"{name}.cnf") != formula.dimacs().encode():
        raise BadCertificate(f"{name}.cnf is not the formula that the problem and the claim imply")
    if digest(drat) != stored.digest:
        raise BadCertificate(f"{name}.drat has been changed or cut short")
    if not refutes(formula.variables, formula.flat(), drat):
        raise BadCertificate(f"{name}.drat does not refute its formula")
    return len(stored.part.members)


def read(folder: Path, name: str) -> bytes:
    """Line ends do not count, since version control may have changed them."""
    check_time()
    try:
        return (folder / name).read_bytes().replace(b"\r\n", b"\n")
    except (FileNotFoundError, IsADirectoryError, NotADirectoryError):
        raise BadCertificate(f"{name} is missing") from None
    except OSError as error:
        raise InputError(f"cannot read {printable(str(folder / name))}: {error.strerror}") from None


def load(folder: Path, name: str, shape: dict[str, Any]) -> Any:
    """A JSON file of the certificate, which must have this shape."""
    content = read(folder, name)
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise BadCertificate(f"{name} is not JSON: {error}") from None
    if _has_shape(data, {"format": int}) and data["format"] != FORMAT:
        known = f"certificate format {mention(data['format'])} is not known"
        raise InputError(f"{known}: upgrade csp-vs")
    if not _has_shape(data, {"format": int, **shape}):
        raise BadCertificate(f"{name} is malformed")
    return data


def _has_shape(data: Any, shape: Any) -> bool:
    """A shape is a type, a list of one shape, or a dict of the shapes of required keys."""
    if isinstance(shape, dict):
        return isinstance(data, dict) and all(_has_shape(data.get(k), shape[k]) for k in shape)
    if isinstance(shape, list):
        return isinstance(data, list) and all(_has_shape(item, shape[0]) for item in data)
    return isinstance(data, shape)
