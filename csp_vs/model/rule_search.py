"""How a list of rules was found, and what is known about it."""

from dataclasses import dataclass

from csp_vs.model.tolerance import Thresholds

#: What may be sought. `terms` is a DNF, whose terms are the rules.
GOALS = ("accuracy", "top", "smallest rules", "smallest constraints", "terms")


@dataclass(frozen=True)
class RuleSearch:
    goal: str
    #: For each rule, thresholds at which it is a member of its class's G.
    thresholds: tuple[Thresholds, ...]
    #: Whether it is proved that no other rules meet the goal better.
    optimal: bool = False
    timed_out: bool = False
    #: For a smallest cover, the rows, from 1, that no member of their class's G covers.
    uncovered: tuple[int, ...] | None = None
    #: The columns that no rule was allowed to use, because they look like ids.
    ids: tuple[str, ...] = ()
