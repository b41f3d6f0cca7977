"""The columns of a table, as options and messages refer to them."""

from dataclasses import dataclass
from functools import cached_property

from csp_vs.errors import InputError
from csp_vs.formats.options import Column, Options
from csp_vs.formats.tables.grid import Grid
from csp_vs.text.cells import fold
from csp_vs.text.messages import listing, mention


@dataclass(frozen=True)
class Columns:
    #: One for each column, and empty where it has none.
    names: list[str]
    #: The data rows.
    body: Grid
    options: Options

    def find(self, column: Column, option: str) -> int:
        """A column by number from 1, or by name. Names that the format itself gives come first."""
        text = str(column).strip()
        alike = self.named(text) if text else []
        if is_column_number(text, len(self.names)) and not (self.body.names and alike):
            return int(text) - 1
        if len(alike) > 1:
            numbers = " and ".join(str(at + 1) for at in alike[:2])
            raise InputError(f"{option} {mention(column)} names columns {numbers}: give a number")
        if not alike:
            known = listing(self.names, 20) if any(self.names) else f"1 to {len(self.names)}"
            raise InputError(f"{option} {mention(column)} is not one of the columns: {known}")
        return alike[0]

    def named(self, name: str) -> list[int]:
        """The columns with exactly this name or, failing that, with a like spelling of it."""
        alike = self._by_folded_name.get(fold(name), [])
        return [at for at in alike if self.names[at] == name] or alike

    @cached_property
    def _by_folded_name(self) -> dict[str, list[int]]:
        return by_folded_name(self.names)

    @cached_property
    def ignored(self) -> set[int]:
        return {self.find(column, "--ignore") for column in self.options.ignored}

    def mention(self, at: int) -> str:
        """The column as `--target` would take it: its name, or else its number."""
        return mention(self.names[at]) if self.names[at] else str(at + 1)

    def values(self, at: int) -> list[str]:
        """The distinct cells of a column that are not missing, commonest first."""
        texts, _ = self.body.column(at)
        return [text for text in texts if text not in self.options.spelling.missing]


def by_folded_name(names: list[str]) -> dict[str, list[int]]:
    """The columns, grouped by the case-folded form of their names."""
    places: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        places.setdefault(fold(name), []).append(at)
    return places


def is_column_number(column: Column, width: int) -> bool:
    text = str(column).strip()
    # The length is checked first, as `int` refuses thousands of digits.
    return text.isascii() and text.isdigit() and len(text) < 10 and 1 <= int(text) <= width
