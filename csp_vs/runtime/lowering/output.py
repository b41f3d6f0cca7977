"""Machine code for `vertex_sets.write_each`, where a large search spends much of its time."""

from typing import Any

from numba.extending import overload

from csp_vs.runtime import vertex_sets
from csp_vs.runtime.instructions import popcount
from csp_vs.runtime.lowering.sets import VectorRows, with_word, word_at
from csp_vs.runtime.lowering.words import INLINED
from csp_vs.runtime.vertex_sets import is_empty, lowest

#: Rows are written this many at a time, since the end of the loop is hard to predict.
_UNROLLED = 4
#: In a set of more words, most are empty, and are better skipped than written blindly.
_FEW_WORDS = 8


def _of_one_word(rows: Any, start: int, shared: Any, others: Any) -> None:
    base, left = word_at(shared, 0), word_at(others, 0)
    while True:
        for row in range(start, start + _UNROLLED):
            rows.data[row], left = base | left & -left, left & left - 1
        if not left:
            return
        start += _UNROLLED


def _of_few_words(rows: Any, start: int, shared: Any, others: Any) -> None:
    if is_empty(others):
        return
    words = rows.words
    for index in range(words):
        base, left = word_at(shared, index), word_at(others, index)
        row, start = start, start + popcount(left)
        while True:
            for _ in range(_UNROLLED):
                rows[row] = shared
                rows.data[row * words + index] = base | left & -left
                row, left = row + 1, left & left - 1
            if not left:
                break


def _of_many_words(rows: Any, start: int, shared: Any, others: Any) -> None:
    """Taking the lowest vertex from a word is several times quicker than from a whole set."""
    while not is_empty(others):
        index = lowest(others) >> 6
        base, left = word_at(shared, index), word_at(others, index)
        while left:
            rows[start] = shared
            rows.data[start * rows.words + index] = base | left & -left
            start, left = start + 1, left & left - 1
        others = others & ~with_word(others & ~others, index, -1)


@overload(vertex_sets.write_each, jit_options=INLINED, strict=False)  # type: ignore[untyped-decorator]
def _write_each(rows: Any, start: Any, shared: Any, others: Any) -> Any:
    if not isinstance(rows, VectorRows) or rows.lanes > _FEW_WORDS:
        return _of_many_words
    return _of_one_word if rows.lanes == 1 else _of_few_words
