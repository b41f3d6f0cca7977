"""The lines along which cells are ordered: numbers, dates, and times of day."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from decimal import Decimal

from csp_vs.text.dates import DAY, date_text, parse_date, parse_time, time_text
from csp_vs.text.numbers import EXACT, decimal_between, parse_number

#: Cells enough to tell what a column holds.
SAMPLE = 1000


class Scale(ABC):
    """Each cell has an exact position, and there is a cell between any two."""

    #: What a cell must be, for messages.
    noun: str

    @abstractmethod
    def position(self, text: str) -> Decimal | None:
        """None if the cell is not on this scale."""

    @abstractmethod
    def text_at(self, position: Decimal) -> str: ...

    @abstractmethod
    def step(self, edge: Decimal) -> Decimal:
        """How far past the last value an example lies."""

    def standard(self, text: str) -> str | None:
        """The cell as we write it, or None if it is not on this scale."""
        position = self.position(text)
        return None if position is None else self.text_at(position)

    def position_of_value(self, value: str) -> Decimal:
        position = self.position(value)
        assert position is not None, "a value is a cell that `standard` has written"
        return position

    def ordered(self, values: Iterable[str]) -> list[str]:
        """Values in ascending order, with one for each position."""
        by_position = {self.position_of_value(value): value for value in sorted(values)}
        return [by_position[position] for position in sorted(by_position)]

    def middle(self, low: Decimal, high: Decimal) -> Decimal:
        return decimal_between(low, high)

    def between(self, below: str | None, above: str | None) -> str:
        """A cell strictly between two values. None leaves that side open."""
        edges = [self.position_of_value(value) for value in (below, above) if value is not None]
        if len(edges) == 2:
            return self.text_at(self.middle(*edges))
        edge = edges[0] if edges else Decimal(0)
        move = EXACT.subtract if below is None else EXACT.add
        return self.text_at(move(edge, self.step(edge)))

    def to_json(self, value: str) -> object:
        return value


class _Numbers(Scale):
    noun = "plain number"

    def position(self, text: str) -> Decimal | None:
        value = self.standard(text)
        return None if value is None else Decimal(value)

    def standard(self, text: str) -> str | None:
        number = parse_number(text)
        return None if number is None else str(number).lower()

    def position_of_value(self, value: str) -> Decimal:
        return Decimal(value)

    def text_at(self, position: Decimal) -> str:
        return self.standard(str(position)) or str(position.normalize(EXACT))

    def step(self, edge: Decimal) -> Decimal:
        return max(Decimal(1), edge.copy_abs())

    def ordered(self, values: Iterable[str]) -> list[str]:
        # Floats sort far faster, and rounding keeps the order unless it makes two values one.
        distinct = set(values)
        by_float = {float(value): value for value in distinct}
        if len(by_float) < len(distinct):
            return super().ordered(distinct)
        return [by_float[number] for number in sorted(by_float)]

    def to_json(self, value: str) -> object:
        """A string if a JSON reader's float would round the number."""
        number = parse_number(value)
        return value if isinstance(number, Decimal) else number


class _Dates(Scale):
    """Dates with a time zone and dates without cannot be compared, so they are two scales."""

    def __init__(self, zoned: bool) -> None:
        self._zoned = zoned
        self.noun = f"date {'with' if zoned else 'without'} a time zone"

    def position(self, text: str) -> Decimal | None:
        return parse_date(text, self._zoned)

    def text_at(self, position: Decimal) -> str:
        return date_text(position, self._zoned)

    def step(self, edge: Decimal) -> Decimal:
        # The last day of 9999, which tables use for "never", has no day after it.
        left = EXACT.subtract(_YEAR_10000, edge)
        return decimal_between(Decimal(0), left) if 0 < left <= DAY else Decimal(DAY)

    def middle(self, low: Decimal, high: Decimal) -> Decimal:
        """A whole day, if the gap holds one."""
        middle = decimal_between(low, high)
        midnight = Decimal(DAY * round(middle / DAY))
        return midnight if low < midnight < high else middle


class _Times(Scale):
    noun = "time such as 13:45"

    def position(self, text: str) -> Decimal | None:
        return parse_time(text)

    def text_at(self, position: Decimal) -> str:
        return time_text(position)

    def step(self, edge: Decimal) -> Decimal:
        return Decimal(60)


_YEAR_10000 = Decimal(253_402_300_800)

NUMBERS = _Numbers()
SCALES: tuple[Scale, ...] = (NUMBERS, _Dates(zoned=False), _Dates(zoned=True), _Times())


def is_ordered(text: str) -> bool:
    return any(scale.standard(text) is not None for scale in SCALES)


def commonest_scale(texts: Sequence[str]) -> Scale:
    """The scale that most of these cells are on. Numbers win a tie."""
    sample = texts[:SAMPLE]
    return max(SCALES, key=lambda scale: sum(scale.standard(x) is not None for x in sample))
