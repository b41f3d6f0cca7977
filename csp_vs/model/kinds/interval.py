"""The kind `interval`: a constraint is a range of ordered values."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from math import isqrt
from typing import Any, Self

import numpy as np

from csp_vs.model.attribute import Attribute
from csp_vs.model.bits import lowest, span
from csp_vs.model.cnf import Cnf
from csp_vs.model.errors import InputError
from csp_vs.model.literals import Literals
from csp_vs.model.text import cell_text, mention, parse_number, quote

_SIGNS = {"ge": "≥", "gt": ">", "le": "≤", "lt": "<"}
_BOUNDS = {sign: bound for bound, sign in _SIGNS.items()} | {">=": "ge", "<=": "le"}


class Interval(Attribute):
    """The whole range is `?`. A literal is one bound.

    A declared domain is its values, in the order given. An inferred one is the real line:
    odd points are the numbers seen, and even points the gaps around them.
    """

    kind = "interval"

    def __init__(self, name: str, values: Sequence[object], declared: bool = True) -> None:
        self.name, self.declared = name, declared
        parsed = [parse_number(cell_text(value)) for value in values]
        numbers = [number for number in parsed if number is not None]
        self.numeric = len(numbers) == len(parsed)
        if not declared and not self.numeric:
            raise InputError(self.rejection(cell_text(values[parsed.index(None)])))
        self.numbers = sorted(set(numbers)) if self.numeric else []
        if declared and self.numeric and numbers != self.numbers:
            raise InputError(f"attribute {mention(name)} must list its numbers in ascending order")
        super().__init__(name, self.numbers if self.numeric else values, declared)
        if not declared:
            self.size = 2 * len(self.numbers) + 1

    @classmethod
    def suits(cls, texts: Sequence[str]) -> bool:
        """Mostly numbers is enough: a stray word is then an error, not a change of kind."""
        sample = texts[:1000]
        return 2 * sum(parse_number(text) is not None for text in sample) > len(sample)

    @classmethod
    def from_values(cls, name: str, values: Sequence[str], declared: bool) -> Self:
        return cls(name, sorted(values, key=lambda text: parse_number(text) or 0), declared)

    def admits(self, text: str) -> bool:
        return parse_number(text) is not None

    def point(self, text: str) -> int | None:
        if not self.numeric:
            return super().point(text)
        number = parse_number(text)
        if number is None:
            return None
        at = bisect_left(self.numbers, number)
        seen = at < len(self.numbers) and self.numbers[at] == number
        if self.declared:
            return at if seen else None
        return 2 * at + seen

    def example(self, point: int) -> str:
        if self.declared or point % 2:
            return self.values[point if self.declared else point // 2]
        around = self.numbers[max(0, point // 2 - 1) : point // 2 + 1]
        if len(around) == 2:
            middle = sum(around) / 2
            short = float(f"{middle:.12g}")
            return cell_text(short if around[0] < short < around[1] else middle)
        edge = around[0] if around else 0
        return cell_text(edge + max(1, abs(edge)) * (1 if point else -1))

    def describe(self, point: int) -> str:
        return super().describe(point) if self.declared else self.show(1 << point) or "any number"

    def rejection(self, text: str) -> str:
        if self.declared:
            return super().rejection(text)
        return (
            f"{mention(text)} is not a plain number, and {mention(self.name)} is an interval"
            " (if it stands for a missing cell, use --missing)"
        )

    @property
    def constraint_count(self) -> int:
        return self.size * (self.size + 1) // 2 - 1

    def constraint_at(self, index: int) -> int:
        high = (isqrt(8 * index + 1) - 1) // 2
        return span(high - (index - high * (high + 1) // 2), high)

    def make_literals(self) -> Literals:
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
        names: Sequence[object] = self.numbers if self.numeric else self.values
        bounds = {}
        if low > 0 and self.declared:
            bounds["ge"] = names[low]
        elif low > 0:
            bounds["ge" if low % 2 else "gt"] = names[(low - 1) // 2]
        if high < self.size - 1 and self.declared:
            bounds["le"] = names[high]
        elif high < self.size - 1:
            bounds["le" if high % 2 else "lt"] = names[high // 2]
        return bounds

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
            raise InputError(f"{mention(value)} is not a number seen in {mention(self.name)}")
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

        if not self.numeric:
            return super().to_sympy(constraint)
        bounds = self.to_json(constraint).items()
        return And(*(Rel(Symbol(self.name), Rational(repr(n)), bound) for bound, n in bounds))
