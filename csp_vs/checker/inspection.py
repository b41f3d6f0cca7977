"""All that can be checked without a solver. What is left are formulas to prove unsatisfiable."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Literal, NamedTuple

import numpy as np

from csp_vs.checker.extras import first_collapse, misstatements
from csp_vs.checker.members import flawed, repeats
from csp_vs.checker.table import Table
from csp_vs.checker.verdict import MOST_FAULTS, Fault
from csp_vs.errors import InputError, Undecided
from csp_vs.model.claim import Claim
from csp_vs.model.hypothesis import Hypothesis
from csp_vs.model.lattice import loosened
from csp_vs.model.problem import Problem, present_points
from csp_vs.runtime import bits
from csp_vs.runtime.bits import Words

NOT_A_PRODUCT = Fault(
    "misstated", None, None, key="G_factors", detail="G is not the product of these factors"
)


class Factor(NamedTuple):
    """Sound members, which remain to be proved complete for this table."""

    table: Table
    members: Words


@dataclass
class Inspection:
    problem: Problem
    claim: Claim
    #: A guess at the least hypothesis that covers the positives. `below_floor` proves it.
    floor: Hypothesis = field(init=False)
    faults: list[Fault] = field(init=False)
    factors: list[Factor] = field(default_factory=list)

    def __post_init__(self) -> None:
        given, language = self.problem.language, self.claim.language
        problem = self.problem = self.problem.over(language)
        self.floor = _least_cover(problem)
        if not self.floor.coverage(problem.positives).all():
            raise Undecided("an attribute's kind breaks its laws: see csp_vs.conformance")
        self.faults = list(islice(chain(self._member_faults(), self._extra_faults()), MOST_FAULTS))
        if language is not given and not self.faults:
            raise names_unseen_values()

    def _member_faults(self) -> Iterator[Fault]:
        if self.floor.coverage(self.problem.negatives).any():
            yield from self._collapse_faults()
            return
        if "S" in self.claim.boundaries:
            yield from self._S_faults()
        if "G" in self.claim.boundaries:
            yield from self._G_faults()

    def _extra_faults(self) -> Iterator[Fault]:
        facts = {
            "S_size": lambda: len(self.claim.S),
            "G_size": lambda: self.claim.G_size,
            "status": self._status,
            "collapsed_at": lambda: first_collapse(self.problem, _is_collapsed),
        }
        return misstatements(self.claim, self.problem, facts)

    def _status(self) -> str:
        if _is_collapsed(self.problem):
            return "collapsed"
        if self.floor.is_empty:
            # The proof of G shows whether anything but ∅ is consistent.
            is_alone = bool(self.claim.empties) and not self.problem.language.unnameable
        else:
            is_alone = loosened(self.floor, self.problem.negatives) == self.floor
        return "converged" if is_alone else "open"

    def _collapse_faults(self) -> Iterator[Fault]:
        claim = self.claim
        for index, member in enumerate(claim.S):
            yield replace(
                self._inconsistency("S", member) or _unexplained(), line=claim.S_line(index)
            )
        proper = [claim.member({})] if claim.G_size > claim.empties else []
        listed = claim.factors[0] if len(claim.factors) == 1 else proper
        empties = [claim.language.empty] if claim.empties else []
        for index, member in enumerate(chain(listed, empties)):
            yield self._at(index, self._inconsistency("G", member) or _unexplained())

    def _at(self, index: int, fault: Fault) -> Fault:
        """The fault with the line of this member of G."""
        return replace(fault, line=self.claim.G_line(index))

    def _S_faults(self) -> Iterator[Fault]:
        seen = set()
        for index, member in enumerate(self.claim.S):
            if member in seen:
                yield Fault("duplicate", "S", member, line=self.claim.S_line(index))
            elif member != self.floor:
                not_minimal = Fault("not_minimal", "S", member, witness=self.floor)
                fault = self._inconsistency("S", member) or not_minimal
                yield replace(fault, line=self.claim.S_line(index))
            seen.add(member)
        if self.floor not in seen:
            yield Fault("missing", "S", self.floor)

    def _G_faults(self) -> Iterator[Fault]:
        claim, table = self.claim, Table.above(self.floor, self.problem.negatives)
        empty, listed = claim.language.empty, claim.G_size > claim.empties
        first_empty = claim.G_size - claim.empties
        if claim.empties > 1:
            yield self._at(first_empty + 1, Fault("duplicate", "G", empty))
        if claim.empties and not self.floor.is_empty:
            yield self._at(first_empty, self._flaw(empty) or _unexplained())
        elif claim.empties and listed and self.problem.first_error(claim.member({})) is None:
            # Were that member inconsistent, it would be a fault in its own right.
            yield self._at(first_empty, Fault("not_maximal", "G", empty, witness=claim.member({})))
        if not listed:
            self.factors = [Factor(table, table.rows[:0])]
            return
        converted = [table.sets_of(factor) for factor in claim.factors]
        sets = [members for members, _ in converted]
        self.factors = [Factor(table, sets[0])] if len(sets) == 1 else _separated(table, sets)
        lacks_witness = False
        for index, (own_table, members) in enumerate(self.factors):
            factor = claim.factors[index]
            bad = converted[index][1] | flawed(own_table, members)
            if self.floor.is_empty:
                bad[factor.empty_rows()] = True
            for row in np.flatnonzero(bad)[:MOST_FAULTS].tolist():
                if fault := self._flaw(claim.member({index: factor[row]})):
                    yield self._at(row, fault)
                else:
                    lacks_witness = True
            for row in repeats(members):
                if not bad[row]:
                    yield self._at(row, Fault("duplicate", "G", claim.member({index: factor[row]})))
        if len(sets) > 1:
            yield from self._shared_row_faults(table, sets)
        if lacks_witness:
            # If G is a product, each factor is the G of the rows within its literals.
            yield NOT_A_PRODUCT if len(sets) > 1 else _unexplained()

    def _shared_row_faults(self, table: Table, sets: list[Words]) -> Iterator[Fault]:
        """A row outside every factor must be rejected by all the members of some factor."""
        rows = table.rows
        for members in sets:
            rows = rows[(rows & ~_scope(table, members)).any(axis=1)]
        for members in sorted(sets, key=len):
            rows = rows[np.array([not (members & row).any(axis=1).all() for row in rows], np.bool_)]
        if len(rows):
            row = rows[0]
            accepting = (int(np.argmin((members & row).any(axis=1))) for members in sets)
            choice = {at: self.claim.factors[at][member] for at, member in enumerate(accepting)}
            yield self._flaw(self.claim.member(choice)) or _unexplained()

    def _inconsistency(self, boundary: Literal["S", "G"], member: Hypothesis) -> Fault | None:
        row = self.problem.first_error(member)
        return None if row is None else Fault("inconsistent", boundary, member, row + 1)

    def _flaw(self, member: Hypothesis) -> Fault | None:
        """The witness against a member of G, found afresh from the rows."""
        if fault := self._inconsistency("G", member):
            return fault
        looser = member if member.is_empty else loosened(member, self.problem.negatives)
        return Fault("not_maximal", "G", member, witness=looser) if looser != member else None

    def unclaimed(self, hypothesis: Hypothesis) -> Fault:
        """The fault shown by a consistent hypothesis that lies below no member of G."""
        if self.problem.first_error(hypothesis) is not None:
            _unexplained()
        if not hypothesis.is_empty:
            hypothesis = loosened(hypothesis, self.problem.negatives)
        return Fault("missing", "G", hypothesis)

    def faults_once_proved(self) -> list[Fault]:
        """If nothing else is consistent, ∅ is G, and a claim of collapse is wrong."""
        lacks_empty = "G" in self.claim.boundaries and self.floor.is_empty and not self.claim.G_size
        return [Fault("missing", "G", self.floor)] if lacks_empty else []


def _least_cover(problem: Problem) -> Hypothesis:
    columns = zip(problem.positives.T, problem.language)
    seen = (a.closure(bits.from_flags(present_points(column, a))) for column, a in columns)
    return Hypothesis(problem.language, dict(enumerate(seen)) if len(problem.positives) else None)


def _is_collapsed(problem: Problem) -> bool:
    return bool(_least_cover(problem).coverage(problem.negatives).any())


def names_unseen_values() -> InputError:
    """Such a claim is judged in a wider language, which may refute it but must not vouch for it."""
    return InputError("the claim names a value that no row has: declare the domains with --schema")


def _unexplained() -> Fault:
    raise Undecided("the claim fails a check, but no witness was found: list G in full")


def _scope(table: Table, members: Words) -> Words:
    """Every literal on a chain that some member uses."""
    used = bits.unpack(np.bitwise_or.reduce(members)[None], len(table))[0]
    chains = np.cumsum(table.parent < 0)
    return bits.pack(np.isin(chains, chains[used])[None])


def _separated(table: Table, sets: list[Words]) -> list[Factor]:
    scopes = [bits.unpack(_scope(table, members), len(table))[0] for members in sets]
    if len(table.ranges) or (np.sum(scopes, axis=0) > 1).any():
        raise InputError("factors of G need a positive row, and may not share a literal")
    return [
        Factor(table.within(scope), bits.select_columns(members, np.flatnonzero(scope)))
        for members, scope in zip(sets, scopes)
    ]
