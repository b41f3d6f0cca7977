"""Rows of cells, before anyone has decided what they mean. Each distinct text is held once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count

import numpy as np

from csp_vs.errors import InputError
from csp_vs.model.attribute import Attribute
from csp_vs.runtime import limits
from csp_vs.runtime.bits import Ints
from csp_vs.runtime.budget import check_time
from csp_vs.runtime.progress import progress
from csp_vs.text.cells import trim

#: Cells are numbered this many at a time, so that their texts are never all held at once.
_CHUNK_CELLS = 1 << 15
#: Counting so many texts takes about as long as starting a sort.
_FEW_TEXTS = 4096


@dataclass(frozen=True, eq=False)
class Grid:
    #: Trimmed and distinct. The first is the empty text.
    texts: list[str]
    #: Indices into `texts`. Short rows are padded with 0.
    cells: Ints
    #: For each row, how many cells it really had, and its line (0 if there is no such thing).
    lengths: Ints
    lines: Ints
    #: What the format itself says: column names (empty for none), and domains.
    names: list[str] | None = None
    declared: dict[str, Attribute] = field(default_factory=dict)
    has_id: bool | None = None
    notes: tuple[str, ...] = ()
    #: What marks a missing cell besides the empty text, if the format has a rule of its own.
    missing: tuple[str, ...] | None = None

    @classmethod
    def of(cls, rows: Iterable[tuple[int, Sequence[str]]]) -> "Grid":
        """From line numbers and cells."""
        numbers: dict[str, int] = defaultdict(count().__next__)
        chunks: list[Ints] = []
        chunk, lengths, lines, widest = list[str](), list[int](), list[int](), 0

        def flush() -> None:
            check_time()
            ids = np.fromiter(map(numbers.__getitem__, chunk), np.uint32, len(chunk))
            chunks.append(ids.astype(np.min_scalar_type(len(numbers))))
            chunk.clear()
            limits.require_at_most(len(numbers), limits.DISTINCT_VALUES, "distinct values")
            require_size(len(lines), widest)

        with progress("reading", "cells") as advance:
            for line, row in rows:
                chunk += row
                lengths.append(len(row))
                lines.append(line)
                if len(row) > widest:
                    widest = len(row)
                if len(chunk) > _CHUNK_CELLS or not len(lines) % _CHUNK_CELLS:
                    advance(len(chunk))
                    flush()
        flush()

        trimmed: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        renumbered = np.empty(len(numbers), np.uint32)
        texts = list(numbers)
        for start in range(0, len(texts), _CHUNK_CELLS):
            check_time()
            part = slice(start, start + _CHUNK_CELLS)
            renumbered[part] = [trimmed[trim(text)] for text in texts[part]]
        longest = max(map(len, trimmed))
        limits.require_at_most(longest, limits.FIELD_CHARACTERS, "characters in one cell")
        cells = np.zeros((len(lines), widest), np.min_scalar_type(len(trimmed)))
        filled = np.arange(widest) < np.array(lengths, np.int64)[:, None]
        renumbered = renumbered.astype(cells.dtype)
        cells[filled] = np.concatenate([renumbered[ids] for ids in chunks])
        return cls(list(trimmed), cells, np.array(lengths, np.int64), np.array(lines, np.int64))

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    def select(self, rows: slice | Ints) -> "Grid":
        return replace(
            self, cells=self.cells[rows], lengths=self.lengths[rows], lines=self.lines[rows]
        )

    def row(self, index: int) -> list[str]:
        return [self.texts[cell] for cell in self.cells[index].tolist()]

    @cached_property
    def _by_column(self) -> Ints:
        return np.asfortranarray(self.cells)

    def column(self, index: int) -> tuple[list[str], Ints]:
        """A column's distinct texts, commonest first, and for each row which of them it has."""
        check_time()
        cells = self._by_column[:, index]
        # Counting takes a slot for each text of the whole table. With many, sorting is quicker.
        if len(self.texts) > 4 * len(cells) + _FEW_TEXTS:
            ids, cells = np.unique(cells, return_inverse=True)
        else:
            ids = np.arange(len(self.texts))
        counts = np.bincount(cells)
        present = counts.nonzero()[0]
        order = present[(-counts[present]).argsort(kind="stable")]
        rank = np.empty(len(counts), np.min_scalar_type(len(order)))
        rank[order] = np.arange(len(order))
        return [self.texts[text] for text in ids[order].tolist()], rank.take(cells)

    def place(self, row: int) -> str:
        line = int(self.lines[row])
        return f"row {row + 1} (line {line})" if line else f"row {row + 1}"

    def error_at(self, which: Ints, text: int, message: object) -> InputError:
        """An error at the first row where a column, as `column` gave it, has this text."""
        return InputError(f"{self.place(int(np.argmax(which == text)))}: {message}")


def require_size(rows: int, columns: int) -> None:
    limits.require_at_most(rows, limits.ROWS, "rows")
    # Two of the columns may be an id and the label.
    limits.require_at_most(columns - 2, limits.ATTRIBUTES, "attributes")
    limits.require_at_most(rows * columns, limits.CELLS, "cells")
