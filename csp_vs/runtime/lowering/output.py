"""Machine code for writing results, where a large search spends much of its time."""

from typing import Any

from csp_vs.runtime import vertex_sets
from csp_vs.runtime.instructions import first_bit, popcount
from csp_vs.runtime.lowering.sets import VectorRows, with_word, word_at
from csp_vs.runtime.lowering.words import compiled
from csp_vs.runtime.vertex_sets import SPOILT_ROWS, is_empty, lowest

#: Each word of a set has few of its vertices, so fewer rows than `SPOILT_ROWS` do for one.
_UNROLLED = 4
#: In a set of more words, most are empty, and are better skipped than written blindly.
_FEW_WORDS = 8
_LAST_BIT = -(1 << 63)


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


@compiled(vertex_sets.write_each)
def _write_each(rows: Any, start: Any, shared: Any, others: Any) -> Any:
    if not isinstance(rows, VectorRows) or rows.lanes > _FEW_WORDS:
        return _of_many_words
    return _of_one_word if rows.lanes == 1 else _of_few_words


def _unions_of_vectors(rows: Any, start: int, shared: Any, table: Any, numbers: Any) -> None:
    left = word_at(numbers, 0)
    while True:
        for row in range(start, start + SPOILT_ROWS):
            rows[row], left = shared | table[first_bit(left | _LAST_BIT)], left & left - 1
        if not left:
            return
        start += SPOILT_ROWS


def _unions_on_the_heap(rows: Any, start: int, shared: Any, table: Any, numbers: Any) -> None:
    """Word by word, since each operator would allocate a set."""
    left, words = word_at(numbers, 0), rows.words
    while left:
        for w in range(words):
            rows.data[start * words + w] = shared.data[w] | table.data[first_bit(left) * words + w]
        start, left = start + 1, left & left - 1


@compiled(vertex_sets.write_unions)
def _write_unions(rows: Any, *_: Any) -> Any:
    return _unions_of_vectors if isinstance(rows, VectorRows) else _unions_on_the_heap
