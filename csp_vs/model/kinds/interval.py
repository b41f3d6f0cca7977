"""The kind `interval`: a constraint is a range of ordered values."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from math import isqrt
from typing import Any, Self

import numpy as np

from csp_vs.errors import InputError
from csp_vs.model.attribute import Attribute
from csp_vs.model.cnf import Cnf
from csp_vs.model.literals import Literals
from csp_vs.runtime.bits import lowest, span
from csp_vs.text.cells import cell_text
from csp_vs.text.dates import looks_like_date
from csp_vs.text.messages import mention, quote
from csp_vs.text.scales import NUMBERS, SAMPLE, commonest_scale, is_ordered

_SIGNS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
_BOUNDS = {sign: bound for bound, sign in _SIGNS.items()} | {">=": "ge", "<=": "le"}


class Interval(Attribute):
    """The whole range is `?`. A literal is one bound.

    A declared domain is its values, in the order given. An inferred one is a line of numbers,
    dates or times: odd points are the values seen, and even points the gaps around them.
    """

    kind = "interval"
    takes_order = True

    def __init__(self, name: str, values: Sequence[object], declared: bool = True) -> None:
        self.name, self.declared = name, declared
        texts = list(map(cell_text, values))
        self.scale = NUMBERS if declared else commonest_scale(texts)
        standard = list(map(self.scale.standard, texts))
        self.on_scale = None not in standard
        if self.on_scale:
            texts = self.scale.ordered(filter(None, standard))
            if declared and texts != standard:
                raise InputError(
                    f"attribute {mention(name)} must list its numbers in ascending order"
                )
        elif not declared:
            raise InputError(self.rejection(texts[standard.index(None)]))
        super().__init__(name, texts, declared)
        if not declared:
            self.size = 2 * len(self.values) + 1

    @property
    def numeric(self) -> bool:
        return self.on_scale and self.scale is NUMBERS

    @classmethod
    def suits(cls, texts: Sequence[str]) -> bool:
        """Mostly numbers or dates is enough: a stray word is then an error, not another kind."""
        sample = texts[:SAMPLE]
        return 2 * sum(is_ordered(x) or looks_like_date(x) for x in sample) > len(sample)

    @classmethod
    def from_values(cls, name: str, values: Sequence[str], declared: bool) -> Self:
        inferred = cls(name, values, declared=False)
        if not declared:
            return inferred
        return cls(name, sorted(values, key=lambda text: inferred.point(text) or 0))

    def admits(self, text: str) -> bool:
        return self.scale.standard(text) is not None if self.values else is_ordered(text)

    def widened(self, texts: Sequence[str]) -> Self:
        if self.declared:
            return self
        if self.values:
            # The cells seen first have chosen the scale, however many new ones are on another.
            stray = next((text for text in texts if not self.admits(text)), None)
            if stray is not None:
                raise InputError(self.rejection(stray))
        wider = type(self)(self.name, [*self.values, *texts], declared=False)
        return wider if wider.size > self.size else self

    def point(self, text: str) -> int | None:
        if not self.on_scale:
            return super().point(text)
        if not self.values:
            return 0 if self.admits(text) else None
        at = self._points.get(text)
        if at is None:
            value = self.scale.standard(text)
            if value is None:
                return None
            at = self._points.get(value)
            if at is None:
                return self._point_by_search(value)
        return at if self.declared else 2 * at + 1

    def _point_by_search(self, value: str) -> int | None:
        position = self.scale.position_of_value(value)
        at = bisect_left(self._positions, position)
        seen = at < len(self.values) and self._positions[at] == position
        if self.declared:
            return at if seen else None
        return 2 * at + seen

    @cached_property
    def _positions(self) -> list[Decimal]:
        return list(map(self.scale.position_of_value, self.values))

    def example(self, point: int) -> str:
        if self.declared or point % 2:
            return self.values[point if self.declared else point // 2]
        below = self.values[point // 2 - 1] if point else None
        above = self.values[point // 2] if point < self.size - 1 else None
        return self.scale.between(below, above)

    def describe(self, point: int) -> str:
        return super().describe(point) if self.declared else self.show(1 << point) or "any number"

    def rejection(self, text: str) -> str:
        if self.declared:
            return super().rejection(text)
        if looks_like_date(text) and not is_ordered(text):
            return (
                f"{mention(text)} in {mention(self.name)} is an ambiguous or impossible date:"
                " an interval needs year-month-day and a 24-hour clock, as in 2024-01-31 13:45"
            )
        return (
            f"{mention(text)} is not a {self.scale.noun}, and {mention(self.name)} is an interval"
            " (if it stands for a missing cell, use --missing)"
        )

    @property
    def constraint_count(self) -> int:
        return self.size * (self.size + 1) // 2 - 1

    def constraint_at(self, index: int) -> int:
        # Ranges are numbered by their upper end: high * (high + 1) / 2 of them end below `high`.
        high = (isqrt(8 * index + 1) - 1) // 2
        return span(high - (index - high * (high + 1) // 2), high)

    def make_literals(self) -> Literals:
        # Two chains, each from loose to tight: the lower bounds, then the upper ones.
        steps, last = np.arange(1, self.size), self.size - 1
        parent = np.arange(2 * last) - 1
        parent[last : last + 1] = -1
        return Literals(
            self.size,
            low=np.concatenate([steps, np.zeros(last)]),
            high=np.concatenate([np.full(last, last), last - steps]),
            parent=parent,
        )

    def add_clauses(self, cnf: Cnf, accepts: Sequence[int], is_any: int) -> None:
        """Once the accepted points have started and stopped, they do not start again."""
        for started, before, point in zip(cnf.running_any(accepts[:-2]), accepts[1:], accepts[2:]):
            cnf.add(-started, before, -point)
        cnf.add(-accepts[0], -accepts[-1], is_any)

    def to_json(self, constraint: int) -> Any:
        low, high = lowest(constraint), constraint.bit_length() - 1
        names = self.values
        bounds = {}
        if low > 0 and self.declared:
            bounds["ge"] = names[low]
        elif low > 0:
            bounds["ge" if low % 2 else "gt"] = names[(low - 1) // 2]
        if high < self.size - 1 and self.declared:
            bounds["le"] = names[high]
        elif high < self.size - 1:
            bounds["le" if high % 2 else "lt"] = names[high // 2]
        if not self.on_scale:
            return bounds
        return {bound: self.scale.to_json(value) for bound, value in bounds.items()}

    def from_json(self, data: Any) -> int:
        bounds = data if isinstance(data, Mapping) else {"ge": data, "le": data}
        low, high = 0, self.size - 1
        for bound, value in bounds.items():
            if bound not in _SIGNS:
                raise InputError(f"{mention(bound)} is not a bound: use ge, gt, le or lt")
            point = self._bound_point(value)
            if bound in ("ge", "gt"):
                low = max(low, point + (bound == "gt"))
            else:
                high = min(high, point - (bound == "lt"))
        if low > high:
            return 0
        return self.any if high - low + 1 == self.size else span(low, high)

    def _bound_point(self, value: object) -> int:
        if self.declared:
            return self.named_point(value)
        point = self.point(cell_text(value))
        if point is None or point % 2 == 0:
            raise InputError(f"{mention(value)} is not a value seen in {mention(self.name)}")
        return point

    def show(self, constraint: int) -> str:
        bounds = self.to_json(constraint).items()
        return " ".join(_SIGNS[bound] + quote(str(value)) for bound, value in bounds)

    def parse_shown(self, words: Sequence[str]) -> Any:
        if not words or words[0] not in _BOUNDS:
            return " ".join(words)
        bounds: dict[str, list[str]] = {}
        for word in words:
            if word in _BOUNDS:
                value = bounds.setdefault(_BOUNDS[word], [])
            else:
                value.append(word)
        return {bound: " ".join(value) for bound, value in bounds.items()}

    def to_sympy(self, constraint: int) -> Any:
        from sympy import And, Rational, Rel, Symbol

        if self.declared and not self.numeric:
            return super().to_sympy(constraint)
        bounds = self.to_json(constraint).items()
        if not self.numeric:
            # sympy has no dates, so each bound is a proposition.
            return And(*(Symbol(quote(self.name) + _SIGNS[bound] + x) for bound, x in bounds))
        exact = {bound: Rational(*Decimal(str(n)).as_integer_ratio()) for bound, n in bounds}
        return And(*(Rel(Symbol(self.name), n, bound) for bound, n in exact.items()))
