"""Hypotheses over the vertices of a hypergraph, written as the sets that they are."""

import json
import re
from collections.abc import Iterable
from functools import cached_property

from csp_vs.text.domain import D
from csp_vs.text.messages import printable
from csp_vs.text.notation import Constraints, Notation

#: A vertex has the values 0 and 1, and is in the set when this constraint, "1 only", is on it.
CHOSEN = 0b10
#: Any number of 18 digits fits in 64 bits.
_NUMBER = re.compile(r"0|[1-9][0-9]{0,17}")
_BARE_NAME = re.compile(r"(?![-+\d.]+$)[\w.+/@-]+")


def are_numbers(names: Iterable[str]) -> bool:
    return all(map(_NUMBER.fullmatch, names))


class SetNotation(Notation[D]):
    @cached_property
    def is_numbered(self) -> bool:
        return are_numbers(self.names)

    def word(self, name: str) -> str:
        """A vertex as a file of sets has it: in quotes, unless it is a plain name or number."""
        if self.is_numbered or _BARE_NAME.fullmatch(name):
            return name
        return printable(json.dumps(name, ensure_ascii=False))

    def json_vertex(self, name: str) -> int | str:
        return int(name) if self.is_numbered else name

    def show(self, constraints: Constraints, named: bool) -> str:
        if constraints is None or any(c != CHOSEN for c in constraints.values()):
            return super().show(constraints, named)
        return "{" + ", ".join(self.word(self.names[at]) for at in constraints) + "}"
