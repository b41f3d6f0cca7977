"""Weighing the signs that the first row of a table is a header."""

import math
from dataclasses import dataclass

from csp_vs.formats.options import Options
from csp_vs.formats.tables import first_row
from csp_vs.formats.tables.columns import Columns
from csp_vs.formats.tables.first_row import Cell
from csp_vs.formats.tables.grid import Grid
from csp_vs.formats.tables.labels import PAIRED_LABELS, is_whole_pair, known_positive
from csp_vs.formats.tables.target import LABEL_NAMES, last_column
from csp_vs.text.cells import cell_text, fold
from csp_vs.text.numbers import parse_number

#: Labels that are seldom a column's name. The others of the known pairs often are.
_NEVER_NAMES = PAIRED_LABELS - {"y", "t", "f", "p", "positive"}

# The weight of evidence for a header is the logarithm, to base 10, of the odds that it gives.
#: About one name in twenty is also a value of its column, as `smoker` is.
_FAMILIAR = -1.3
#: About one data cell in a hundred does not fit its column, as `NA` among numbers.
_MISFIT = 2.0
#: Odds of twenty to one settle what the label's cell leaves open.
_ENOUGH = 1.3
#: It takes a thousand to one to overrule a cell that is a label.
_OVERWHELMING = 3.0


@dataclass(frozen=True)
class Evidence:
    """What the first row shows. An answer is True for a header, and None if it stays open."""

    label: Cell
    others: list[Cell]
    #: Whether the label's cell is among the labels below, pairs with them, or is `--positive`.
    is_label: bool
    #: Whether a cell is a usual name such as `class`, or the cells run like `X1`, `X2`.
    has_names: bool
    #: Whether the cells are numbers that rise from column to column, unlike those below.
    is_scale: bool
    #: Whether the whole row comes again.
    is_repeated: bool
    #: Whether the cells are written as names are, and unlike the cells below.
    is_styled: bool

    @property
    def familiar(self) -> int:
        return sum(cell.is_familiar for cell in self.others)

    @property
    def misfits(self) -> int:
        return sum(cell.is_misfit for cell in self.others)

    @property
    def weight(self) -> float:
        """The evidence of the columns other than the label's."""
        return sum(map(_weight, self.others))

    @property
    def total_weight(self) -> float:
        return self.weight + _weight(self.label)

    @property
    def label_can_be_name(self) -> bool:
        return fold(self.label.text) not in _NEVER_NAMES and parse_number(self.label.text) is None

    def despite_label(self) -> bool | None:
        """The row ends in a label, so it is an example unless the other columns object."""
        if self.is_scale and parse_number(self.label.text) == len(self.others):
            return None  # pandas writes 0, 1, 2, … above columns that have no names.
        if not self.label_can_be_name:
            if self._is_wholly_strange():
                return None
            # One misfit is a stray word, such as `NA`, in an ordinary row.
            return None if self.misfits > max(1, self.familiar) else False
        if self.familiar:
            return None if self.has_names or self._is_mostly_strange() else False
        if self.has_names or self.misfits > 1:
            return True
        is_letter = len(self.label.text) == 1
        if self.misfits:
            return True if is_letter else None
        if self.label.is_familiar:
            # The row shares its label with others, and nothing else.
            return True if is_letter and self.weight > _OVERWHELMING else None
        # The only example of its class may well differ from the rest in every column.
        return None if self.is_repeated and self.weight > _OVERWHELMING else False

    def _is_wholly_strange(self) -> bool:
        """Whether only the label's cell speaks for an example, and more than chance against it."""
        # One cell alone is too often odd by chance.
        if self.familiar or len(self.others) < 2:
            return False
        # A short table has new values everywhere, so each column must give odds of ten to one.
        is_unlikely = self.weight > max(_OVERWHELMING, len(self.others)) and not self.is_repeated
        return self.has_names or self.is_styled or is_unlikely

    def _is_mostly_strange(self) -> bool:
        """Whether the familiar cells are few enough to be names that are also values."""
        # Few names are also values, so a row in which most cells come again is no header.
        if 2 * self.familiar > len(self.others):
            return False
        # Of all labels, `Y` is by far the likeliest name, so less counts against it.
        if fold(self.label.text) == "y":
            return bool(self.misfits) or self.weight >= _ENOUGH
        return self.misfits > self.familiar or self.weight > _OVERWHELMING

    def without_label(self) -> bool | None:
        """The row ends in no known label, so it is a header unless the other columns object."""
        if self.has_names or not (self.familiar or self.label.is_familiar):
            return True
        mostly_familiar = 2 * self.familiar > len(self.others)
        if self.total_weight >= _ENOUGH and (self.misfits or not mostly_familiar):
            return True
        if self.total_weight <= -_ENOUGH and not (self.label.is_misfit or self.is_scale):
            return False
        return None

    def is_plainly_header(self) -> bool:
        if self.familiar or not self.label_can_be_name:
            return False
        if self.is_label:
            return self.despite_label() is True
        return self.has_names or self.total_weight >= _ENOUGH


def _weight(cell: Cell) -> float:
    if cell.is_familiar:
        return _FAMILIAR
    return _MISFIT if cell.is_misfit else -math.log10(cell.chance)


def gather_evidence(grid: Grid, first: list[str], options: Options) -> Evidence:
    columns = Columns([""] * grid.width, grid.select(slice(1, None)), options)
    given = options.target
    target = last_column(columns) if given is None else columns.find(given, "--target")
    labels = columns.values(target)
    is_label = _is_label(first[target], labels, options)

    below = first_row.without_copies(grid)
    others = first_row.compare_cells(first, below, options)
    label = others.pop(target)
    if not is_label and is_whole_pair([x for x in labels if x != label.text]) and label.text:
        label = Cell(label.text, is_misfit=True)
    texts = [cell.text for cell in others if cell.text]
    usual_names = LABEL_NAMES | set(map(fold, options.declared.attributes))
    has_names = (
        any(fold(cell.text) in usual_names and not cell.is_familiar for cell in [label, *others])
        or first_row.are_numbered_names(texts, below)
        or (not is_label and _are_positions(texts, label))
    )
    is_scale = first_row.is_scale(texts, below)
    is_repeated = len(below) < len(grid) - 1
    is_styled = first_row.are_styled_as_names(first, target, below)
    return Evidence(label, others, is_label, has_names, is_scale, is_repeated, is_styled)


def _are_positions(texts: list[str], label: Cell) -> bool:
    """Whether the row names its columns by numbers, as `0,1,2` or `2019,2020,sold` do."""
    if first_row.are_evenly_spaced([*texts, label.text]):
        return len(texts) > 1 or label.is_misfit
    is_word = parse_number(label.text) is None
    # Up to three numbers in a row of data are often evenly spaced by chance.
    return is_word and first_row.are_evenly_spaced(texts) and (label.is_misfit or len(texts) > 3)


def _is_label(cell: str, below: list[str], options: Options) -> bool:
    folded = fold(cell)
    if options.positive is not None and folded == fold(cell_text(options.positive)):
        return True
    others = [label for label in below if fold(label) != folded]
    if is_whole_pair(others):
        return False  # A third word beside a known pair is no label, even if it comes again.
    return len(others) < len(below) or known_positive([cell, *below]) is not None
