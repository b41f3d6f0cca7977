"""Which proofs a certificate must hold, and checking them. `docs/certificates.md` lists its files.

Every formula is rebuilt from the goals. Any failure raises `BadCertificate`.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from csp_vs.checker.goals import Encoding, Goal
from csp_vs.checker.partition import LEAF, Part, split
from csp_vs.checker.propagation import refutes
from csp_vs.errors import BadCertificate
from csp_vs.model.cnf import Formula


class StoredPart(NamedTuple):
    """All that a worker needs to check one proof."""

    name: str
    encoding: Encoding
    part: Part
    drat: bytes


def part_name(goal: Goal, number: int) -> str:
    return f"{goal.name}-{number + 1:06}" if goal.in_parts else goal.name


def needs_no_proof(formula: Formula) -> bool:
    """Most parts of a tolerant proof are only the empty clause."""
    return len(formula.flat()) == 1


def stored_parts(
    goals: list[Goal], partitions: dict[str, Any], proofs: Iterator[bytes]
) -> Iterator[StoredPart]:
    """Every leaf of every goal, with its proof. The proofs come in the order of the partitions."""
    by_name = {goal.name: goal for goal in goals}
    if sorted(partitions) != sorted(goal.name for goal in goals):
        raise BadCertificate("the partition does not match the claim")
    for goal_name, steps in partitions.items():
        goal = by_name[goal_name]
        for number, part in enumerate(replay(goal, steps)):
            name, drat = part_name(goal, number), next(proofs, None)
            if drat is None:
                raise BadCertificate(f"the proof of part {name} is missing")
            yield StoredPart(name, goal.encoding, part, drat)
    if next(proofs, None) is not None:
        raise BadCertificate("there are more proofs than parts")


def replay(goal: Goal, steps: object) -> Iterator[Part]:
    """The leaves of a recorded partition."""
    remaining = steps[::-1] if isinstance(steps, list) else []

    def recorded_step(part: Part) -> int:
        if not remaining:
            raise BadCertificate("the parts do not cover every hypothesis")
        step = remaining.pop()
        if type(step) is not int or not LEAF <= step < goal.encoding.literal_count:
            raise BadCertificate("the partition has a step that splits nothing")
        if step in part.cube.present or step in part.cube.absent:
            raise BadCertificate("the partition splits twice on one literal")
        return step

    yield from (part for step, part in split(goal.whole, recorded_step) if step == LEAF)
    if remaining:
        raise BadCertificate("the partition has a step that splits nothing")


def check_part(stored: StoredPart) -> None:
    formula = stored.encoding.formula(stored.part)
    if not refutes(formula.variables, formula.flat(), stored.drat):
        raise BadCertificate(f"the proof of part {stored.name} does not refute its formula")
