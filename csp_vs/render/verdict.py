"""What a check concludes, and the evidence, in words and as JSON."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from csp_vs.checker.flaws import Boundary, Misstatement
from csp_vs.model.claim import Claim
from csp_vs.model.dnf import Dnf
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.problem import Problem
from csp_vs.model.tolerance import Thresholds
from csp_vs.model.vertex_language import VertexSet, json_set, vertex_set
from csp_vs.render.notebook import preformatted
from csp_vs.render.scope import WHOLE, scope_of
from csp_vs.render.text import show_row
from csp_vs.text.messages import counted, digits, mention

Kind = Literal["inconsistent", "not_maximal", "not_minimal", "missing", "duplicate", "misstated"]
Outcome = Literal["verified", "refuted", "undecided"]
#: A screenful. More would bury the first, and each costs a search for its witness.
MOST_FAULTS = 20

_METHODS = {
    "enumeration": "the solver listed the version space: it is what lies between S and G",
    "partition": "S and G are proved by UNSAT",
    "factored": "S and each independent factor of G are proved by UNSAT",
    "boundaries": "the solver found the same S and G on its own",
    "certificate": "every part of the certificate holds",
}


@dataclass(frozen=True)
class Fault:
    kind: Kind
    #: This and the hypothesis are None if the kind is "misstated".
    boundary: Literal["S", "G"] | None
    #: The claimed member that is wrong or, if the kind is "missing", the member left out.
    hypothesis: Hypothesis | Dnf | None
    #: The row, from 1, that an inconsistent member gets wrong.
    row: int | None = None
    #: The consistent hypothesis that is looser (not_maximal) or tighter (not_minimal).
    witness: Hypothesis | Dnf | None = None
    #: The line of the claim that the member came from.
    line: int | None = None
    #: The step of a trace that the fault is in.
    step: int | None = None
    #: The key of a JSON claim that is misstated.
    key: str | None = None
    #: How it is misstated, or which threshold an inconsistent member breaks.
    detail: str | None = None

    @property
    def vertices(self) -> VertexSet | None:
        """For a hypergraph, the hypothesis as a set of the caller's own vertices."""
        return vertex_set(self.hypothesis)

    @property
    def witness_vertices(self) -> VertexSet | None:
        return vertex_set(self.witness)

    def to_json(self) -> dict[str, Any]:
        data = {"kind": self.kind, "boundary": self.boundary, "row": self.row, "line": self.line}
        hypothesis = None if self.hypothesis is None else self.hypothesis.to_json()
        witness = {} if self.witness is None else {"witness": self.witness.to_json()}
        optional = {"step": self.step, "key": self.key, "detail": self.detail}
        sets = {"vertices": json_set(self.hypothesis), "witness_vertices": json_set(self.witness)}
        given = {key: value for key, value in (optional | sets).items() if value is not None}
        return {**data, "hypothesis": hypothesis, **witness, **given}

    def describe(self, problem: Problem | None) -> str:
        step = "" if self.step is None else f"step {self.step}: "
        return step + self._statement(problem)

    def _statement(self, problem: Problem | None) -> str:
        if self.kind == "misstated":
            return f"{self.kind}: {self.detail}"
        line = "" if self.line is None else f" (line {self.line})"
        subject = f"{self.kind}: {self.hypothesis}{line}"
        if self.kind == "missing":
            return f"{subject} belongs in {self.boundary}, and the claim leaves it out"
        if self.kind == "duplicate":
            return f"{subject} is in {self.boundary} more than once"
        if self.detail is not None:
            return f"{subject} in {self.boundary} {self.detail}"
        if self.row is not None:
            row = show_row(problem, self.row - 1) if problem else f"row {self.row}"
            return f"{subject} in {self.boundary} is wrong on {row}"
        other = "looser" if self.kind == "not_maximal" else "tighter"
        return f"{subject} is in {self.boundary}, but the {other} {self.witness} is consistent"


def misstated(misstatement: Misstatement) -> Fault:
    key, stated, true = misstatement
    detail = f"the claim gives {key} as {_shown(stated)}, but it is {_shown(true)}"
    return Fault("misstated", None, None, key=key, detail=detail)


def _shown(value: object) -> str:
    if value is None:
        return json.dumps(value)
    return mention(value).strip("'")


class Lacking(NamedTuple):
    """How many members a claim leaves out of a boundary, by the learner's count."""

    boundary: Boundary
    members: int
    #: If not, there may be more.
    is_exact: bool

    @property
    def key(self) -> str:
        return f"{self.boundary}_missing" + ("" if self.is_exact else "_at_least")

    def describe(self) -> str:
        number = ("" if self.is_exact else "at least ") + counted(self.members, "member")
        return f"{number} of {self.boundary} {'is' if self.members == 1 else 'are'} missing"


@dataclass(frozen=True, repr=False)
class Verdict:
    verdict: Outcome
    method: str
    #: The size of the claimed G, if it was reached.
    G_size: int | None = None
    faults: tuple[Fault, ...] = ()
    #: Why it is undecided, or what is wrong with a certificate.
    reason: str = ""
    problem: Problem | None = None
    #: What the verdict is about, if that is not simply S and G.
    scope: str = WHOLE
    #: These two are given for a tolerant space only.
    thresholds: Thresholds | None = None
    S_size: int | None = None
    #: From `check`: the certificate's format and writer, and what else was confirmed.
    certificate: Mapping[str, str] | None = None
    #: If given, the verdict and `G_size` are about the members of at most so many constraints.
    max_literals: int | None = None
    missing: tuple[Lacking, ...] = ()

    def about(self, problem: Problem, claim: Claim) -> "Verdict":
        """A verdict says which part of which space it is about."""
        verdict = replace(self, scope=scope_of(claim), max_literals=claim.max_literals)
        if self.G_size is not None:
            verdict = replace(verdict, G_size=claim.G_size - claim.longer_members)
        if not problem.is_tolerant:
            return verdict
        return replace(verdict, thresholds=problem.thresholds, S_size=len(claim.S))

    def __bool__(self) -> bool:
        return self.verdict == "verified"

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict,
            "method": self.method,
            "scope": self.scope,
            **(self.thresholds._asdict() if self.thresholds else {}),
            **({} if self.S_size is None else {"S_size": digits(self.S_size)}),
            **({} if self.max_literals is None else {"max_literals": self.max_literals}),
            "G_size": None if self.G_size is None else digits(self.G_size),
            **{lacking.key: digits(lacking.members) for lacking in self.missing},
            "faults": [fault.to_json() for fault in self.faults],
            **({"reason": self.reason} if self.reason else {}),
            **({"certificate": dict(self.certificate)} if self.certificate else {}),
        }

    def __repr__(self) -> str:
        lines = [f"{self.verdict} (method: {self.method})"]
        if self.scope != WHOLE:
            lines.append(f"scope: {self.scope}")
        if self.thresholds:
            least, most = self.thresholds
            covered = (
                f"{counted(least, 'positive row')} and at most {counted(most, 'negative row')}"
            )
            lines.append(f"a member covers at least {covered}")
        if self and self.S_size:
            lines.append(f"S has {counted(self.S_size, 'member')}")
        if self and self.G_size is not None:
            lines.append(f"{self._size(self.G_size)}; {_METHODS[self.method]}")
        lines += [lacking.describe() for lacking in self.missing]
        lines += [fault.describe(self.problem) for fault in self.faults]
        if len(self.faults) >= MOST_FAULTS:
            lines.append("there may be more faults")
        if self.reason:
            lines.append(self.reason)
        lines += [f"{key}: {text}" for key, text in (self.certificate or {}).items()]
        return "\n  ".join(lines)

    def _size(self, members: int) -> str:
        if self.max_literals is not None:
            return f"that part of G has {counted(members, 'member')}"
        return f"G has {counted(members, 'member')}" if members else "it is collapsed"

    def _repr_html_(self) -> str:
        return preformatted(repr(self))
